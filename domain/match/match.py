"""A match at one version, and the fold that takes it to the next."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from domain.codec import clone
from domain.contract.game import AnyGame
from domain.contract.refusal import Refusal, RulesError
from domain.match.commit import Commit
from domain.match.engine_events import EngineEvent, Retracted, Rewound
from domain.match.line import Change, CommitSource, change_between, commit_at, since_snapshot, undone_after
from domain.match.record import Asked, MatchRecord, Seat, Terms, Waits
from domain.table import Table

logger = logging.getLogger(__name__)

RULES_FAILED = (
    "The game's rules failed here. Nothing was lost: the match can still be read, rewound or ended."
)


class rules_guard:  # noqa: N801 - used like a function. @contextmanager would be five times slower
    """Turns a failure of a game's own code into a refusal, and logs it for the operator."""

    def __init__(self, match_id: str) -> None:
        self._match_id = match_id

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Exception) and not isinstance(error, Refusal):
            logger.error("The rules failed in match %s", self._match_id, exc_info=error)
            raise RulesError(RULES_FAILED) from error


@dataclass(frozen=True)
class Match:
    """Never changed, so that threads can share it. `state` is None if the game could not apply its events."""

    record: MatchRecord
    game: AnyGame
    state: Any
    seed: bytes = field(repr=False)

    @classmethod
    def blank(cls, match_id: str, terms: Terms, game: AnyGame, seed: bytes, time: int) -> "Match":
        """The match before its first event."""
        return cls(
            MatchRecord(match_id, terms, (Seat(),) * terms.players, time), game, game.blank_state(), seed
        )

    @contextmanager
    def table(self, private: bool = True) -> Iterator[Table[Any]]:
        """The position, with errors in the rules turned into refusals. `private` gives a copy to play on."""
        if self.state is None:
            raise RulesError(RULES_FAILED)
        with rules_guard(self.record.id):
            yield Table(self.game, clone(self.state) if private else self.state)

    def after(self, commits: Iterable[Commit], history: CommitSource) -> "Match":
        """The match after these commits. `history` must hold every commit before the last."""
        record, state = copy(self.record), self.state
        for commit in commits:
            apply_commit(record, commit)
            if commit.is_play:
                if state is not None:
                    state = self._played(clone(state) if state is self.state else state, (commit,))
            elif rewind := commit.find(Rewound):
                record.undone = undone_after(
                    record.undone, change_between(history, commit.first - 1, rewind.to)
                )
                state = self.state_at(history, rewind.to)
            elif retraction := commit.find(Retracted):
                taken_back = list(filter(None, [commit_at(history, retraction.of)]))
                record.undone = undone_after(record.undone, Change(taken_back, []))
                state = self.state_at(history, commit.first - 1, without=retraction.of)
        return Match(record, self.game, state, self.seed)

    def state_at(self, history: CommitSource, version: int, without: int | None = None) -> Any:
        """A private copy of the game's state at a version, less one action if it is named."""
        state, commits = since_snapshot(history, version, frozenset([without] if without else []))
        return self._played(self.game.blank_state() if state is None else state, commits)

    def _played(self, state: Any, commits: Iterable[Commit]) -> Any:
        try:
            for commit in commits:
                for event in commit.events:
                    if not isinstance(event, EngineEvent):
                        event.apply(state)
        except Exception:
            logger.exception("An event of match %s could not be applied", self.record.id)
            return None
        return state


def apply_commit(record: MatchRecord, commit: Commit) -> None:
    """Write a commit's engine events, and what it left the match waiting for, into the record."""
    record.version = commit.version
    if not record.has_board:
        record.has_board = commit.is_play
    if commit.inherited:
        return
    record.updated = commit.time
    for event in commit.events:
        if isinstance(event, EngineEvent):
            event.apply(record)
    record.waits = commit.waits
    if commit.waits.on != "chance":
        _ask(record, commit.waits)
        if record.overdue:
            record.overdue = {
                seat: phase
                for seat, phase in record.overdue.items()
                if seat in record.asked and phase == commit.waits.phase
            }
    if record.time_left and (commit.find(Rewound) or commit.find(Retracted)):
        _wind_clock_back(record)


def _wind_clock_back(record: MatchRecord) -> None:
    """Gives back only the time that was left. Otherwise a player could stall by moving and undoing."""
    for seat in record.time_left.keys() & record.asked.keys():
        if record.asked[seat].since == record.version:
            shorter = replace(record.asked[seat], deadline=record.updated + record.time_left[seat])
            record.asked = record.asked | {seat: shorter}


def _ask(record: MatchRecord, waits: Waits) -> None:
    asked, runs = {}, {}
    for seat, question in waits.questions.items():
        old = record.asked.get(seat)
        if old and old.question == question and old.phase == waits.phase:
            asked[seat] = old
        else:
            asked[seat] = Asked(
                question, waits.phase, record.version, record.updated, record.fresh_deadline()
            )
        runs[seat] = record.runs.get(seat, record.version)
    record.asked, record.runs = asked, runs
