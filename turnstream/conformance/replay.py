"""Checks that the events are the whole truth: stored, read back and replayed, they give the same state."""

from typing import Any

from domain.codec import clone, to_data
from domain.contract.game import AnyGame, Result
from domain.match.commit import Commit
from domain.match.engine_events import ChanceResolved
from domain.match.play import read_action
from domain.packs.content import inexact_places
from domain.table import Table
from events.log.chain import GENESIS
from events.log.envelope import decode_commit, encode_commits
from events.log.event_types import Unreadable, event_types_of
from turnstream.conformance.broken import Broken, require, require_same
from turnstream.simulation.recording import Recording


def check_set_up(recording: Recording) -> None:
    game = recording.match.game
    blank = Table(game, game.blank_state())
    live = blank.copy()
    live.apply(game.set_up(live.state))
    _check_outcome(blank, live, recording.commits[-1])


def check_step(before: Table[Any], commit: Commit) -> None:
    live, cause = before.copy(), commit.events[0]
    if commit.action:
        live.act(commit.action.seat, read_action(live.game, commit.action.action))
    elif isinstance(cause, ChanceResolved):
        live.resolve(cause.asked, cause.outcome)
    _check_outcome(before, live, commit)


def check_whole(recording: Recording) -> None:
    match, game = recording.match, recording.match.game
    replayed = Table(game, game.blank_state())
    for commit in recording.commits:
        replayed.apply(_read_back(game, commit).game_events)
    require_same(replayed.state, match.state, "replay", "A replay of the whole log is not the live state.")
    from_snapshot = match.state_at(recording, match.record.version)
    require_same(from_snapshot, match.state, "snapshots", "A snapshot and the tail are not the live state.")
    result = replayed.waiting
    require(
        isinstance(result, Result) and result.reason in game.endings,
        "result",
        f"{result} is no known ending.",
    )
    scores = match.record.result.scores if match.record.result else ()
    require(len(scores) == game.players, "result", "The result needs a score for each seat.")


def check_invariants(table: Table[Any], check: str, when: str) -> None:
    for fault in table.game.faults(table.state):
        raise Broken(check, f"{when}: {fault}")


def _check_outcome(before: Table[Any], live: Table[Any], commit: Commit) -> None:
    require_same(live.events, commit.game_events, "chance", "The same step gave other events a second time.")
    replayed = before.copy()
    replayed.apply(_read_back(live.game, commit).game_events)
    require_same(
        replayed.state, live.state, "replay", "The stored events do not give the state that the rules left."
    )
    require_same(clone(live.state), live.state, "snapshots", "The state does not survive being saved.")
    check_invariants(live, "invariants", f"After version {commit.version}")


def _read_back(game: AnyGame, commit: Commit) -> Commit:
    for event in commit.events:
        for place in inexact_places(to_data(event)):
            raise Broken("encoding", f"{type(event).__name__} holds a float or a huge number at {place}.")
    kind: type[AnyGame] = type(game)
    stored = decode_commit(encode_commits([commit], b"", GENESIS)[0], event_types_of(kind))
    for event in stored.events:
        if isinstance(event, Unreadable):
            raise Broken(
                "encoding", f"{event.stored_as} cannot be read back: {event.why}. Is it in `event_types`?"
            )
    require_same(
        stored.events, commit.events, "encoding", "An event changes when it is stored and read back."
    )
    return stored
