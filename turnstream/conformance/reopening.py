"""Opens a match that earlier code stored, with the code that is installed, and says what stops it."""

from collections.abc import Iterator
from typing import Literal

from domain.codec import clone
from domain.contract.event import Viewer
from domain.contract.questions import Finished, questions_of
from domain.match.commit import Commit
from domain.match.engine_events import EngineEvent
from domain.match.match import Match
from domain.match.outcome import was_played_out
from events.exports.format import ExportHeader, Unsound
from events.exports.verify.replay import Replay
from events.log.envelope import Entry, decode_commit
from events.log.event_types import Unreadable, event_types_of
from projections.analytics.match_history import MatchHistory

Cause = Literal["terms", "unreadable", "apply", "showing", "older_code", "outcome", "state"]


class Incompatible(Exception):
    def __init__(self, cause: Cause, how: str) -> None:
        super().__init__(how)
        self.cause = cause


def reopened(
    header: ExportHeader,
    seed: bytes,
    entries: Iterator[Entry],
    check_rules: bool = True,
    check_questions: bool = False,
) -> Iterator[Match]:
    """The match after each command. Those of today's rules version are decided again.

    Raises Incompatible or, if the log itself is damaged, Unsound.
    """
    replay = Replay(header, seed, next(entries), check_rules)
    match = replay.local.match
    if match.missing:
        raise Incompatible("terms", f"{match.missing.cause} {match.missing.detail}".strip())
    yield match
    event_types = event_types_of(match.game_type)
    for entry in entries:
        commit = decode_commit(entry, event_types)
        _check_readable(match, commit)
        try:
            replay.check(entry)
        except Unsound as error:
            _check_applies(match, commit)
            how = f"The outcome has changed, and `rules_version` has not. {error}"
            raise Incompatible("outcome", how) from error
        if replay.local.match.state is None:
            _check_applies(match, commit)
            raise Incompatible("apply", f"An `apply` raises after the undo at event {commit.first}.")
        yield (match := replay.local.match)
    _check_view(match)
    if check_questions:
        _check_questions(match, replay.local.commits)


def _check_readable(match: Match, commit: Commit) -> None:
    if commit.rules > match.rules_version:
        how = (
            f"Event {commit.first} has rules version {commit.rules}, and the game has {match.rules_version}."
        )
        raise Incompatible("older_code", how)
    for seq, event in enumerate(commit.events, commit.first):
        if isinstance(event, Unreadable):
            raise Incompatible("unreadable", f"Event {seq}, {event.stored_as}, cannot be read: {event.why}.")
        try:
            event.sentence(match.game.content)
        except Exception as error:
            how = f"The `sentence` of event {seq}, {type(event).__name__}, raises {error!r}."
            raise Incompatible("showing", how) from error


def _check_applies(before: Match, commit: Commit) -> None:
    """The engine only notes that an `apply` failed. This finds which one, and why."""
    state = clone(before.state)
    for seq, event in enumerate(commit.events, commit.first):
        try:
            if not isinstance(event, EngineEvent):
                event.apply(state)
        except Exception as error:
            how = f"The `apply` of event {seq}, {type(event).__name__}, raises {error!r}."
            raise Incompatible("apply", how) from error


def _check_view(match: Match) -> None:
    try:
        if match.record.has_board:
            match.game.view(match.state, Viewer(all_open=match.record.status == "finished"))
    except Exception as error:
        how = f"After event {match.record.version}, `view` raises {error!r}."
        raise Incompatible("showing", how) from error


def _check_questions(match: Match, commits: list[Commit]) -> None:
    if not (match.record.result and was_played_out(match.record)):
        return
    events = MatchHistory(commits, match.record).game_events()
    finished = Finished(match.game.content, match.state, match.record.result, events)
    for question in questions_of(type(match.game)):
        try:
            list(question.answers(finished))
        except Exception as error:
            raise Incompatible("showing", f"The question `{question.id}` raises {error!r}.") from error
