"""A later engine, whose rule for handing over a seat is stricter, verifies a match of today's."""

import pytest

from domain.contract.refusal import Forbidden
from domain.match import engine_version, hosting
from events.exports.format import Unsound, read_export
from events.exports.verify import verify
from events.log.writer import Command
from tests.release.fixtures import releases
from tests.support.forgeries import Copy
from tests.support.store import StoredMatch

TODAY = engine_version.ENGINE_VERSION


@pytest.fixture
def handed_over(parts, monkeypatch):
    match = StoredMatch.start(parts, players=3).play(2)
    parts.commands.matches.hand_over(Command.of(match.people[1]), match.id, 1, "bot:random")
    match.do("resign", 0)
    copy = Copy.of(match.export())

    def refuse(*_):
        raise Forbidden("Nobody may hand over a seat.")

    monkeypatch.setattr(hosting, "hand_over", refuse)
    monkeypatch.setattr(engine_version, "ENGINE_VERSION", TODAY + 1)
    return copy


def declare_the_change(monkeypatch):
    monkeypatch.setitem(engine_version.LAST_CHANGED, "SeatHandedOver", TODAY + 1)


def test_the_old_command_is_named_and_the_match_is_sound(handed_over, monkeypatch):
    export, (event,) = read_export(handed_over.saved()), handed_over.own("SeatHandedOver")
    with pytest.raises(Unsound, match="Nobody may"):
        verify(export)
    declare_the_change(monkeypatch)
    (caveat,) = verify(export).caveats
    assert "engine's own rule" in caveat
    assert caveat.endswith(f"Events: {event['seq']}.")


def test_one_command_cannot_be_called_older_to_escape_the_new_rule(handed_over, monkeypatch):
    declare_the_change(monkeypatch)
    (event,) = handed_over.own("SeatHandedOver")
    for other in handed_over.events:
        if "engine" in other and other is not event:
            other["engine"] = TODAY + 1
    with pytest.raises(Unsound, match="older than the one before") as fault:
        verify(read_export(handed_over.rechain().saved()))
    assert fault.value.seq == event["seq"]


def test_a_match_of_a_later_engine_asks_for_an_upgrade(handed_over):
    handed_over.own("SeatHandedOver")[0]["engine"] = TODAY + 2
    with pytest.raises(Unsound, match="If the server is newer, upgrade"):
        verify(read_export(handed_over.rechain().saved()))


def test_a_changed_rule_excuses_no_forged_result():
    release = next(each for each in releases() if each.name == "72c1805")
    copy = Copy.of(release.export("rated"))
    end, kept = copy.events[-1], copy.own("ActionTaken")[2]["seq"] - 1
    paused = {"type": "MatchPaused", "v": 1, "time": end["time"], "data": {}}
    copy.events[kept:] = [paused, end]
    with pytest.raises(Unsound) as fault:
        verify(read_export(copy.rechain().saved()))
    assert fault.value.seq == kept + 2
