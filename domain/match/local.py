"""A whole match in memory, with its log: for making a match, and for verifying or testing one."""

from typing import Any

from domain.codec import clone
from domain.match.actors import entitled_player
from domain.match.commit import Commit, Decision
from domain.match.fold import with_clocks
from domain.match.line import CommitList, needs_snapshot
from domain.match.match import Match


class LocalMatch(CommitList):
    def __init__(self, blank: Match) -> None:
        super().__init__([])
        self.match = blank
        self._saved: dict[int, Any] = {}

    def append(self, decision: Decision, time: int, by: str | None = None) -> Commit:
        """With no `by`, the command counts as given by the player whose command it would be."""
        record = self.match.record
        by = decision.by if decision.inherited else by or entitled_player(record, decision, record.version)
        self.add(Commit.of(decision, record.version, time, by))
        self.commits[-1] = with_clocks(self.commits[-1], self.match.record)
        return self.commits[-1]

    def add(self, commit: Commit) -> None:
        self.match = self.match.after([commit], self)
        self.commits.append(commit)
        if needs_snapshot(commit) and self.match.state is not None:
            self._saved[commit.version] = self.match.state

    def saved_state(self, version: int) -> Any | None:
        return clone(self._saved[version]) if version in self._saved else None
