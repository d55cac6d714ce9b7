"""Phase 1: the dice and the secret plans."""

from domain.contract.event import Notice, PrivateEvent
from domain.games.blackout_hong_kong.components import DIE_COLOURS, Content, DieColour, Good
from domain.games.blackout_hong_kong.events.base import Public
from domain.games.blackout_hong_kong.state import State
from domain.pieces.words import listed, who


class RoundBegan(Public, frozen=True):
    round: int
    start_player: int

    def apply(self, state: State) -> None:
        state.round, state.start_player, state.dice = self.round, self.start_player, {}

    def sentence(self, content: Content) -> str:
        return f"Round {self.round} begins with {who(self.start_player)}."


class ResourceDiceRolled(Public, frozen=True):
    faces: dict[DieColour, Good]
    matching: tuple[DieColour, ...]

    def apply(self, state: State) -> None:
        shown = state.dice | self.faces
        state.dice = {die: shown[die] for die in DIE_COLOURS if die not in self.matching}

    def sentence(self, content: Content) -> str:
        faces = listed(f"{die} on {self.faces[die]}" for die in DIE_COLOURS if die in self.faces)
        again = f" The {listed(self.matching)} dice match, and are rolled again." if self.matching else ""
        which = "" if len(self.faces) == len(DIE_COLOURS) else " again"
        return f"The dice land{which}: {faces}.{again}"


class SlotFilled(Notice[Content], frozen=True):
    seat: int
    slot: int

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} lays a card face down on slot {self.slot + 1}."


class CardPlanned(PrivateEvent[State, Content], frozen=True):
    card: str
    slot: int

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.hand.remove(self.card)
        player.planned[self.slot] = self.card

    def cover(self) -> Notice[Content]:
        return SlotFilled(self.seat, self.slot)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} lays {content.card[self.card].name} face down on slot {self.slot + 1}."


class PlanSealed(Public, frozen=True):
    seat: int

    def apply(self, state: State) -> None:
        state.deciding.remove(self.seat)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} seals a plan."
