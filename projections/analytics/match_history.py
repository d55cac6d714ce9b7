"""A match's whole log, read for analysis. It needs none of the game's rules."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING, Literal, NamedTuple

from domain.contract.chance import Dice
from domain.contract.event import AnyEvent
from domain.match.commit import Commit
from domain.match.engine_events import ActionTaken, ChanceResolved, MatchCreated, Resigned, Retracted, Rewound
from domain.match.line import live_line
from domain.match.match import apply_commit
from domain.match.play import ABANDONED
from domain.match.record import MatchRecord, Seat
from domain.match.table_events import ClockRanOut, MatchPaused, MatchResumed, SeatHandedOver
from events.log.envelope import decode_commits

if TYPE_CHECKING:
    from events.log.loader import Loaded

Company = Literal["people", "mixed", "bots"]


class ChosenAction(NamedTuple):
    """An action, and the player who chose it. An inherited one has neither a player nor a time."""

    commit: Commit
    taken: ActionTaken
    player: str | None
    thinking_ms: int | None


class Roll(NamedTuple):
    commit: Commit
    dice: Dice
    faces: tuple[int, ...]


def is_open_to_all(record: MatchRecord) -> bool:
    """Whether a match may count in figures that anyone can read."""
    return record.status == "finished" and record.terms.visibility != "private"


class MatchHistory:
    def __init__(self, commits: Iterable[Commit], imported: bool = False) -> None:
        self.commits = list(commits)
        self.imported = imported
        created = self.commits[0].find(MatchCreated)
        if created is None:
            raise ValueError("The log does not begin with MatchCreated")
        seats = (Seat(),) * created.terms.players
        self.record = MatchRecord(created.match, created.terms, seats, self.commits[0].time)
        self.started: int | None = None
        self.holders: list[set[str | None]] = [set() for _ in seats]
        """Everyone who has held each seat since the start. None is a bot with a seat of its own."""
        self.choices: list[ChosenAction] = []
        self.rolls: list[Roll] = []
        self.undos: list[Rewound | Retracted] = []
        self._paused_at = 0
        self._follow()
        self.undone = self._undone_versions()

    @classmethod
    def of(cls, loaded: "Loaded") -> "MatchHistory":
        history, version = loaded.history, loaded.record.version
        entries = takewhile(lambda entry: entry.version <= version, history.entries())
        return cls(decode_commits(entries, loaded.history.event_types), loaded.imported)

    def counts(self, commit: Commit, undone: bool = False) -> bool:
        """False if it is inherited, nor if it is undone, unless `undone`."""
        return not commit.inherited and (undone or commit.version not in self.undone)

    def line(self) -> list[Commit]:
        """The play that stands, with what a fork inherited."""
        return [commit for commit in self.commits if commit.is_play and commit.version not in self.undone]

    def game_events(self, undone: bool = False) -> list[AnyEvent]:
        return [event for each in self.commits if self.counts(each, undone) for event in each.game_events]

    @property
    def was_played_out(self) -> bool:
        return self.record.result is not None and self.record.result.reason != ABANDONED

    def sitters(self) -> list[str]:
        """For each seat: "person", "bot:NAME", or "person and bot" if both made moves in it."""
        helped = {each.taken.seat for each in self.choices if each.taken.bot and not each.commit.inherited}

        def sitter(number: int, seat: Seat) -> str:
            if not (seat.player or any(self.holders[number])):
                return f"bot:{seat.bot}" if seat.bot else "nobody"
            return "person and bot" if number in helped else "person"

        return [sitter(number, seat) for number, seat in enumerate(self.record.seats)]

    def company(self) -> Company:
        sitters = set(self.sitters()) - {"nobody"}
        if sitters <= {"person"}:
            return "people"
        return "bots" if all(each.startswith("bot:") for each in sitters) else "mixed"

    def backwards(self, version: int) -> Iterator[Commit]:
        count = bisect_right(self.commits, version, key=lambda commit: commit.version)
        return (self.commits[index] for index in reversed(range(count)))

    def saved_state(self, version: int) -> None:
        return None

    def _follow(self) -> None:
        asked_at: dict[int, int] = {}
        # Applying a commit to the record is slow, and play changes no seat, so it is put off until needed.
        unapplied: list[Commit] = []
        for commit in self.commits:
            cause = commit.events[0]
            unapplied.append(commit)
            if isinstance(cause, ActionTaken):
                self.choices.append(self._choice(commit, cause, asked_at.pop(cause.seat, None)))
            elif not isinstance(cause, ChanceResolved):
                for each in unapplied:
                    apply_commit(self.record, each)
                unapplied.clear()
                self._follow_engine_events(commit, asked_at)
            elif isinstance(cause.asked, Dice):
                self.rolls.append(Roll(commit, cause.asked, tuple(map(int, cause.outcome))))
            if commit.waits.on == "seats" and not commit.inherited:
                asked_at = {seat: asked_at.get(seat, commit.time) for seat in commit.waits.questions}
        if unapplied:
            apply_commit(self.record, unapplied[-1])

    def _choice(self, commit: Commit, taken: ActionTaken, asked_at: int | None) -> ChosenAction:
        if commit.inherited:
            return ChosenAction(commit, taken, None, None)
        player = None if taken.bot else self.record.seats[taken.seat].player
        return ChosenAction(commit, taken, player, None if asked_at is None else commit.time - asked_at)

    def _follow_engine_events(self, commit: Commit, asked_at: dict[int, int]) -> None:
        if self.started is None and self.record.status == "playing":
            self.started = commit.time
        if self.started is not None:
            for holders, seat in zip(self.holders, self.record.seats, strict=True):
                holders.add(seat.player)
        self.undos += [event for event in commit.events if isinstance(event, Rewound | Retracted)]
        for event in commit.events:
            match event:
                case Rewound():
                    asked_at.clear()
                case Retracted(seat=number) | Resigned(seat=number) | SeatHandedOver(seat=number):
                    asked_at[number] = commit.time
                case ClockRanOut(seats=numbers):
                    asked_at |= dict.fromkeys(numbers, commit.time)
                case MatchPaused():
                    self._paused_at = commit.time
                case MatchResumed():
                    for number, since in asked_at.items():
                        asked_at[number] = commit.time - max(0, self._paused_at - since)

    def _undone_versions(self) -> frozenset[int]:
        if not self.undos:
            return frozenset()
        play = frozenset(commit.version for commit in self.commits if commit.is_play)
        return play - {commit.version for commit in live_line(self, self.record.version)}
