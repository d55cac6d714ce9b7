"""The engine's events for running a table: seats that change hands, the host's switches and the clock."""

from typing import Any, Literal

from domain.bots import BotName
from domain.match.engine_events import EngineEvent
from domain.match.record import MatchRecord, Seat
from domain.pieces.words import listed, who


class SeatLeft(EngineEvent, frozen=True):
    seat: int

    def apply(self, state: MatchRecord) -> None:
        state.put_seat(self.seat, Seat(), "left")

    def sentence(self, content: Any) -> str:
        return f"The player in seat {self.seat + 1} leaves."


class SeatOffered(EngineEvent, frozen=True):
    seat: int

    def apply(self, state: MatchRecord) -> None:
        state.offered = state.offered | {self.seat: state.version}

    def sentence(self, content: Any) -> str:
        return f"The host offers seat {self.seat + 1} to someone else."


class SeatHandedOver(EngineEvent, frozen=True):
    seat: int
    player: str | None
    bot: BotName | None
    why: Literal["handed_on", "replaced"] = "replaced"
    """Whether the host gave up a seat of their own, or replaced someone else."""

    def apply(self, state: MatchRecord) -> None:
        state.put_seat(self.seat, Seat(self.player, self.bot), self.why)
        state.offered = {seat: version for seat, version in state.offered.items() if seat != self.seat}
        state.close_prompt(self.seat)

    def sentence(self, content: Any) -> str:
        return f"Seat {self.seat + 1} is handed to {'a bot' if self.bot else 'someone else'}."


class MatchPaused(EngineEvent, frozen=True):
    def apply(self, state: MatchRecord) -> None:
        state.paused = True

    def sentence(self, content: Any) -> str:
        return "The host pauses the match."


class MatchResumed(EngineEvent, frozen=True):
    def apply(self, state: MatchRecord) -> None:
        # Clearing `runs` makes each waiting player get a new notice.
        state.paused, state.runs = False, {}

    def sentence(self, content: Any) -> str:
        return "The host resumes the match."


class ChatSwitched(EngineEvent, frozen=True):
    on: bool

    def apply(self, state: MatchRecord) -> None:
        state.chat = self.on

    def sentence(self, content: Any) -> str:
        return f"The host turns chat {'on' if self.on else 'off'}."


class ClockRanOut(EngineEvent, frozen=True):
    seats: tuple[int, ...]

    def sentence(self, content: Any) -> str:
        return f"Time is up for {listed(map(who, self.seats))}."


class ClockExtended(EngineEvent, frozen=True):
    seat: int
    until: int

    def sentence(self, content: Any) -> str:
        return f"{who(self.seat)} gets more time, since the server was down."
