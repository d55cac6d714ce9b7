"""A match at one version: its record, and its game's state."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar

from domain.codec import clone
from domain.contract.game import AnyGame
from domain.contract.refusal import GameUnavailable, Refusal, RulesError
from domain.match.commit import Commit
from domain.match.engine_events import ActionTaken, EngineEvent, Retracted, Rewound
from domain.match.fold import record_after
from domain.match.line import CommitSource, since_snapshot
from domain.match.record import MatchRecord
from domain.table import Table

logger = logging.getLogger(__name__)

RULES_FAILED = "The game's rules failed here. Nothing was lost: the match can still be read, undone or ended."


class rules_guard:  # noqa: N801 - used like a function. @contextmanager would be five times slower
    """Turns a failure of a game's own code into a refusal, and logs it for the operator."""

    def __init__(self, subject: str, kind: str = "match") -> None:
        self._subject, self._kind = subject, kind

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Exception) and not isinstance(error, Refusal):
            logger.error("The rules failed in %s %s", self._kind, self._subject, exc_info=error)
            raise RulesError(RULES_FAILED) from error


@dataclass(frozen=True)
class MissingGame:
    """In place of a game that is not installed, or that cannot take a match's content or options."""

    id: str
    name: str
    cause: str
    """For the players."""
    detail: str = ""
    """For the operator or the game's author."""
    summary: ClassVar[str] = ""
    endings: ClassVar[Mapping[str, str]] = {}
    tie_break = ""
    routine_events: ClassVar[tuple[()]] = ()
    headline_events: ClassVar[tuple[()]] = ()
    continuing_actions: ClassVar[tuple[()]] = ()
    has_numbered_dice = True


@dataclass(frozen=True)
class Match:
    """Never changed, so that threads can share it.

    `state` is None if the game is missing, or could not apply the match's events. The record stays whole.
    """

    record: MatchRecord
    installed: AnyGame | MissingGame
    state: Any
    seed: bytes = field(repr=False)

    @classmethod
    def blank(cls, record: MatchRecord, game: AnyGame | MissingGame, seed: bytes) -> "Match":
        """The match before its first event."""
        return cls(record, game, None if isinstance(game, MissingGame) else game.blank_state(), seed)

    @property
    def missing(self) -> MissingGame | None:
        return self.installed if isinstance(self.installed, MissingGame) else None

    @property
    def game(self) -> AnyGame:
        if isinstance(self.installed, MissingGame):
            raise GameUnavailable(self.installed.cause)
        return self.installed

    @property
    def game_type(self) -> type[AnyGame] | None:
        return None if self.missing else type(self.game)

    @property
    def rules_version(self) -> int:
        return self.record.rules if self.missing else self.game.rules_version

    @property
    def has_secrets(self) -> bool:
        """If neither the log nor the game says, it is taken to have."""
        stored = self.record.terms.has_secrets
        return stored is not False if self.missing else bool(stored) or self.game.has_secrets

    def continues_a_move(self, taken: ActionTaken, before: ActionTaken | None) -> bool:
        """`before` is the last action that anyone took before it."""
        last = before.action["type"] if before and before.seat == taken.seat else None
        return any(
            (entry[0].type_name(), entry[1].type_name()) == (last, taken.action["type"])
            if isinstance(entry, tuple)
            else entry.type_name() == taken.action["type"]
            for entry in self.installed.continuing_actions
        )

    @contextmanager
    def table(self, private: bool = True) -> Iterator[Table[Any]]:
        """The position, with errors in the rules turned into refusals. `private` gives a copy to play on."""
        game = self.game
        if self.state is None:
            raise RulesError(RULES_FAILED)
        with rules_guard(self.record.id):
            yield Table(game, clone(self.state) if private else self.state)

    def after(self, commits: Sequence[Commit], history: CommitSource) -> "Match":
        """The match after these commits. `history` must hold every commit before the last."""
        record = record_after(self.record, commits, history)
        return Match(
            record, self.installed, None if self.missing else self._state_after(commits, history), self.seed
        )

    def state_at(self, history: CommitSource, version: int, without: int | None = None) -> Any:
        """A private copy of the game's state at a version, less one action if it is named."""
        game = self.game
        state, commits = since_snapshot(history, version, frozenset([without] if without else []))
        return self._played(game.blank_state() if state is None else state, commits)

    def _state_after(self, commits: Sequence[Commit], history: CommitSource) -> Any:
        state, play = self.state, []
        # Only the last undo matters, since it finds its position in the log.
        for commit in reversed(commits):
            if commit.is_play:
                play.append(commit)
            elif rewind := commit.find(Rewound):
                state = self.state_at(history, rewind.to)
                break
            elif retraction := commit.find(Retracted):
                state = self.state_at(history, commit.first - 1, without=retraction.of)
                break
        if state is None or not play:
            return state
        return self._played(clone(state) if state is self.state else state, reversed(play))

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
