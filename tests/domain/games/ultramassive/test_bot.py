from random import Random

from domain.bots.heuristic import best_rated
from domain.codec import clone
from domain.contract.game import Result
from domain.games.ultramassive.actions import BuyAnomaly, Empower, OrbitChannel, PlaceToken, PlayCard
from domain.games.ultramassive.checks import main_type
from domain.games.ultramassive.components.resources import MinorAntimatter, Orbit, Supergiant
from domain.games.ultramassive.events.black_hole import AnomalyBought
from domain.games.ultramassive.game import Ultramassive
from tests.domain.games.ultramassive.positions import GATES, MAJOR, MINOR, end_turns, gaining, turns
from turnstream.simulation.play import Simulation, play


def choice(table):
    return best_rated(table, 0, table.actions(0), Random(0))


def test_the_bot_does_not_annihilate_its_own_matter():
    table, _ = turns(MinorAntimatter(), blue={1: 6})
    assert choice(table) == PlaceToken(MINOR, "pink", 1)


def test_the_bot_lands_antimatter_on_the_rift():
    table, _ = turns(Orbit(2), blue={2: MAJOR}, pink={1: MAJOR})
    assert choice(table) == OrbitChannel("pink", 2)


def test_the_bot_makes_room_before_it_places():
    table, _ = gaining(Supergiant(), Orbit(1), blue={1: 8}, pink={1: 8})
    assert isinstance(choice(table), OrbitChannel)


def test_the_bot_buys_the_type_that_it_holds_and_uses_empowered_effects():
    table, _ = turns(hand=["spin", "spin", "star"], counters=1)
    assert choice(table) == BuyAnomaly("feast-1")
    table, _ = turns(hand=["find", "star"], anomalies=GATES)
    table.act(0, PlayCard("find"))
    table.state.holes[0].counters = 0
    assert choice(table) == Empower()


def test_rating_leaves_the_state_as_it_was():
    table, _ = turns(blue={1: 5, 2: MINOR, 5: 8}, anomalies=GATES)
    before = clone(table.state)
    choice(table)
    assert table.state == before


def test_prospects_count_what_is_in_orbit_and_are_certain_at_the_end():
    table, _ = turns(blue={4: 8, 5: 8})
    mine, theirs = table.game.prospects(table.state)
    assert 0 < theirs < mine < 1
    table.state.round, table.state.holes[1].mass = 6, 2
    end_turns(table)
    assert isinstance(table.waiting, Result)
    assert table.game.prospects(table.state) == [0, 1]


def test_the_main_type_is_the_one_taken_furthest_first():
    bought = [(0, "a", 1), (0, "b", 1), (0, "b", 2), (0, "a", 2), (1, "c", 3)]
    events = [AnomalyBought(seat, "", kind, level, 1) for seat, kind, level in bought]
    assert [main_type(events, seat) for seat in range(3)] == ["b", "c", None]


def test_the_standard_bot_beats_the_random_one():
    simulation = Simulation(Ultramassive, ("standard", "random"), rotate=True)
    for played in (play(simulation, number) for number in range(6)):
        assert [played.bots[seat] for seat in played.result.winners] == ["standard"]
