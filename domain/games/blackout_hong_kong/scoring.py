"""The scoring table, and the end of the match (BO22, BO37)."""

from domain.contract.game import Result
from domain.games.blackout_hong_kong.content import Content
from domain.games.blackout_hong_kong.state import FinalScore, Player, State
from domain.games.blackout_hong_kong.step import Events, PhaseBegan, Public
from domain.pieces.standings import leaders
from domain.pieces.words import who

POINTS = (0, 2, 2, 3, 5, 7, 10, 14)
"""By cubes around a secured district, or by face-up scout tiles."""
RESOURCE_PRICE, MONEY_PER_VP = 1, 5
ENDING = "deck_ran_out"


class FinalScoreCounted(Public, frozen=True):
    seat: int
    score: FinalScore

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.resources = dict.fromkeys(player.resources, 0)
        player.money = self.score.money_left
        player.vp += self.score.vp
        state.final_scores.append(self.score)

    def sentence(self, content: Content) -> str:
        score = self.score
        return (
            f"{who(self.seat)} adds {score.card_vp} VP for cards, {score.tile_vp} for scout tiles "
            f"and {score.money_vp} for money, and has ${score.money_left} left."
        )


def points_for(count: int) -> int:
    return POINTS[count]


def final_score(content: Content, player: Player) -> FinalScore:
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
