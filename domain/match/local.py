"""A whole match in memory, with its log: for making a match, and for verifying or testing one."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from domain.codec import clone
from domain.match.commit import Commit, Decision
from domain.match.line import needs_snapshot
from domain.match.match import Match


class LocalMatch:
    def __init__(self, blank: Match) -> None:
        self.match = blank
        self.commits: list[Commit] = []
        self._saved: dict[int, Any] = {}

    def append(self, decision: Decision, time: int) -> Commit:
        commit = Commit.of(decision, self.match.record.version, time)
        self.match = self.match.after([commit], self)
        self.commits.append(commit)
        if needs_snapshot(commit) and self.match.state is not None:
            self._saved[commit.version] = self.match.state
        return commit

    def backwards(self, version: int) -> Iterator[Commit]:
        count = bisect_right(self.commits, version, key=lambda commit: commit.version)
        return (self.commits[index] for index in reversed(range(count)))

    def saved_state(self, version: int) -> Any | None:
        return clone(self._saved[version]) if version in self._saved else None
