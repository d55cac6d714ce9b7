from domain.games.ultramassive.actions import (
    EndTurn,
    LoseResource,
    OrbitChannel,
    PlaceToken,
)
from domain.games.ultramassive.components.resources import (
    BlueGiant,
    MinorAntimatter,
    Orbit,
    Supergiant,
    Wormhole,
)
from tests.domain.games.ultramassive.positions import (
    MAJOR,
    MINOR,
    deal,
    draft,
    gaining,
    lane,
    new_table,
    refusal,
    turns,
)


def test_um24_a_resource_must_be_gained_even_when_it_does_harm():
    table, _ = turns(MinorAntimatter(), blue={1: 8}, pink={1: 8})
    assert table.actions(0) == [PlaceToken(MINOR, "blue", 1), PlaceToken(MINOR, "pink", 1)]
    assert "not optional" in refusal(table, EndTurn())


def test_um24_what_has_no_legal_place_is_lost_and_the_card_goes_on():
    table, hole = turns(BlueGiant(), Supergiant(), Wormhole(), Orbit(1), blue={1: 4}, pink={1: MINOR})
    table.act(0, PlaceToken("blue_giant", "blue", 1))
    assert (hole.lost, hole.pending) == ((Supergiant(), Wormhole()), (Orbit(1),))


def test_an_action_that_two_resources_allow_uses_up_the_narrower_one():
    table, hole = gaining(Orbit(1, "blue"), Orbit(1))
    table.act(0, OrbitChannel("blue", 1))
    assert hole.pending == (Orbit(1),)


def test_um8_the_sheets_example_of_gaining_drafted_resources():
    table = deal(new_table())
    red = table.state.holes[0]
    draft(table, "orbit-1", "antimatter", "orbit-1", "blue-giant")
    assert sorted(red.pending, key=str) == [BlueGiant(), MinorAntimatter(), Orbit(1)]
    table.act(0, PlaceToken(MINOR, "blue", 1))
    table.act(0, OrbitChannel("blue", 1))
    table.act(0, PlaceToken("blue_giant", "blue", 1))
    assert (red.blue, red.pending) == (lane({1: 2, 2: MINOR}), ())


def test_um8_any_drafted_resource_may_come_first():
    table, _ = gaining(Orbit(1), BlueGiant(), MinorAntimatter())
    assert {getattr(action, "token", "orbit") for action in table.actions(0)} == {
        "orbit",
        "blue_giant",
        MINOR,
    }


def test_um31_a_drafted_resource_with_no_place_waits_for_room_to_be_made():
    table, hole = gaining(Supergiant(), Orbit(1), Orbit(2), blue={1: 8}, pink={1: 8})
    table.act(0, OrbitChannel("blue", 1))
    table.act(0, PlaceToken("supergiant", "blue", 1))
    assert hole.lost == ()


def test_um31_a_drafted_resource_may_be_taken_while_it_has_no_place_and_is_lost():
    table, hole = gaining(MinorAntimatter(), Orbit(1), blue={1: MAJOR}, pink={1: MAJOR})
    assert "UM24" in refusal(table, LoseResource(Orbit(1)))
    table.act(0, LoseResource(MinorAntimatter()))
    assert (hole.lost, hole.pending) == ((MinorAntimatter(),), (Orbit(1),))
