from domain.games.ultramassive.actions import Draft
from domain.games.ultramassive.components.resources import MajorAntimatter, MinorAntimatter
from tests.domain.games.ultramassive.positions import deal, draft, new_table, refusal


def test_um7_the_first_set_goes_clockwise_from_the_starter_and_the_second_in_reverse():
    table, order = deal(new_table(players=4, starter=2)), []
    while table.state.step == "draft":
        (seat,) = table.waiting.questions
        (drafted, *_) = table.act(seat, table.actions(seat)[0])
        order.append((drafted.draft_set, seat))
    assert order == [(0, 2), (0, 3), (0, 0), (0, 1), (1, 1), (1, 0), (1, 3), (1, 2)]


def test_um7_a_pick_takes_an_open_option_of_the_current_set():
    table = deal(new_table(), ["orbit-1", "siphon", "siphon"], ["supergiant", "supergiant", "discovery"])
    draft(table, "orbit-1")
    assert table.actions(1) == [Draft("siphon")]
    assert "UM7" in refusal(table, Draft("supergiant"), seat=1)


def test_um25_drafting_antimatter_gives_a_major_and_every_other_player_a_minor():
    table = deal(new_table(players=3, starter=1))
    draft(table, "antimatter")
    pending = [hole.pending for hole in table.state.holes]
    assert pending == [(MinorAntimatter(),), (MajorAntimatter(),), (MinorAntimatter(),)]
