import pytest

from domain.games.high_frontier.game import HighFrontier
from turnstream.simulation.play import Simulation, play


@pytest.mark.parametrize("number", range(2))
def test_the_standard_bot_builds_its_way_past_the_random_one(number):
    played = play(Simulation(HighFrontier, ("standard", "random"), rotate=True), number)
    assert played.result.winners == (played.bots.index("standard"),)
    assert played.actions["build_factory"] >= 2
