"""The offer that the viewer is putting together on the page, before any of it is played."""

from dataclasses import dataclass

from msgspec.structs import astuple

from domain.contract.action import Action
from domain.contract.scene import Scene
from domain.games.high_frontier.actions import BeginTrade, CancelTrade, SendTrade
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.rules import trades
from domain.games.high_frontier.state import Term
from domain.games.high_frontier.view import View
from domain.pieces.words import who


@dataclass(frozen=True)
class Draft:
    to: int
    possible: dict[str, Term]
    """By the key that stands for each in the pick `terms`."""
    played: tuple[Term, ...]
    picked: list[str]
    plays: list[Action]
    """What sends it."""
    problem: str | None

    @property
    def terms(self) -> list[Term]:
        return [*self.played, *(self.possible[key] for key in self.picked)]

    def toggled(self, key: str) -> str | None:
        """The pick after a click on a term, or None if it cannot change. An amount replaces the last one."""
        term = self.possible[key]
        if key in self.picked:
            return " ".join(other for other in self.picked if other != key)
        kept = [other for other in self.picked if term.part or self.possible[other].kind != term.kind]
        if trades.against_adding([*self.played, *(self.possible[other] for other in kept)], term):
            return None
        return " ".join([*kept, key])

    def water(self, giver: int) -> int:
        return sum(term.water for term in self.terms if term.giver == giver)

    def stepped(self, giver: int, step: int) -> str | None:
        """The pick with 1 WT more or less from the giver."""
        now = self.water(giver)
        wanted = now + step or now
        amounts = {term.water: key for key, term in self.possible.items() if term.giver == giver}
        return self.toggled(amounts[wanted]) if wanted and wanted in amounts else None


def draft_of(content: Content, scene: Scene[View]) -> Draft | None:
    """None if the viewer can make no offer now. Picks that make no sense are ignored."""
    view, begun = scene.view, scene.view.trade if scene.actions(CancelTrade) else None
    rivals = [begun.to] if begun else [each.to_seat for each in scene.actions(BeginTrade)]
    if not rivals:
        return None
    to = next((seat for seat in rivals if str(seat) == scene.picks.get("rival")), rivals[0])
    players = [player.holdings() for player in view.players]
    choices = trades.possible_terms(content, players, view.seat_to_play, to)
    actions = {"-".join(map(str, astuple(action))): action for action in choices}
    played, picked = begun.terms if begun else (), []
    terms = list(played)
    for key in scene.picks.get("terms", "").split():
        if key in actions and not trades.against_adding(terms, choices[actions[key]]):
            terms.append(choices[actions[key]])
            picked.append(key)
    opening: list[Action] = [] if begun else [BeginTrade(to)]
    problem = trades.against_sending(content, players, terms)
    if problem:
        problem = problem.replace(who(view.seat_to_play), "You").replace(who(to), scene.names[to])
    possible = {key: choices[action] for key, action in actions.items()}
    return Draft(
        to, possible, played, picked, [*opening, *(actions[key] for key in picked), SendTrade()], problem
    )
