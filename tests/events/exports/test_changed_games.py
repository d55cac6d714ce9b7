"""What the verifier makes of a match whose game has changed, and of forgeries that claim so."""

import pytest

from domain.match import undo
from events.exports.format import Unsound, read_export
from events.exports.verify import verify
from projections.views.history import events_after
from tests.support.forgeries import Copy
from tests.support.plug_ins import SECOND_VERSION, installed
from tests.toys import gem_bids
from tests.toys.gem_bids import GemBids
from turnstream.simulation.recording import Recording


@pytest.fixture
def installation(parts, tmp_path, monkeypatch):
    with installed(parts, tmp_path, monkeypatch) as made:
        yield made


@pytest.fixture
def copy():
    match = Recording(GemBids, [None, None], options={"rounds": 2})
    match.play_out()
    return Copy.of(match.export())


def fault_in(copy):
    with pytest.raises(Unsound) as fault:
        verify(read_export(copy.rechain().saved()))
    return fault.value


@pytest.mark.parametrize("ending", ["call_off", "resign"])
def test_a_match_that_ended_while_its_game_was_missing_verifies_when_it_is_back(installation, ending):
    match = installation.match(options={"rounds": 9}).play(20)
    with match.loaded.match.table() as table:
        assert any(table.game.scores(table.state))
    installation.restart(None)
    match.do(ending, 0)
    installation.restart()
    assert any("scores are given as 0" in each for each in verify(read_export(match.export())).caveats)


def test_secrets_that_a_game_gained_stay_in_when_it_is_removed(installation):
    installation.restart("GemBids.has_secrets = False\n")
    match = installation.match()
    installation.restart(SECOND_VERSION)
    match.play(1)
    installation.restart(None)
    assert [event for event in events_after(match.reading(), 0) if "card" in str(event.data)] == []


@pytest.mark.parametrize("version", [0, -(10**15)])
def test_an_event_cannot_claim_a_schema_before_the_first(copy, version):
    event = copy.own("BidsOpened")[0]
    event["v"], event["data"]["gems"] = version, 50
    assert fault_in(copy).seq == event["seq"]


def test_an_older_form_must_still_lead_to_the_recorded_result(copy, monkeypatch):
    monkeypatch.setattr(gem_bids.BidsOpened, "schema_version", 2)
    assert verify(read_export(copy.saved())).caveats == []
    event = copy.own("BidsOpened")[-1]
    event["data"]["gems"] += 50
    assert fault_in(copy).seq >= event["seq"]


@pytest.mark.parametrize("field", ["content_version", "options_version"])
def test_terms_of_an_unknown_version_excuse_nothing(copy, field):
    copy.events[0]["data"]["terms"][field] = 2
    assert "version that the game does not know" in str(fault_in(copy))


def test_nothing_follows_the_end_even_in_its_command(copy):
    end = copy.events[-1]
    copy.events.append(end | {"type": "MatchStalled", "data": {"why": "no_action", "seats": []}})
    for field in ("waits", "rules", "engine", "by"):
        end.pop(field, None)
    assert fault_in(copy).seq == end["seq"] + 1


def test_an_undo_stays_sound_when_later_rules_would_ask_for_consent(monkeypatch):
    match = Recording(GemBids, [None, None], options={"rounds": 2})
    match.settle()
    start, (seat, action) = match.record.version, match.pick()
    made = type(match.act(seat, action).events[-1])
    match.commit(undo.rewind(match.match, match, seat, start))
    match.play_out()
    export = read_export(match.export())
    monkeypatch.setattr(made, "reveals", True)
    with pytest.raises(Unsound, match="RewindProposed"):
        verify(export)
    monkeypatch.setattr(GemBids, "rules_version", 2)
    assert "rules version differs" in verify(export).caveats[0]
