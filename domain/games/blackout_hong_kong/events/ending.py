"""The final score."""

from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.events.base import Public
from domain.games.blackout_hong_kong.state import FinalScore, State
from domain.pieces.words import counted, who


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
        sale = f"sells {counted(score.resources_sold, 'resource')}, " if score.resources_sold else ""
        return (
            f"{who(self.seat)} {sale}adds {score.card_vp} VP for cards, {score.tile_vp} for scout tiles "
            f"and {score.money_vp} for money, and has ${score.money_left} left."
        )
