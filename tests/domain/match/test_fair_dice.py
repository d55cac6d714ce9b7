from collections import Counter

import pytest

from domain.contract.chance import Dice, Draw
from domain.match.fair_dice import outcome, unbiased_word

SEED = bytes(range(32))
MANY = Dice("a test", count=20)


def test_an_outcome_depends_on_the_seed_each_players_entropy_and_its_number():
    outcomes = [
        outcome(SEED, ["a", "b"], 1, MANY),
        outcome(SEED[::-1], ["a", "b"], 1, MANY),
        outcome(SEED, ["a", "c"], 1, MANY),
        outcome(SEED, ["ab", ""], 1, MANY),
        outcome(SEED, ["a", "b"], 2, MANY),
    ]
    assert len(set(outcomes)) == len(outcomes)
    assert outcome(SEED, ["a", "b"], 1, MANY) == outcomes[0]


def test_words_that_would_favour_low_faces_are_passed_over():
    assert unbiased_word(iter([2**32 - 1, 2**32 - 4, 2**32 - 5]), 6) == 2**32 - 5


def test_every_face_is_about_as_common():
    faces = Counter(outcome(SEED, [], 1, Dice("a test", count=60_000)))
    assert sorted(faces) == [1, 2, 3, 4, 5, 6]
    assert all(9_700 < count < 10_300 for count in faces.values())


def test_a_draw_puts_nothing_back():
    assert sorted(outcome(SEED, [], 1, Draw("a test", tuple("abcdef"), count=6))) == list("abcdef")


def test_a_draw_of_more_than_there_is_fails():
    with pytest.raises(ValueError, match="Cannot draw 3 of 2"):
        outcome(SEED, [], 1, Draw("a test", ("a", "b"), count=3))
