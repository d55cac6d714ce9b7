"""The scoring table, and the end of the match (BO22, BO37)."""

from domain.contract.game import Result
from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.events.base import Events, PhaseBegan
from domain.games.blackout_hong_kong.events.ending import FinalScoreCounted
from domain.games.blackout_hong_kong.state import FinalScore, PlayerState, State
from domain.pieces.standings import leaders

POINTS = (0, 2, 2, 3, 5, 7, 10, 14)
"""By cubes around a secured district, or by face-up scout tiles."""
RESOURCE_PRICE, MONEY_PER_VP = 1, 5

ENDING = "deck_ran_out"


def points_for(count: int) -> int:
    return POINTS[count]


def final_score(content: Content, player: PlayerState) -> FinalScore:
    sold = sum(player.resources.values())
    money_vp, money_left = divmod(player.money + sold * RESOURCE_PRICE, MONEY_PER_VP)
    card_vp = sum(content.card[card].vp for card in player.crew)
    return FinalScore(sold, money_vp, points_for(len(player.tiles)), card_vp, money_left)


def score_the_end(content: Content, state: State) -> Events:
    yield PhaseBegan("over")
    for seat, player in enumerate(state.players):
        yield FinalScoreCounted(seat, final_score(content, player))


def result(state: State) -> Result:
    winners = leaders([(player.vp, player.money) for player in state.players])
    return Result(winners, ENDING, tuple(player.vp for player in state.players))
