"""A plug-in's matches on a real server, through every kind of change, with a restart after each."""

from contextlib import closing

import pytest

from events.exports.format import read_export
from events.exports.verify import verify
from events.store import keys
from tests.events.exports.second_verifier import first_bad_event
from tests.support.http import Seat, ok, until
from tests.support.plug_ins import Bluff, run
from tests.support.server import ENVIRONMENT, Server
from tests.upgrades.visits import Visitor, try_commands

MONTH = 30 * 86400
FAR_FUTURE = 2**52
NEW_RULES = "The game's rules change from edition 1 to edition 2. The moves so far stand."
WITH_NO_GAME = {"pause", "chat-switch", "chat", "join", "handovers"}
WITH_A_GAME = WITH_NO_GAME | {"actions", "rewinds", "votes", "forks", "rematch"}


def add_a_content_field(plug_in, upcasts):
    plug_in.add_after("dice = 2", "sides = 8" if upcasts else "sides = 6", file="content/pack.toml")
    upcaster = ["    schema_version = 2", "    upcasters = {1: lambda old: old | {'sides': 6}}"]
    plug_in.add_after("    dice: int", "    sides: int", *(upcaster if upcasts else []))
    plug_in.edit("self.content.dice, secret", "self.content.dice, self.content.sides, secret")


def change_an_option(plug_in, upcasts):
    if upcasts:
        upcaster = "    upcasters = {1: lambda old: {'step': '+' * old['step']}}"
        plug_in.edit("    step: int = 1", f"    step: str = '+'\n    schema_version = 2\n{upcaster}")
        plug_in.edit("int(self.options.step)", "len(self.options.step)")
    else:
        plug_in.edit("    step: int = 1", "    step: str = '1'")


def add_an_event_field(plug_in, upcasts):
    upcaster = [
        "    schema_version = 2",
        "    upcasters = {1: lambda old: old | {'bold': old['total'] > 14}}",
    ]
    plug_in.add_after(
        "    next_seat: int", *(["    bold: bool", *upcaster] if upcasts else ["    bold: bool = False"])
    )
    plug_in.edit("(seat + 1) % self.players)", "(seat + 1) % self.players, action.total > 14)")


class Matches:
    """One game's matches, all made by its first version. Each is kept as Ada's seat."""

    def __init__(self, game, ada, bo):
        self.game, self.ada, self.bo = game, ada, bo
        self.finished, self.running = self.start(5, None), self.start(2, clock={"seconds": MONTH})
        self.to_rewind, self.to_call_off = self.start(3, 24), self.start(3, 24)
        self.spare = [self.start(2, 4) for _ in range(12)]
        self.with_a_bot = Seat(ada.person, self.make("bot:standard")["id"], 0)
        self.with_a_bot.settled()
        self.open = Seat(ada.person, self.make("open")["id"], 0)
        self.group = ok(ada.person.post("/groups", {"game": game, "seats": ["open", "open"], "tables": 1}))
        ok(bo.person.post(f"/groups/{self.group['id']}/join", {"invite": self.group["invite"]}))

    def make(self, rival, **terms):
        body = {"game": self.game, "seats": ["me", rival], "visibility": "public", "options": {"step": 2}}
        return ok(self.ada.person.post("/matches", body | terms))

    def start(self, *bids, **terms):
        """The seats bid in turn. None doubts."""
        match = self.make("open", **terms)["id"]
        ok(self.bo.person.post(f"/matches/{match}/join", {}))
        seats = [Seat(self.ada.person, match, 0), Seat(self.bo.person, match, 1)]
        for seat, bid in zip(seats, bids, strict=False):
            seat.act({"type": "bid", "total": bid} if bid else {"type": "doubt"})
        return seats[0]

    def try_everything(self, has_game=True):
        for seat in (self.finished, self.running, self.to_call_off, self.open):
            statuses = self.ada.read_match(seat.match, 0)
            for path in ("", "/audit", "/replay") if seat is not self.open else ("",):
                assert statuses[f"/matches/<match_id>{path}"] == 200
            for path in ("", "/events", "/export", "/undo"):
                assert statuses[f"/api/v1/matches/<match_id>{path}"] == 200
            view = seat.view()
            assert [event["seq"] for event in seat.stream(view["version"])] == [
                *range(1, view["version"] + 1)
            ]
            assert bool(view["board"]) == (has_game and seat is not self.open)
        assert self.finished.view()["result"]["reason"] == "doubt"
        self.ada.read(game_id=self.game)
        assert self.ada.read(group_id=self.group["id"])["/groups/<group_id>"] == 200
        self.ada.get(f"/groups/{self.group['id']}/join?invite={self.group['invite']}")
        for as_form in (False, True):
            taken = try_commands(self.ada, self.bo, self.spare.pop(), as_form)
            ending = "abandon" if as_form else "resign" if has_game else "call-off"
            assert taken == (WITH_A_GAME if has_game else WITH_NO_GAME) | {ending}


class Installation:
    """Two copies of the game on one server: one writes upcasters, and one writes none."""

    def __init__(self, server, plug_ins, ada, bo):
        self.server, self.plug_ins, self.ada, self.bo = server, plug_ins, ada, bo
        self.games = [Matches(plug_in.name, ada, bo) for plug_in in plug_ins]

    def upgrade(self, change, would_fail=frozenset()):
        """As an operator does: install, check beside the old server, restart."""
        for plug_in, upcasts in zip(self.plug_ins, (True, False), strict=True):
            change(plug_in, upcasts)
        checked = run("upgrade-check", "--data-dir", self.server.folder)
        named = {
            line.split()[0] for line in checked.stdout.splitlines()[:-1] if "It will go from" not in line
        }
        assert (checked.exit_code, named) == (int(bool(would_fail)), would_fail), checked.output
        reviewed = self.reviewed_code()
        self.server.stop()
        self.server.start()
        until(lambda: self.reviewed_code() != reviewed)

    def reviewed_code(self):
        """Once the keeper has reviewed the running matches."""
        return until(lambda: self.server.parts.store.redis.get(keys.REVIEWED()))

    def try_everything(self, has_game=True):
        for matches in self.games:
            matches.try_everything(has_game)
        statuses = self.ada.read() | self.ada.read(player_id=self.ada.person.id)
        assert {statuses[page] for page in ("/", "/lobby", "/me/matches", "/players/<player_id>")} == {200}
        # Matches that ended at this stage must reach the lists, with or without their game.
        until(lambda: self.listed("finished") == self.stored() - set(self.server.parts.log.unfinished_ids()))
        lobby = ok(self.server.nobody.get("/matches", status="playing", limit=100))["matches"]
        assert {matches.running.match for matches in self.games} <= {each["id"] for each in lobby}

    def listed(self, shelf):
        return {
            each["id"] for each in ok(self.ada.person.get("/me/matches", shelf=shelf, limit=100))["matches"]
        }

    def stored(self):
        return set(self.server.parts.log.match_ids())

    def clocks_due(self):
        return set(self.server.parts.due.matches("deadline", FAR_FUTURE))


def history(seat):
    return [event["text"] for event in seat.events()]


def fix_a_rule(site):
    stranded = [seat for matches in site.games for seat in (matches.to_rewind, matches.to_call_off)]
    site.upgrade(lambda plug_in, _: plug_in.strand_the_highest_bid(), {seat.match for seat in stranded})
    for seat in stranded:
        assert "no legal move" in seat.view()["fault"]
    site.try_everything()
    for matches in site.games:
        assert NEW_RULES in history(matches.running)
        assert NEW_RULES not in history(matches.finished)
        bo = Seat(site.bo.person, matches.to_rewind.match, 1)
        first_bid = next(event["seq"] for event in bo.events() if event["type"] == "BidRaised")
        proposal = ok(bo.post("/rewinds", to=first_bid)).get("proposal")
        if proposal:
            ok(matches.to_rewind.post(f"/rewinds/{proposal}/votes", approve=True))
        assert (bo.view()["fault"], bo.view()["waiting"]["seats"]) == (None, [1])


def remove(site):
    assert site.clocks_due() == {matches.running.match for matches in site.games}
    site.upgrade(lambda plug_in, _: plug_in.remove(), site.stored())
    site.try_everything(has_game=False)
    assert site.clocks_due() == set()
    for matches in site.games:
        for seat in (matches.running, matches.finished):
            assert f"The game {matches.game} is not installed" in site.ada.get(f"/matches/{seat.match}").text
        assert any("Bid 5" in line for line in history(matches.finished))
        assert verify(read_export(matches.finished.export())).local.match.record.result.reason == "doubt"


def reinstall(site):
    site.upgrade(lambda plug_in, _: plug_in.install(), {matches.to_call_off.match for matches in site.games})
    site.try_everything()
    assert site.clocks_due() == {matches.running.match for matches in site.games}


def end_every_match(site):
    for matches in site.games:
        ok(matches.to_call_off.post("/call-off"))
        ok(site.bo.person.post(f"/matches/{matches.open.match}/join", {}))
        for own in (matches.running, matches.to_rewind, matches.with_a_bot, matches.open):
            seats = [own, Seat(site.bo.person, own.match, 1)]
            while (view := own.when(is_for_a_person))["status"] != "finished":
                seat = seats[view["waiting"]["seats"][0]]
                seat.act(seat.view()["prompt"]["actions"][-1]["action"])
            assert view["result"]["reason"] == "doubt"
    # The rest wait for players: the group's tables, forks and rematches.
    for match in list(site.server.parts.log.unfinished_ids()):
        ok(site.ada.person.post(f"/matches/{match}/abandon", {}))


def is_for_a_person(view):
    return view["status"] == "finished" or any(
        not view["seats"][seat]["bot"] for seat in view["waiting"]["seats"]
    )


@pytest.mark.long
def test_every_match_survives_every_change_and_ends_and_verifies(bluff, tmp_path):
    plug_ins = [bluff, Bluff(bluff.site, "plain")]
    for plug_in in plug_ins:
        plug_in.give_an_option()
    path = f"{ENVIRONMENT['PYTHONPATH']}:{bluff.site}"
    with Server(tmp_path, "--rate-limits", "off", PYTHONPATH=path) as server:
        ada, bo = (Visitor(server, server.person(name)) for name in ("Ada", "Bo"))
        with closing(ada.browser), closing(bo.browser):
            site = Installation(server, plug_ins, ada, bo)
            for change in (add_a_content_field, change_an_option, add_an_event_field):
                site.upgrade(change)
                site.try_everything()
            fix_a_rule(site)
            remove(site)
            reinstall(site)
            end_every_match(site)
        for match in site.stored():
            export = Seat(ada.person, match).export()
            assert "game" not in {each.reason for each in verify(read_export(export)).unjudged}
            assert first_bad_event(export) is None
