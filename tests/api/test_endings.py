import pytest

from tests.support.inside import Device, Inside
from tests.support.store import StoredMatch


@pytest.mark.parametrize("resigns", [False, True])
def test_an_ending_names_the_tie_break_that_decided_it(parts, resigns):
    match = StoredMatch.start(parts, "high-frontier", options={"round_limit": 1}).roll()
    wanted = ["take_income", "end_turn"]
    while not (resigns or match.record.result):
        seat = next(iter(match.record.waits.questions))
        kinds = [each.action.__struct_config__.tag for each in match.view(seat).prompt.actions]
        # Only the first seat takes income, so it has more WT.
        match.act(seat, next(kinds.index(each) for each in wanted[seat:] if each in kinds))
        match.roll()
    if resigns:
        match.do("resign", 1)
    assert (match.record.result.winners, len(set(match.record.result.scores))) == ((0,), 1)
    assert ("more WT" in Device(Inside(parts).app).get(f"/matches/{match.id}").text) != resigns
