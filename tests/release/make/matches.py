"""The matches that a release's fixtures hold."""

from tests.release.playing import SHIP_NAME, at_rest, next_move, play
from tests.support.http import Seat, ok

EXPLORER, CELESTIAN = "black-hole-explorer", "celestian"
# With options that keep the fixtures small.
GAMES = {
    EXPLORER: {"round_limit": 40},
    CELESTIAN: {},
    "blackout-hong-kong": {},
    "high-frontier": {"round_limit": 16},
    "ultramassive": {},
}
MOST_MOVES = 300


def of_every_game(club):
    for game, options in GAMES.items():
        _finished_and_forked(club, game, options)
        play(club.start(f"{game}-running", game, bots=["bot:standard"]), 8, club.rng)
        _rewound(club, game)
        _paused(club, game)


def _finished_and_forked(club, game, options):
    """Bots take over, since they reach more of the game than random moves do."""
    name = f"{game}-finished"
    seats = club.start(name, game, options=options)
    early = play(seats, 4, club.rng)["version"]
    play(seats, 4, club.rng)
    host = seats[0].person
    for seat in seats:
        ok(host.post(f"/matches/{seat.match}/handovers", {"seat": seat.seat, "to": "bot:standard"}))
    while (view := club.host(name).view())["status"] != "finished":
        club.host(name).view(after=view["version"] + 100, wait=1)
    fork = club.keyed(host, f"/matches/{view['id']}/forks", {"at": early, "seats": ["me", "open"]})
    play(club.seat_guests(f"{game}-forked", fork, host, [club.person("Cy")]), 2, club.rng)


def _rewound(club, game):
    seats = club.start(f"{game}-rewound", game)
    before = play(seats, 3, club.rng)["version"]
    play(seats, 4, club.rng)
    asked = club.keyed(seats[0].person, f"/matches/{seats[0].match}/rewinds", {"seat": 0, "to": before})
    if "proposal" in asked:
        ok(seats[1].post(f"/rewinds/{asked['proposal']}/votes", approve=True))
    seat, body = next_move(seats, club.rng)
    club.keyed(seat.person, f"/matches/{seat.match}/actions", {"seat": seat.seat, **body})


def _paused(club, game):
    """The clock stands still, so the match is the same on any date."""
    seats = club.start(f"{game}-paused", game, clock={"seconds": 86400, "on_expiry": "forfeit"})
    play(seats, 3, club.rng)
    ok(seats[0].person.post(f"/matches/{seats[0].match}/pause", {"on": True}))


def with_undo_under_way(club):
    seats = club.start("proposal", CELESTIAN)
    before = play(seats, 1, club.rng)["version"]
    play(seats, 6, club.rng)
    assert seats[0].post("/rewinds", to=before).status_code == 202

    seats = club.start("retraction", "ultramassive")
    offer = {}
    while offer.get("kind") != "retraction":
        seat, body = next_move(seats, club.rng)
        ok(seat.post("/actions", **body))
        at_rest(seat)
        offer = ok(seat.get("/undo"))["undo"] or {}
    ok(seat.post("/retractions", of=offer["version"]))
    play(seats, 1, club.rng)


def with_seats_changing(club):
    host = club.start("open", CELESTIAN, ["Ada"], seats=["me", "open"], visibility="unlisted")[0]
    club.matches["open"]["invite"] = host.view()["invite"]

    seats = club.start("handed-over", "blackout-hong-kong")
    play(seats, 2, club.rng)
    ok(club.person("Di").post(f"/matches/{seats[0].match}/join", {"invite": _offer(seats[0], 1)}))
    play(club.seats("handed-over"), 2, club.rng)

    club.matches["offered"]["invite"] = _offer(club.start("offered", CELESTIAN)[0], 1)

    seats = club.start("resigned", CELESTIAN, ["Ada", "Bo", "Cy"])
    play(seats, 3, club.rng)
    ok(seats[2].post("/resign"))
    play(seats[:2], 3, club.rng)


def _offer(host, seat):
    ok(host.person.post(f"/matches/{host.match}/handovers", {"seat": seat}))
    return host.view()["seats"][seat]["invite"]


def with_typed_text(club):
    """The short match is there to be played to its end."""
    for name, players in (("short", ["Ada", "Bo"]), ("deleted-account", ["Bo", "Zed"])):
        seats = club.start(name, EXPLORER, players, options={"round_limit": 6})
        for _ in range(MOST_MOVES):
            if str(play(seats, 1, club.rng)["board"]).count(SHIP_NAME) >= len(seats):
                break
        assert SHIP_NAME in str(at_rest(seats[0])["board"])
        for seat in seats:
            path, who = f"/matches/{seat.match}", seat.person
            club.keyed(who, f"{path}/chat", {"text": f"Good luck from {who.name} 🚀 <b>"})
            ok(who.send("PUT", f"{path}/notes", {"text": f"{who.name}'s plan:\nmore shields"}))
            ok(who.send("PUT", f"{path}/seen", {"version": 5}))


def on_other_terms(club):
    play(club.start("private", "high-frontier", visibility="private", undo="none"), 3, club.rng)
    play(club.start("hotseat", "ultramassive", ["Cy"], seats=["me", "me"], undo="free"), 3, club.rng)
    play(club.start("own-pack", EXPLORER, pack="year-9"), 6, club.rng)
    seats = club.start("own-pack-finished", CELESTIAN, pack="old-stars", options={"round_limit": 2})
    assert play(seats, MOST_MOVES, club.rng)["status"] == "finished"
    host = club.start("abandoned", CELESTIAN)[0]
    ok(host.person.post(f"/matches/{host.match}/abandon"))


def rated_and_rematched(club):
    seats = club.start("rated", CELESTIAN, ["Ada", "Bo", "Cy"], options={"round_limit": 3})
    assert play(seats, MOST_MOVES, club.rng)["status"] == "finished"
    for game in (CELESTIAN, EXPLORER):
        seats = club.start(f"{game}-won-by-resignation", game)
        play(seats, 2, club.rng)
        ok(seats[1].post("/resign"))
    for seat in seats:
        rematch = ok(seat.person.post(f"/matches/{seat.match}/rematch"))["match"]
    club.note("rematch", rematch, seats[0].person)
    club.matches["rematch"]["of"] = seats[0].match


def of_a_class(club):
    """One table is full, and the other has a seat left."""
    teacher = club.person("Teacher")
    group = club.keyed(teacher, "/groups", {"game": EXPLORER, "seats": ["open", "open"], "tables": 2})
    for pupil in ("Pia", "Quentin", "Ruta"):
        ok(club.person(pupil).post(f"/groups/{group['id']}/join", {"invite": group["invite"]}))
    for name, table in zip(("class-playing", "class-open"), group["tables"], strict=True):
        club.note(name, table["match"], teacher)
    club.matches["class-open"] |= {"group": group["id"], "invite": group["invite"]}
    play(club.seats("class-playing"), 3, club.rng)
    ok(teacher.post(f"/matches/{group['tables'][0]['match']}/chat-switch", {"on": False}))


def imported(club, installation):
    with installation.server("elsewhere") as elsewhere:
        seats = elsewhere.match(CELESTIAN, options={"round_limit": 2})
        end = play(seats, MOST_MOVES, club.rng)
        (file := installation.scratch / "elsewhere.jsonl").write_bytes(seats[0].export())
    installation.turnstream("import", file, "--data-dir", club.server.folder)
    club.note("imported", end["id"], club.person("Ada"))


def with_a_running_clock(club):
    """The shortest clock, so that its deadline has passed on whatever date the fixtures are opened.

    Opening them adds an event to this match, so its players are in no other, and it is on no public list.
    """
    host, guest = club.server.match(CELESTIAN, clock={"seconds": 30})
    view = at_rest(Seat(host.person, host.match))
    tokens = [host.person.token, guest.person.token]
    return {"id": view["id"], "version": view["version"], "receipt": view["hash"], "tokens": tokens}
