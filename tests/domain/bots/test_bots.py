from random import Random

import pytest

from domain.bots import choose
from domain.table import Table
from tests.toys.gem_bids import Bid, GemBids


class Peeking(GemBids):
    def rate(self, state, seat, actions):
        """Would play by the rival's hand, if it were given the real one."""
        return [int(getattr(action, "card", 0)) * (-1) ** int(state.players[1].hand[0]) for action in actions]


def dealt(game, rival):
    table = Table.start(game, 2)
    table.draw("1", "12")
    table.draw(*rival)
    table.roll(6)
    return table


def test_the_standard_bot_takes_the_best_rated_action():
    assert choose("standard", dealt(GemBids, ["2", "3"]), 0, Random(0), bool) == Bid("12")


@pytest.mark.parametrize("bot", ["standard", "strong"])
def test_a_bots_choice_does_not_depend_on_a_secret(bot):
    def choices(rival):
        table = dealt(Peeking, rival)
        return [choose(bot, table, 0, Random(seed), lambda done: done < 5) for seed in range(12)]

    assert choices(["2", "4"]) == choices(["3", "5"])
