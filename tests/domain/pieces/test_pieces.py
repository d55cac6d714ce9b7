"""The pieces that games share. The games' own tests use them too."""

import doctest
from random import Random

import pytest

from domain.games.celestian.game import Celestian
from tests.support.manual import code_blocks
from tests.toys.gem_bids import GemBids
from turnstream import Table, clockwise, fewest_steps, leaders, lowest_costs, next_turn, win_chances


def test_the_manuals_examples_give_what_it_says():
    text = "\n".join(code_blocks("game-pieces.md", "python"))
    ran = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "pieces", None, 0))
    assert (ran.failed, ran.attempted) == (0, text.count(">>> "))


def test_clockwise_may_start_one_past_the_last_seat():
    assert clockwise(3, 3) == [0, 1, 2]


@pytest.mark.parametrize(
    ("seat", "playing", "following"),
    [(0, [0, 1, 2], (1, 7)), (0, [3, 2], (2, 7)), (2, [0, 1, 2], (0, 8)), (1, [1], (1, 8)), (3, [1], (1, 8))],
)
def test_the_turn_passes_over_seats_that_are_out(seat, playing, following):
    assert next_turn(seat, 7, playing) == following


def test_a_tie_break_counts_only_among_those_who_tie():
    assert leaders([(5, 0), (4, 9), (5, 0)]) == (0, 2)
    assert leaders({}) == ()


def test_a_huge_lead_is_a_sure_win():
    assert win_chances([1e6, 0], spread=1) == [1, 0]


@pytest.mark.parametrize("seed", range(10))
def test_distances_agree_with_trying_every_road_again_and_again(seed):
    rng = Random(seed)
    roads = {place: {rng.randrange(12): rng.randrange(4) for _ in range(2)} for place in range(12)}

    def relaxed(price):
        best = {0: 0, 1: 0}
        for _ in roads:
            for place, cost in list(best.items()):
                for end, toll in roads[place].items():
                    best[end] = min(best.get(end, 99), cost + price(toll))
        return best

    assert lowest_costs([0, 1], lambda place: roads[place].items()) == relaxed(lambda toll: toll)
    assert fewest_steps([0, 1], roads.get) == relaxed(lambda _: 1)


def test_a_legal_action_has_no_refusal_and_is_not_played():
    table = Table.start(Celestian, 2)
    move = table.actions(0)[0]
    assert table.refusal(1, move) == "It is not this seat's turn."
    with pytest.raises(ValueError, match="is legal"):
        table.refusal(0, move)
    assert table.state.turn == 0


def test_a_scene_holds_only_what_its_seat_may_see_and_do():
    table = Table.start(GemBids, 2)
    table.settle(Random(0))
    own, spectators = table.scene(0), table.scene(None)
    assert [player.hand is not None for player in own.view.players] == [True, False]
    assert [choice.action for choice in own.choices] == table.actions(0) != []
    assert ([player.hand for player in spectators.view.players], spectators.choices) == ([None, None], ())
