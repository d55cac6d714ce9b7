"""What can happen in a match. `apply` only writes a fact into the state: the rules are in rules.py."""

from turnstream import Notice, PrivateEvent, PublicEvent, listed, who

from .components import Content
from .state import Hand, State


class RoundBegan(PublicEvent[State, Content], frozen=True):
    number: int

    def apply(self, state: State) -> None:
        state.hands = [Hand(None, []) for _ in state.hands]

    def sentence(self, content: Content) -> str:
        return f"Round {self.number} begins."


class CupShaken(Notice[Content], frozen=True):
    seat: int

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} rolls a die under the cup."


class SecretRolled(PrivateEvent[State, Content], frozen=True):
    face: int

    def apply(self, state: State) -> None:
        state.hands[self.seat].secret = self.face

    def cover(self) -> CupShaken:
        return CupShaken(self.seat)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} rolls a {self.face} under the cup."


class DieTaken(PublicEvent[State, Content], frozen=True):
    seat: int

    def apply(self, state: State) -> None:
        state.rolling = self.seat

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} takes another die."


class DieRolled(PublicEvent[State, Content], frozen=True):
    seat: int
    face: int

    def apply(self, state: State) -> None:
        state.hands[self.seat].dice.append(self.face)
        state.rolling = None

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} rolls a {self.face}."


class Stood(PublicEvent[State, Content], frozen=True):
    seat: int

    def apply(self, state: State) -> None:
        state.hands[self.seat].standing = True

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} stands."


class CupsLifted(PublicEvent[State, Content], frozen=True):
    # It shows the secret dice, so undoing it needs everyone's consent.
    reveals = True
    totals: tuple[int, ...]
    scorers: tuple[int, ...]

    def apply(self, state: State) -> None:
        state.last_totals = self.totals
        state.rounds_played += 1
        for seat in self.scorers:
            state.points[seat] += 1

    def sentence(self, content: Content) -> str:
        outcome = f"A point for {listed(map(who, self.scorers))}." if self.scorers else "Nobody scores."
        return f"The totals are {listed(self.totals)}. {outcome}"
