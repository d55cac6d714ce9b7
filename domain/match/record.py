"""The match record: seats, terms, clocks and result. A rewind changes only the game's state, never this."""

from typing import Any, Literal

from msgspec import Struct

from domain.bots import BotName
from domain.contract.game import Result

Status = Literal["open", "playing", "finished"]
UndoSetting = Literal["consent", "free", "none"]
Visibility = Literal["unlisted", "public", "private"]
Span = tuple[int, int]

STAND_IN: BotName = "standard"
MAX_EVENTS = 100_000


class Seat(Struct, frozen=True):
    player: str | None = None
    bot: BotName | None = None
    resigned: bool = False

    @property
    def is_open(self) -> bool:
        return self.player is None and self.bot is None

    @property
    def human(self) -> str | None:
        """The person who is still playing here."""
        return None if self.resigned else self.player


class Waits(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a match waits for. Each command records it, so that reading a log needs no rules."""

    on: Literal["seats", "chance"] | None = None
    questions: dict[int, str] = {}
    phase: str | None = None


class Asked(Struct, frozen=True):
    question: str
    phase: str | None
    since: int
    """The version at which the seat was asked."""
    started: int
    """When its clock started or was last extended. The deadline already allows for earlier outages."""
    deadline: int | None


class Proposal(Struct, frozen=True):
    id: str
    by: int
    to: int
    waiting: tuple[int, ...]
    agreed: tuple[int, ...]
    time: int


class Parent(Struct, frozen=True, forbid_unknown_fields=True):
    """The position that a fork began from."""

    id: str
    version: int
    hash: str


class Clock(Struct, frozen=True, forbid_unknown_fields=True):
    """The time that a person has for each decision, and what happens when it runs out."""

    seconds: int
    on_expiry: Literal["bot", "forfeit"] = "bot"


class Terms(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """All that is settled when a match is made."""

    game: str
    content: str
    options: dict[str, Any]
    players: int
    host: str
    undo: UndoSetting = "consent"
    visibility: Visibility = "unlisted"
    parent: Parent | None = None
    clock: Clock | None = None
    pack: str | None = None
    """The name of the content pack, unless that was the game's standard one when the match was made."""


class MatchRecord(Struct):
    """Each command makes a shallow copy, so replace a field's value and never change it in place."""

    id: str
    terms: Terms
    seats: tuple[Seat, ...]
    created: int
    updated: int = 0
    version: int = 0
    status: Status = "open"
    has_board: bool = False
    entropy: tuple[str, ...] = ()
    chances: int = 0
    waits: Waits = Waits()
    asked: dict[int, Asked] = {}
    runs: dict[int, int] = {}
    """For each seat that is asked, the version at which its unbroken run of prompts began."""
    overdue: dict[int, str | None] = {}
    """The seats whose clock ran out, each with its phase then. A bot plays the rest of their run."""
    time_left: dict[int, int] = {}
    """What the seat that acted last had left on its clock. That is what it gets back if it undoes."""
    offered: dict[int, int] = {}
    """The seats that the host has offered to someone else, with the version of each offer."""
    paused: bool = False
    chat: bool = True
    proposal: Proposal | None = None
    undone: tuple[Span, ...] = ()
    result: Result | None = None

    @property
    def is_at_limit(self) -> bool:
        return self.version >= MAX_EVENTS

    def seats_of(self, player: str | None) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if player and seat.player == player]

    def is_at_table(self, player: str | None) -> bool:
        return player == self.terms.host or bool(self.seats_of(player))

    def prompt_id(self, seat: int) -> str | None:
        """The id stays valid through rivals' moves and rolls, and is never used again."""
        return f"{seat}.{self.asked[seat].since}" if seat in self.asked else None

    def bots_asked(self) -> list[int]:
        return [seat for seat in self.waits.questions if self.bot_at(seat) and not self.paused]

    def bot_at(self, seat: int) -> BotName | None:
        return self.seats[seat].bot or (STAND_IN if seat in self.overdue else None)

    def fresh_deadline(self) -> int | None:
        return self.updated + self.terms.clock.seconds * 1000 if self.terms.clock else None

    def deadlines(self) -> dict[int, int]:
        """The clocks that are running."""
        return {
            seat: asked.deadline
            for seat, asked in self.asked.items()
            if asked.deadline and not (self.paused or self.is_at_limit or self.bot_at(seat))
        }

    def close_prompt(self, seat: int) -> None:
        self.asked = self.asked.copy()
        self.asked.pop(seat, None)

    def end_stand_in(self, seat: int) -> None:
        self.overdue = {other: phase for other, phase in self.overdue.items() if other != seat}

    def put_seat(self, number: int, seat: Seat) -> None:
        self.seats = (*self.seats[:number], seat, *self.seats[number + 1 :])
