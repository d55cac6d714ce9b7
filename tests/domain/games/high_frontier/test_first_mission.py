"""The rulebook's walk-through, played step by step with the figures that it gives."""

from fractions import Fraction

from domain.games.high_frontier.actions import (
    Bid,
    Boost,
    BuildFactory,
    BuildProject,
    ClaimSite,
    Decommission,
    DiscardTopCard,
    EndMove,
    Enter,
    KeepToken,
    Land,
    LoadFuel,
    Pass,
    Research,
    SellCard,
    TakeIncome,
)
from domain.games.high_frontier.rules.routes.planner import Planner
from tests.domain.games.high_frontier.positions import CONTENT, CREW, parts

HALL, FLYWHEEL, ROVER, REFINERY = "hall-thruster", "flywheel-bank", "rotary-drill-rover", "carbonyl-process"


def buy_the_patents(table):
    table.show(HALL, FLYWHEEL, "pebble-bed", "moving-belt", ROVER, REFINERY)
    table.do(Research("thruster", ("generator", "reactor", "radiator")), Bid(0), Bid(2), Bid(2), Pass())
    for deck in ("robonaut", "refinery"):
        table.turn_up()
        table.next_round()
        table.do(Research(deck), Bid(0), Pass())
    table.turn_up()
    table.next_round()
    assert (table.state.round, table.me.water) == (4, 2)


def save_up(table):
    table.do(TakeIncome(), SellCard("pebble-bed"), SellCard("moving-belt"))
    assert table.me.water == 9
    for _ in range(3):
        table.next_round()
        table.do(TakeIncome())
    table.next_round()
    assert (table.state.round, table.me.water) == (8, 15)


def launch(table):
    table.do(*(Boost(card, 1) for card in table.me.hand[:]), LoadFuel(1, 6))
    alpha = table.me.stacks[1]
    route = Planner(CONTENT, 1, alpha, HALL, table.state.turn).route("occator", "cheapest")
    assert (table.me.water, route.turns, route.steps, route.dangers) == (1, 3, 9, [])
    table.fly(HALL, "transfer-orbit-burn", "van-allen-belts")
    assert (table.state.turn.move.wet_mass, table.state.turn.move.acceleration) == (14, 2)
    table.roll(6)
    onward = ["earth-moon-l1", "leading-escape-burn", "sun-earth-l1", "aten-crossing", "apollo-crossing"]
    table.do(*map(Enter, onward), EndMove())
    assert (len(alpha.parts), alpha.fuel) == (5, Fraction(5, 2))
    table.next_round()


def cruise(table):
    table.fly(HALL, "didymos-approach", "apollo-mars-burn", "hungaria-crossing", "hungaria-burn")
    table.do(
        *map(Enter, ["flora-crossing", "kleopatra-approach", "koronis-crossing"]), EndMove(), TakeIncome()
    )
    assert table.me.stacks[1].fuel == Fraction(1, 2)
    table.next_round()
    table.fly(HALL, "psyche-approach", "hilda-crossing", "gefion-crossing", "ceres-orbit")
    table.do(EndMove())
    table.refuses(Land(1, "occator", HALL), "takes acceleration 7, and the stack has 3")
    table.do(Land(1, "occator", CREW))
    assert (table.state.round, table.me.stacks[1].fuel) == (10, 0)


def keep_the_best(table, *draws):
    for drawn in draws:
        table.draw(*map(str, drawn))
        table.do(KeepToken(max(drawn)))


def test_the_first_mission_from_auction_to_factory(table):
    for chapter in (buy_the_patents, save_up, launch, cruise):
        chapter(table)
    table.do(ClaimSite("occator", CREW))
    table.roll(6)
    keep_the_best(table, (1, 3), (2, 2))
    table.do(DiscardTopCard("thruster"))
    table.turn_up()
    table.do(BuildFactory(ROVER, REFINERY))
    keep_the_best(table, (2, 4), (1, 2))
    assert table.me.stacks[1].parts == parts(HALL, CREW)
    table.next_round()
    table.do(BuildProject("occator"), Decommission(HALL))
    assert table.game.scores(table.state) == [16, 0]
    assert set(table.me.hand) == {HALL, FLYWHEEL, ROVER, REFINERY, table.me.crew}
