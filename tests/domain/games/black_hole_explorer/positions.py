"""Positions in a few words."""

from domain.contract.game import Ask
from domain.games.black_hole_explorer.actions import (
    BuildShip,
    Move,
)
from domain.games.black_hole_explorer.game import BlackHoleExplorer
from domain.table import Table


def funded(*dice, **options):
    table = Table.start(BlackHoleExplorer, len(dice), **options)
    for die in dice:
        table.roll(die)
    return table


def flying(players=2, round_limit=200, **first_ship):
    """Seat 0 is to move. Each ship has 1 probe, 2 engines and no defences, but for `first_ship`."""
    table = funded(*[6] * players, round_limit=round_limit)
    for seat in range(players):
        table.act(seat, BuildShip(probes=1, engines=2))
    refit(table, 0, **first_ship)
    return table


def refit(table, seat, results=0, **fields):
    ship, deck = table.state.ships[seat], table.state.result_deck
    ship.results += [deck.undrawn.pop() for _ in range(results)]
    for name, value in fields.items():
        setattr(ship, name, value)


def move(table, *dice):
    table.act(table.state.seat, Move(len(dice) - 2))
    table.roll(*dice)


def at_the_zone(orbit, squares_left=0, **ship):
    """Seat 0 has just finished a lap."""
    table = flying(orbit=orbit, **ship)
    square = table.game.content.orbit(orbit).squares - 2
    refit(table, 0, square=square, flown=square)
    move(table, 1, 1 + squares_left)
    return table


def on_an_e(orbit, **ship):
    """Seat 0 has just landed on the orbit's second E square."""
    table = flying(orbit=orbit, **ship)
    refit(table, 0, square=table.game.content.orbit(orbit).event_squares[1] - 2)
    move(table, 1, 1)
    return table


def drawing(card, orbit=None, **ship):
    """Seat 0 has just drawn this card, by default in the first orbit of its zone."""
    zone = flying().game.content.event_cards[card].zone
    table = on_an_e(orbit or {"safe": 1, "warning": 3, "danger": 6}[zone], **ship)
    table.draw(card)
    return table


def after_a_quiet_move(orbit, **ship):
    """Seat 0 has moved to square 7, which is no E square in the orbits from 5 inwards."""
    table = flying(orbit=orbit, **ship)
    move(table, 3, 4)
    return table


def pass_turn(table):
    """The seat to move flies from the start to a plain square."""
    refit(table, table.state.seat, square=0, flown=0)
    move(table, 1, 1)


def refuses(table, action, rule, seat=0):
    assert f"({rule})" in table.refusal(seat, action)


def place(table, seat=0):
    ship = table.state.ships[seat]
    return ship.orbit, ship.square


NEXT_TURN = Ask({1: "dice"})
