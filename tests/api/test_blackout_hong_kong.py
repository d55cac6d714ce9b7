"""Blackout: Hong Kong over HTTP: sealed plans, private looks and plans sent at the same instant."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from domain.content import standard_content
from domain.games.blackout_hong_kong.game import BlackoutHongKong
from tests.support.browser import session_cookie
from tests.support.http import Seat, ok, refusal

CONTENT = standard_content(BlackoutHongKong)
FIRST_CUBES = ("lok-fu", "kai-tak", "stanley", "tsing-yi")
SEAL, END_TURN = {"type": "seal_plan"}, {"type": "end_turn"}
SCOUT = {"type": "scout_district", "district": "wong-tai-sin"}

# Times, hashes, ids and form tokens, which differ between any two matches.
INCIDENTAL = re.compile(
    r"<time.*?</time>|\d{4}-\d\d-\d\dT[\d:.]+|>[0-9a-f]{10}</code>|(?<![\w-])(?=[\w.-]*[\dA-Z])[\w.-]{20,}"
)


def plan(card, slot):
    return {"type": "plan_card", "card": card, "slot": slot}


def planning(server, players=2, people=None):
    """The seats of a match in its first planning phase. All such matches have the same cards and dice."""
    host, *guests = people or [server.person(name) for name in ("Ada", "Bo", "Cy", "Di")[:players]]
    made = server.seeded_match(host, BlackoutHongKong.id, ["me"] + ["open"] * len(guests), b"b" * 32)
    for guest in guests:
        ok(guest.post(f"/matches/{made.id}/join", {"invite": made.invite, "entropy": "same"}))
    seats = [Seat(person, made.id, number) for number, person in enumerate([host, *guests])]
    for seat in reversed(seats):
        seat.act({"type": "place_cube", "location": FIRST_CUBES[seat.seat]})
    seats[0].settled()
    return seats


def looking(server):
    """Ada has just looked at the tiles of a district, which are returned with the seats."""
    ada, bo = planning(server)
    ada.act(SEAL)
    bo.act(SEAL)
    ada.act(SCOUT)
    return ada, bo, ada.settled()["board"]["districts"][SCOUT["district"]]["tiles"]


def all_that_reaches(server, viewer, guesses):
    """The text of every way out of the server, by name. The guesses are actions that will be refused."""
    view = viewer.settled()
    version, events = view["version"], viewer.events()
    past = [event["seq"] for event in events if event["decision"]][-4:]
    cookie = "" if viewer.seat is None else "{name}={value}".format(**session_cookie(server, viewer.person))
    pages = ["", "/audit", *(f"/replay?at={at}" for at in past)]
    prompt = view["prompt"]["id"] if view["prompt"] else "none"
    refused = [viewer.post("/actions", prompt=prompt, action=guess) for guess in guesses]
    refused += [viewer.person.get(f"/matches/{viewer.match}", seat=0)]
    refused += [viewer.person.post(f"/matches/{viewer.match}/forks", {"at": version, "seats": ["me", "me"]})]
    assert all(response.is_client_error for response in refused)
    shown = [server.http.get(f"/matches/{viewer.match}{page}", headers={"Cookie": cookie}) for page in pages]
    server.http.cookies.clear()
    assert all(page.is_success for page in shown)
    return {
        "view": json.dumps(view),
        "history": json.dumps(events),
        "past positions": json.dumps([viewer.view(at=at) for at in past]),
        "stream": json.dumps(viewer.stream(version)),
        "export": viewer.export().decode(),
        "pages": "\n".join(page.text for page in shown),
        "errors": "\n".join(response.text for response in refused),
    }


def test_bo33_two_different_sealed_plans_look_the_same_to_a_rival_and_a_spectator(server):
    people = [server.person("Ada"), server.person("Bo")]
    guesses = [plan("leader", 0), {"type": "procure", "card": "tutor", "resource": "food"}]
    own_histories, told = [], []
    for cards in (("tutor", "doctor"), ("mechanic", "clerk")):
        ada, bo = planning(server, people=people)
        for action in (plan(cards[0], 0), plan(cards[1], 2), SEAL):
            ada.act(action)
        own_histories.append([event["text"] for event in ada.events()])
        told.append(
            [
                (way, INCIDENTAL.sub("", text.replace(ada.match, "")))
                for viewer in (bo, server.spectator(ada.match))
                for way, text in all_that_reaches(server, viewer, guesses).items()
            ]
        )
    assert own_histories[0] != own_histories[1]
    assert "lays a card face down on slot 3" in dict(told[0])["history"]
    assert [way for (way, one), (_, other) in zip(*told, strict=True) if one != other] == []


def singled_out(server, viewer):
    """The tiles that some way out mentions more than others. The list of components names each alike."""
    guesses = [{"type": "send_team", "tile": tile, "challenge": "simple"} for tile in CONTENT.tile]
    found = set()
    for text in all_that_reaches(server, viewer, guesses if viewer.seat else []).values():
        mentions = {tile.id: text.count(tile.id) + text.count(tile.name) for tile in CONTENT.tiles}
        found |= {tile for tile, count in mentions.items() if count > min(mentions.values())}
    return found


def test_bo14_tiles_left_face_down_reach_neither_a_rival_nor_a_spectator(server):
    ada, bo, tiles = looking(server)
    ada.act(END_TURN)
    bo.act({"type": "scout_district", "district": "kwun-tong"})
    own_tiles = bo.settled()["board"]["districts"]["kwun-tong"]["tiles"]
    assert (len(tiles), len(own_tiles)) == (3, 3)
    assert singled_out(server, bo) == set(own_tiles)
    assert singled_out(server, server.spectator(ada.match)) == set()


def test_bo16_a_probed_tile_stays_secret_while_the_other_two_turn_up(server):
    ada, bo, tiles = looking(server)
    lowest = min(tiles, key=lambda tile: CONTENT.tile[tile].simple.icons)
    for card in ("scout", "tutor"):
        ada.act({"type": "join_team", "card": card})
    ada.act({"type": "send_team", "tile": lowest, "challenge": "probe"})
    for viewer in (bo, server.spectator(ada.match)):
        assert singled_out(server, viewer) == set(tiles) - {lowest}


@pytest.mark.parametrize("drawn_already", [False, True])
def test_a_rewind_across_a_private_look_needs_consent(server, drawn_already):
    looker, rival, _ = looking(server)
    if drawn_already:
        looker.act(END_TURN)
        looker, rival = rival, looker
        looker.act(SCOUT)
    asked = looker.post("/rewinds", to=ok(looker.get("/undo"))["undo"]["version"])
    assert (asked.status_code, looker.view()["board"]["question"]) == (202, "search")
    ok(rival.post(f"/rewinds/{asked.json()['proposal']}/votes", approve=True))
    board = looker.view()["board"]
    assert (board["question"], board["districts"][SCOUT["district"]]["tiles"]) == ("scout", None)


def test_bo33_a_sealed_plan_is_retracted_step_by_step_until_all_have_sealed(server):
    ada, bo = planning(server)
    steps = [ada.act(action)["version"] for action in (plan("tutor", 0), SEAL)]
    bo.act(plan("clerk", 1))
    for step in reversed(steps):
        ok(ada.post("/retractions", of=step))
    assert [player["hand_size"] for player in ada.view()["board"]["players"]] == [7, 6]
    sealed = ada.act(SEAL)["version"]
    bo.act(SEAL)
    assert refusal(ada.post("/retractions", of=sealed)) == (409, "stale_version")


def test_four_players_who_plan_and_seal_at_the_same_instant_all_succeed(server):
    seats, together = planning(server, 4), Barrier(4, timeout=60)

    def send_plan(seat):
        statuses = []
        for action in (plan("tutor", 0), plan("clerk", 2), SEAL):
            prompt = seat.view()["prompt"]["id"]
            together.wait()
            statuses.append(seat.post("/actions", prompt=prompt, action=action).status_code)
        return statuses

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(send_plan, seats)) == [[200] * 3] * 4
    board = seats[0].view()["board"]
    assert (board["phase"], [player["hand_size"] for player in board["players"]]) == ("deploy", [5] * 4)
