from itertools import chain
from random import Random

from domain.pieces.pile import Pile


def test_a_pile_forgets_the_order_in_which_it_was_filled():
    one, other = Pile(), Pile()
    one.add("cab")
    other.add("bca")
    assert one == other


def test_the_known_bottom_is_drawn_last_and_in_order():
    pile = Pile(["a"], bottom=["z", "y"])
    assert pile.draw("a test", count=2).items == ("a",)
    pile.take(["a"])
    assert pile.draw("a test").items == ("z",)
    pile.take(["z"])
    assert (pile.draw("a test").items, len(pile)) == (("y",), 1)


def test_discards_can_be_used_again():
    pile = Pile(discards=["b", "a"])
    pile.reuse_discards()
    assert pile == Pile(["a", "b"])


def test_a_redeal_keeps_each_hands_size_and_forgets_who_held_what():
    def redealt(undrawn, *hands, seed):
        pile, held = Pile(list(undrawn), bottom=["z"]), [list(hand) for hand in hands]
        pile.redeal(held, Random(seed))
        assert [len(hand) for hand in held] == [len(hand) for hand in hands]
        assert (sorted(chain(pile.undrawn, *held)), pile.bottom) == (list("abcdef"), ["z"])
        return pile, held

    deals = [redealt("abc", "de", "", "f", seed=seed) for seed in range(5)]
    assert deals == [redealt("cdf", "ae", "", "b", seed=seed) for seed in range(5)]
    assert deals[0] != deals[1]
