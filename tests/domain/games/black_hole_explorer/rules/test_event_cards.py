import pytest

from domain.contract.chance import Dice, Draw
from domain.contract.game import Ask
from domain.games.black_hole_explorer.actions import Drop
from domain.games.black_hole_explorer.events.flight import TurnMissed
from domain.games.black_hole_explorer.wording import card_text
from tests.domain.games.black_hole_explorer.positions import (
    at_the_zone,
    drawing,
    flying,
    move,
    on_an_e,
    pass_turn,
    place,
)

NEXT_TURN = Ask({1: "dice"})


@pytest.mark.parametrize(("orbit", "zone"), [(2, "safe"), (3, "warning"), (5, "warning"), (6, "danger")])
def test_bh7_an_e_square_draws_from_the_deck_of_its_zone(orbit, zone):
    table = on_an_e(orbit)
    cards = sorted(card.id for card in table.game.content.events if card.zone == zone)
    assert table.waiting == Draw("an Event card", tuple(cards), 0)


def test_bh7_passing_over_an_e_draws_nothing():
    table = flying()
    move(table, 4, 4)
    assert table.waiting == NEXT_TURN


def test_bh7_the_rest_of_a_roll_can_end_on_an_e():
    table = at_the_zone(orbit=2, squares_left=2)
    table.act(0, Drop())
    assert "x-ray-glare" in table.waiting.items


def test_bh7_the_card_is_carried_out():
    table = drawing("supply-drone")
    assert (table.state.ships[0].energy, table.waiting) == (14, NEXT_TURN)


def test_bh7_cards_change_the_ship():
    assert drawing("spacewalk").state.ships[0].hull == 1
    assert drawing("dust-cloud", shielding=2).state.ships[0].shielding == 1
    assert drawing("buckled-bay-doors", probes=3).state.ships[0].probes == 2


def test_bh7_cards_move_the_ship_between_orbits_for_free():
    lifted, dragged = drawing("disc-wind"), drawing("tumbling-ship")
    dragged.roll(1)
    ships = [table.state.ships[0] for table in (lifted, dragged)]
    assert [(ship.orbit, ship.square, ship.flown, ship.energy) for ship in ships] == [
        (5, 6, 0, 12),
        (4, 5, 0, 12),
    ]


def test_bh7_a_card_can_drag_a_ship_into_the_hole():
    table = drawing("unstable-orbit", orbit=8)
    table.roll(1)
    assert table.waiting == Dice("a wormhole", 0, count=2)


def test_bh7_a_card_can_bring_a_result_and_the_launch_still_follows():
    table = drawing("lucky-snapshot")
    table.draw("bent-light")
    assert (table.state.ships[0].results, table.waiting) == (["bent-light"], Ask({0: "launch"}))


def test_bh7_a_missed_turn_is_missed_once():
    table = drawing("waiting-for-orders")
    pass_turn(table)
    assert (table.state.round, table.waiting) == (2, NEXT_TURN)
    pass_turn(table)
    assert table.waiting == Ask({0: "dice"})


@pytest.mark.parametrize(("energy", "left"), [(10, 4), (4, 0)])
def test_bh26_a_lost_engine_takes_six_energy_or_what_is_left(energy, left):
    table = drawing("spaghettification", energy=energy)
    table.roll(1)
    assert (table.state.ships[0].engines, table.state.ships[0].energy) == (1, left)


def test_bh26_a_gained_engine_brings_six_energy():
    ship = drawing("spare-ion-drive").state.ships[0]
    assert (ship.engines, ship.energy) == (3, 18)


def test_bh7_a_boost_onto_an_e_draws_another_card():
    assert drawing("gravity-assist", orbit=1).waiting == NEXT_TURN
    table = drawing("perfect-burn", orbit=3)
    table.draw("gas-scoop")
    assert (place(table), table.state.ships[0].energy, table.waiting) == ((3, 14), 15, NEXT_TURN)


def test_bh7_a_drop_onto_an_e_draws_from_the_new_zones_deck():
    table = drawing("tumbling-ship", orbit=5, probes=0)
    table.state.ships[0].square = 6
    deck = table.state.event_decks["danger"]
    deck.undrawn, deck.discards = [], deck.undrawn
    table.roll(1)
    table.draw("penrose-process")
    turn = table.state.turns[0]
    assert (turn.earlier_cards, turn.hazard, table.state.ships[0].energy) == (["tumbling-ship"], None, 15)
    assert table.waiting == NEXT_TURN


def test_bh7_a_lift_onto_an_e_draws_another_card():
    table = on_an_e(orbit=8)
    table.state.ships[0].square = 2
    table.draw("disc-wind")
    assert (place(table), table.waiting) == ((7, 2), Ask({0: "launch"}))
    table = on_an_e(orbit=7)
    table.state.ships[0].square = 11
    table.draw("disc-wind")
    assert (place(table), table.waiting.purpose) == ((6, 13), "an Event card")


@pytest.mark.parametrize(("earlier", "draws_again"), [(8, True), (9, False)])
def test_bh35_a_turn_draws_ten_cards_at_most(earlier, draws_again):
    table = on_an_e(orbit=3)
    table.state.turn.earlier_cards = ["perfect-burn"] * earlier
    table.draw("perfect-burn")
    assert isinstance(table.waiting, Draw) == draws_again


def test_bh31_a_drawn_card_stays_out_until_the_deck_is_empty():
    table = drawing("solar-panels")
    move(table, 1, 2)
    assert len(table.waiting.items) == 11
    assert "solar-panels" not in table.waiting.items


def test_bh31_an_empty_deck_is_made_again_from_its_discards():
    table = flying()
    deck = table.state.event_decks["safe"]
    deck.undrawn, deck.discards = [], deck.undrawn
    move(table, 1, 2)
    assert (len(table.waiting.items), deck.discards) == (12, [])


def test_bh31_a_lost_result_returns_to_its_deck():
    table = on_an_e(orbit=3, results=2)
    older, newer = table.state.ships[0].results
    table.draw("flipped-bits")
    assert table.state.ships[0].results == [older]
    assert newer in table.state.result_deck.undrawn


@pytest.mark.parametrize(
    ("card", "defences", "energy"),
    [
        ("x-ray-glare", {"shielding": 1}, 12),
        ("x-ray-glare", {"hull": 3}, 10),
        ("creaking-hull", {"hull": 1}, 12),
        ("creaking-hull", {"shielding": 3}, 10),
    ],
)
def test_bh32_shielding_answers_radiation_and_hull_answers_tides(card, defences, energy):
    assert drawing(card, **defences).state.ships[0].energy == energy


@pytest.mark.parametrize(("shielding", "die", "engines"), [(0, 3, 1), (0, 4, 2), (2, 1, 1), (2, 2, 2)])
def test_bh32_a_hazard_roll_adds_a_die_to_the_defence(shielding, die, engines):
    table = drawing("gamma-ray-blast", shielding=shielding)
    assert table.waiting == Dice("the hazard", 0)
    table.roll(die)
    assert table.state.ships[0].engines == engines


def test_bh33_a_card_does_as_much_as_it_can():
    assert drawing("x-ray-glare", energy=1).state.ships[0].energy == 0
    assert drawing("dust-cloud", shielding=0).state.ships[0].shielding == 0
    assert drawing("flipped-bits").waiting == NEXT_TURN
    full = drawing("spare-ion-drive", engines=3).state.ships[0]
    assert (full.engines, full.energy) == (3, 12)


def test_bh33_a_boost_counts_towards_the_lap_and_stops_in_the_zone():
    table = flying(square=19, flown=19)
    move(table, 1, 1)
    table.draw("gravity-assist")
    table.act(0, Drop())
    assert (table.state.ships[0].orbit, table.state.ships[0].square) == (2, 3)


def test_bh33_a_ship_with_no_energy_sinks_even_in_a_missed_turn():
    table = drawing("cracked-fuel-line", energy=1)
    pass_turn(table)
    assert (table.state.ships[0].orbit, table.each(TurnMissed)) == (4, [TurnMissed(0)])


def test_bh34_a_card_brings_no_result_from_an_empty_deck():
    assert drawing("lucky-snapshot", results=21).waiting == Ask({0: "launch"})


@pytest.mark.parametrize(
    ("card", "text"),
    [
        ("drifting-wreck", "Gain a level of hull and gain 1 energy. A ship holds 3 of a part at most."),
        ("flipped-bits", "Unless your shielding is 2 or more, lose your newest result (if you have one)."),
        (
            "spaghettification",
            "Roll a die and add your hull. Under 4: lose an engine with its 6 energy (if you have one).",
        ),
    ],
)
def test_a_card_says_what_it_does(card, text):
    assert card_text(flying().game.content.event_cards[card]) == text
