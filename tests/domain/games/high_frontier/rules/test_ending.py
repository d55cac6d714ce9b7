import pytest

from domain.contract.game import Result
from domain.games.high_frontier.actions import (
    EndTurn,
)
from tests.domain.games.high_frontier.positions import (
    CONTENT,
    Position,
)


@pytest.mark.parametrize(("players", "needed"), [(2, 4), (3, 6), (4, 7), (5, 7)])
def test_hf39_the_round_is_played_out_when_the_factories_are_enough(players, needed):
    table = Position.new(players)
    sites = list(CONTENT.map.site)
    for site in sites[: needed - 1]:
        table.claim(site, seat=1, factory=True)
    table.next_round()
    table.claim(sites[needed], seat=1, factory=True)
    table.do(*[EndTurn()] * (players - 1))
    assert table.asked == (players - 1, "turn")
    table.do(EndTurn())
    assert (table.waiting.reason, table.waiting.winners) == ("factories", (1,))


def test_hf39_the_match_ends_after_48_rounds(table):
    for _ in range(48):
        table.next_round()
    assert table.waiting == Result((0, 1), "round_limit", (0, 0))


@pytest.mark.parametrize(("points", "winners"), [(0, (1,)), (1, (0,))])
def test_hf39_most_points_win_and_then_most_water(points, winners):
    table = Position.new(round_limit=1)
    table.me.consolation, table.state.players[1].water = points, 9
    table.next_round()
    assert table.waiting.winners == winners
