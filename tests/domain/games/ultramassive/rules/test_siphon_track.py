import pytest

from domain.games.ultramassive.actions import (
    OrbitChannel,
    SiphonResource,
)
from domain.games.ultramassive.components.resources import BlueGiant, Orbit, Siphon, Supergiant
from tests.domain.games.ultramassive.positions import (
    CONTENT,
    refusal,
    track_up_to,
    turns,
)


@pytest.mark.parametrize("size", range(5))
def test_um4_a_siphon_offers_this_size_and_every_smaller_one(size):
    table, _ = turns(Siphon(), size=size)
    assert table.actions(0) == track_up_to(size)


def test_um4_a_siphon_gives_one_resource_before_the_card_goes_on():
    table, hole = turns(Siphon(), Orbit(2))
    assert "UM4" in refusal(table, SiphonResource(Supergiant()))
    table.act(0, SiphonResource(BlueGiant()))
    assert hole.pending == (BlueGiant(), Orbit(2))


def test_um4_growth_in_the_middle_of_a_card_counts_for_its_siphon():
    table, _ = turns(Orbit(1), Siphon(), mass=18, blue={5: 2})
    table.act(0, OrbitChannel("blue", 1))
    assert table.actions(0) == track_up_to(1)


@pytest.mark.parametrize(
    ("mass", "name"),
    [
        (19, "Primordial"),
        (20, "Stellar"),
        (44, "Stellar"),
        (45, "Intermediate"),
        (69, "Intermediate"),
        (70, "Supermassive"),
        (99, "Supermassive"),
        (100, "Ultramassive"),
    ],
)
def test_um21_sizes_begin_at_20_45_70_and_100(mass, name):
    table, hole = turns(Orbit(1), mass=mass - 2, blue={5: 2})
    table.act(0, OrbitChannel("blue", 1))
    assert CONTENT.sizes[hole.size].name == name
