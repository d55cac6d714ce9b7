"""Probes and their results, and the ways that a mission ends."""

from domain.games.black_hole_explorer.components import Content
from domain.games.black_hole_explorer.events.base import Cause, Public, SeatEvent
from domain.games.black_hole_explorer.state import RollOutcome, Ship, ShipStatus, State, StepName
from domain.pieces.words import counted, listed, who

# Probes and results


class LaunchWindowOpened(SeatEvent, frozen=True):
    orbit: int

    def apply(self, state: State) -> None:
        state.step = StepName.CHOOSE_LAUNCH

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} is close enough to launch a probe."


class ProbeHeld(SeatEvent, frozen=True):
    orbit: int

    def apply(self, state: State) -> None:
        pass

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} holds on to the probe."


class ProbeLaunched(SeatEvent, frozen=True):
    orbit: int
    energy_spent: int

    def apply(self, state: State) -> None:
        ship = state.ships[self.seat]
        ship.probes -= 1
        ship.energy -= self.energy_spent
        state.step = StepName.PROBE_ROLL

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} launches a probe from orbit {self.orbit}."


class ProbeResolved(SeatEvent, frozen=True):
    orbit: int
    dice: tuple[int, ...]
    succeeded: bool

    def apply(self, state: State) -> None:
        state.turns[self.seat].launch = RollOutcome(self.dice, self.succeeded)

    def sentence(self, content: Content) -> str:
        roll = f"{who(self.seat)} rolls {listed(self.dice)}. " if self.dice else ""
        return roll + ("The probe sends back its data!" if self.succeeded else "The probe falls silent.")


class DiscoveryMade(SeatEvent, frozen=True):
    def apply(self, state: State) -> None:
        state.step = StepName.RESULT_DRAW

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} has made a discovery."


class ResultEarned(SeatEvent, frozen=True):
    card: str

    def apply(self, state: State) -> None:
        state.result_deck.take([self.card])
        state.ships[self.seat].results.append(self.card)
        state.turns[self.seat].result = self.card

    def sentence(self, content: Content) -> str:
        card = content.result_cards[self.card]
        return f"{who(self.seat)} takes the result {card.name}. {card.fact}"


class ResultLost(SeatEvent, frozen=True):
    card: str

    def apply(self, state: State) -> None:
        state.ships[self.seat].results.remove(self.card)
        state.result_deck.add([self.card])

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} loses the result {content.result_cards[self.card].name}."


# The black hole


class ShipFellIn(SeatEvent, frozen=True):
    cause: Cause

    def apply(self, state: State) -> None:
        state.ships[self.seat].status = ShipStatus.FALLEN
        state.step = StepName.WORMHOLE_ROLL

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} {'dives' if self.cause == 'choice' else 'falls'} into the black hole!"


class WormholeFound(SeatEvent, frozen=True):
    dice: tuple[int, ...]

    def apply(self, state: State) -> None:
        state.turns[self.seat].wormhole = RollOutcome(self.dice, passed=True)
        state.ships[self.seat].status = ShipStatus.HOME

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} rolls {listed(self.dice)}, and comes home through a wormhole!"


class ShipLost(SeatEvent, frozen=True):
    dice: tuple[int, ...]
    results: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.turns[self.seat].wormhole = RollOutcome(self.dice, passed=False)
        state.result_deck.add(self.results)
        state.ships[self.seat] = Ship()
        state.step = StepName.SHIPYARD

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} rolls {listed(self.dice)}: no wormhole. The ship is gone for good."


# Home


class ShipDocked(SeatEvent, frozen=True):
    results: int

    def apply(self, state: State) -> None:
        state.ships[self.seat].status = ShipStatus.HOME
        state.step, state.last_mover = StepName.NOBEL_ROLL, self.seat

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} docks at home with {counted(self.results, 'result')}."


class NobelWon(SeatEvent, frozen=True):
    results: int
    dice: tuple[int, ...]

    def apply(self, state: State) -> None:
        state.turns[self.seat].nobel = RollOutcome(self.dice, passed=True)

    def sentence(self, content: Content) -> str:
        roll = f"rolls {listed(self.dice)} and" if self.dice else "needs no roll, and"
        return f"{who(self.seat)} {roll} wins the Nobel Prize!"


class NobelMissed(SeatEvent, frozen=True):
    results: int
    dice: tuple[int, ...]

    def apply(self, state: State) -> None:
        state.turns[self.seat].nobel = RollOutcome(self.dice, passed=False)
        state.ships[self.seat].status = ShipStatus.OUT

    def sentence(self, content: Content) -> str:
        why = f"rolls {listed(self.dice)}, misses the Nobel Prize" if self.dice else "has nothing to show"
        return f"{who(self.seat)} {why} and is out of the race."


class RaceEnded(Public, frozen=True):
    ending: str
    winner: int | None
    rounds: int

    def apply(self, state: State) -> None:
        state.ending, state.winner, state.step = self.ending, self.winner, StepName.OVER

    def sentence(self, content: Content) -> str:
        winner = "nobody" if self.winner is None else who(self.winner)
        return f"The race ends in round {self.rounds}, and {winner} wins."
