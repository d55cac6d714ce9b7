"""What a read model that follows the log must be, and what it is handed."""

from typing import NamedTuple, Protocol

from domain.match.commit import Commit
from domain.match.record import MatchRecord


class StoredCommit(NamedTuple):
    commit: Commit
    record: MatchRecord
    """As this commit left it."""
    is_latest: bool
    """False if the match's next commit follows at once. A model of the present can then skip this one."""


class Projection(Protocol):
    name: str
    """All its keys begin with `keys.PROJECTION(name)`."""

    def handle(self, stored: StoredCommit, generation: str) -> None:
        """Take in one commit, under that generation's keys. A match's commits come in order.

        It must be safe to repeat. If it raises an error, it is handed this commit and the later ones again.
        """
