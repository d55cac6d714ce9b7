import pytest

from tests.domain.games.high_frontier.positions import Position


@pytest.fixture
def table():
    """Two players. When a test is done, the cards and tokens must still add up."""
    position = Position.new()
    yield position
    assert list(position.game.faults(position.state)) == []
