from domain.games.ultramassive.actions import EndTurn, OrbitChannel, PlayCard
from tests.domain.games.ultramassive.positions import refusal, turns


def test_um28_a_card_is_followed_in_its_printed_order():
    table, _ = turns(hand=["star"])
    table.act(0, PlayCard("star"))
    assert "Supergiant is next (UM28)" in refusal(table, OrbitChannel("blue", 1))


def test_um26_a_turn_plays_up_to_3_cards_from_the_hand():
    table, _ = turns(hand=["find"] * 5)
    assert "not in your hand" in refusal(table, PlayCard("star"))
    assert EndTurn() in table.actions(0)
    for _ in range(3):
        table.act(0, PlayCard("find"))
    assert "at most 3" in refusal(table, PlayCard("find"))
    assert table.state.hands[0] == ["find"] * 2
