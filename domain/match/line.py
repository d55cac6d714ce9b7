"""The line of play that leads to a version.

The log keeps undone play, so the commits that still count are found by walking it backwards: a rewind
jumps to its target, and a retraction skips one commit. The cost is the distance, not the match's length.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Protocol

from domain.match.commit import Commit
from domain.match.engine_events import Retracted, Rewound
from domain.match.record import Span

SNAPSHOT_INTERVAL = 200
_MOST_EVENTS_TO_SCAN = 40


class CommitSource(Protocol):
    def backwards(self, version: int) -> Iterator[Commit]:
        """The commits that end at or before the version, latest first."""

    def saved_state(self, version: int) -> Any | None:
        """A private copy of the game's state at exactly this version, if one was kept."""


class CommitList:
    """A whole log in memory."""

    def __init__(self, commits: list[Commit]) -> None:
        self.commits = commits

    def backwards(self, version: int) -> Iterator[Commit]:
        count = bisect_right(self.commits, version, key=lambda commit: commit.version)
        return (self.commits[index] for index in reversed(range(count)))

    def saved_state(self, version: int) -> Any | None:
        return None


def needs_snapshot(commit: Commit) -> bool:
    """Whether one of its events has a seq that is a multiple of the interval."""
    return -commit.first % SNAPSHOT_INTERVAL < len(commit.events)


def commit_at(history: CommitSource, version: int) -> Commit | None:
    commit = next(history.backwards(version), None)
    return commit if commit and commit.version == version else None


class Visited(NamedTuple):
    commit: Commit
    retracted: frozenset[int]
    """The versions of actions, at or before this commit, that a later retraction took back."""

    @property
    def is_live(self) -> bool:
        return self.commit.is_play and self.commit.version not in self.retracted


def walk(history: CommitSource, version: int, retracted: frozenset[int] = frozenset()) -> Iterator[Visited]:
    commits = history.backwards(version)
    while commit := next(commits, None):
        if commit.version > version:
            continue
        yield Visited(commit, retracted)
        if retracted:
            retracted -= {commit.version}
        if commit.is_play:
            continue
        if retraction := commit.find(Retracted):
            retracted |= {retraction.of}
        elif rewind := commit.find(Rewound):
            version = rewind.to
            if commit.first - version > _MOST_EVENTS_TO_SCAN:
                commits = history.backwards(version)


def live_line(history: CommitSource, version: int) -> list[Commit]:
    """The play that is not undone at this version, earliest first."""
    return [step.commit for step in walk(history, version) if step.is_live][::-1]


def since_snapshot(
    history: CommitSource, version: int, retracted: frozenset[int]
) -> tuple[Any, list[Commit]]:
    """The nearest saved state on the line, or None, and the play that leads on from it."""
    commits: list[Commit] = []
    for step in walk(history, version, retracted):
        if needs_snapshot(step.commit) and not step.retracted:
            state = history.saved_state(step.commit.version)
            if state is not None:
                return state, commits[::-1]
        if step.is_live:
            commits.append(step.commit)
    return None, commits[::-1]


class Change(NamedTuple):
    """What going from one version to another does to the play, earliest first."""

    taken_back: list[Commit]
    restored: list[Commit]

    @property
    def commits(self) -> list[Commit]:
        return self.taken_back + self.restored


def change_between(history: CommitSource, start: int, end: int) -> Change:
    leaving, reaching = walk(history, start), walk(history, end)
    old, new = next(leaving), next(reaching)
    taken_back: list[Commit] = []
    restored: list[Commit] = []
    while (old.commit.version, old.retracted) != (new.commit.version, new.retracted):
        latest = max(old.commit.version, new.commit.version)
        on_old, on_new = old.commit.version == latest, new.commit.version == latest
        was_live, will_be_live = on_old and old.is_live, on_new and new.is_live
        if was_live and not will_be_live:
            taken_back.append(old.commit)
        if will_be_live and not was_live:
            restored.append(new.commit)
        old, new = next(leaving) if on_old else old, next(reaching) if on_new else new
    return Change(taken_back[::-1], restored[::-1])


def undone_after(undone: tuple[Span, ...], change: Change) -> tuple[Span, ...]:
    """The spans of seqs that are undone after the change, sorted and merged."""
    spans = merged([*undone, *((commit.first, commit.version) for commit in change.taken_back)])
    for low, high in merged((commit.first, commit.version) for commit in change.restored):
        sides = (((first, min(last, low - 1)), (max(first, high + 1), last)) for first, last in spans)
        spans = [(first, last) for both in sides for first, last in both if first <= last]
    return tuple(spans)


def merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for first, last in sorted(spans):
        if merged and merged[-1][1] + 1 == first:
            merged[-1] = (merged[-1][0], last)
        else:
            merged.append((first, last))
    return merged
