"""The site actions, and the VP tokens that they earn."""

from fractions import Fraction

from domain.contract.event import Notice
from domain.games.high_frontier.components.cards import DeckName, Part
from domain.games.high_frontier.components.map import Spectral
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.events.base import Private, Public, replace_crew, return_to_hand
from domain.games.high_frontier.state import Award, Claim, Feat, PendingClaim, State, required
from domain.games.high_frontier.wording.phrases import stack_of, tanks_text
from domain.pieces.words import counted, listed, who


def _mark_worked(state: State, card: str | None = None, factory: str | None = None) -> None:
    state.turn.earth_action_open = False
    if card:
        state.turn.cards_worked.append(card)
    if factory:
        state.turn.factories_worked.append(factory)


class WaterMined(Public, frozen=True):
    seat: int
    stack: int
    site: str
    miner: Part
    tanks: Fraction

    def apply(self, state: State) -> None:
        state.players[self.seat].stacks[self.stack].fuel += self.tanks
        _mark_worked(state, card=self.miner.card)

    def sentence(self, content: Content) -> str:
        where = content.map.name(self.site)
        return f"{stack_of(self.seat, self.stack)} mines {tanks_text(self.tanks)} at {where}."


class FactoryFuelTaken(Public, frozen=True):
    seat: int
    stack: int
    site: str
    tanks: int

    def apply(self, state: State) -> None:
        state.players[self.seat].stacks[self.stack].fuel += self.tanks
        _mark_worked(state, factory=self.site)

    def sentence(self, content: Content) -> str:
        where = content.map.name(self.site)
        return (
            f"{stack_of(self.seat, self.stack)} takes {tanks_text(self.tanks)} from the factory at {where}."
        )


class ClaimAttempted(Public, frozen=True):
    seat: int
    site: str
    prospector: Part
    rolls: int

    def apply(self, state: State) -> None:
        state.turn.pending_claim = PendingClaim(self.site, self.rolls)
        _mark_worked(state, card=self.prospector.card)

    def sentence(self, content: Content) -> str:
        tool = content.side(self.prospector).name
        return f"{who(self.seat)} prospects {content.map.name(self.site)} with {tool}."


class ClaimRollMissed(Public, frozen=True):
    seat: int
    site: str
    die: int
    rolls_left: int

    def apply(self, state: State) -> None:
        state.turn.pending_claim = PendingClaim(self.site, self.rolls_left)

    def sentence(self, content: Content) -> str:
        where = content.map.name(self.site)
        return f"The claim roll is {self.die}, too high for {where}. The buggy tries again."


class SiteClosed(Public, frozen=True):
    seat: int
    site: str
    die: int

    def apply(self, state: State) -> None:
        state.closed_sites.append(self.site)
        state.turn.pending_claim = None

    def sentence(self, content: Content) -> str:
        where = content.map.name(self.site)
        return f"{who(self.seat)} fails to claim {where} on a {self.die}, closing it."


class SiteClaimed(Public, frozen=True):
    seat: int
    site: str
    spectral: Spectral
    die: int

    def apply(self, state: State) -> None:
        state.claims[self.site] = Claim(self.seat)
        state.turn.pending_claim, state.turn.discard_due = None, True

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} claims {content.map.name(self.site)} on a {self.die}."


class TopCardDiscarded(Public, frozen=True):
    seat: int
    deck: DeckName
    card: str

    def apply(self, state: State) -> None:
        state.decks[self.deck].top = None
        state.decks[self.deck].pile.bottom.append(self.card)
        state.turn.discard_due = False

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} sends {content.white[self.card].name} to the bottom of its deck."


class DiscardWaived(Public, frozen=True):
    def apply(self, state: State) -> None:
        state.turn.discard_due = False

    def sentence(self, content: Content) -> str:
        return "Every deck is empty, so no card is discarded."


class FactoryBuilt(Public, frozen=True):
    seat: int
    stack: int
    site: str
    spectral: Spectral
    robonaut: str
    parts: tuple[Part, ...]

    def apply(self, state: State) -> None:
        return_to_hand(state, self.seat, self.stack, self.parts)
        state.claims[self.site].factory = True
        _mark_worked(state, card=self.robonaut, factory=self.site)

    def sentence(self, content: Content) -> str:
        where = content.map.name(self.site)
        return f"{who(self.seat)} builds a factory at {where}."


class ProjectBuilt(Public, frozen=True):
    seat: int
    stack: int
    site: str
    crew: str
    replacement: str

    def apply(self, state: State) -> None:
        replace_crew(state, self.seat, self.crew, self.replacement)
        state.claims[self.site].project = True
        _mark_worked(state, factory=self.site)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} builds a project at {content.map.name(self.site)}."


class CardProduced(Public, frozen=True):
    seat: int
    stack: int
    site: str
    card: str

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.hand.remove(self.card)
        player.stack_at(self.stack, self.site).add(Part(self.card, black=True))
        _mark_worked(state, factory=self.site)

    def sentence(self, content: Content) -> str:
        name, where = content.card[self.card].black.name, content.map.name(self.site)
        return f"{who(self.seat)} produces {name} at {where}."


class TokensEarned(Public, frozen=True):
    seat: int
    site: str
    feat: Feat
    draws: int
    choice: int

    def apply(self, state: State) -> None:
        state.turn.award = Award(self.feat, self.site, self.draws, self.choice)

    def sentence(self, content: Content) -> str:
        chosen = f", {'each ' if self.draws > 1 else ''}chosen from {self.choice}" if self.choice > 1 else ""
        tokens = counted(self.draws, "token")
        return f"The {self.feat} earns {who(self.seat)} {tokens} from the VP bag{chosen}."


def _count_off_draw(state: State) -> None:
    award = required(state.turn.award)
    award.draws, award.drawn = award.draws - 1, []
    if not award.draws:
        state.turn.award = None


class TokensDrawnUnseen(Notice[Content], frozen=True):
    seat: int
    count: int

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} draws {counted(self.count, 'VP token')}."


class TokensDrawn(Private, frozen=True):
    reveals = True
    values: tuple[int, ...]

    def apply(self, state: State) -> None:
        state.bag.take(map(str, self.values))
        required(state.turn.award).drawn = sorted(self.values)

    def cover(self) -> Notice[Content]:
        return TokensDrawnUnseen(self.seat, len(self.values))

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} draws {listed(self.values)} VP from the bag."


class TokenKeptUnseen(Notice[Content], frozen=True):
    seat: int

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} keeps a VP token, face down."


class TokenKept(Private, frozen=True):
    value: int
    returned: tuple[int, ...]

    def apply(self, state: State) -> None:
        state.players[self.seat].tokens.append(self.value)
        state.bag.add(map(str, self.returned))
        _count_off_draw(state)

    def cover(self) -> Notice[Content]:
        return TokenKeptUnseen(self.seat)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} keeps a token worth {self.value} VP."


class BagFoundEmpty(Public, frozen=True):
    seat: int
    points: int

    def apply(self, state: State) -> None:
        state.players[self.seat].consolation += self.points
        _count_off_draw(state)

    def sentence(self, content: Content) -> str:
        return f"The bag is empty, so {who(self.seat)} scores {self.points} VP."
