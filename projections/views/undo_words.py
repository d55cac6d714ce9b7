"""The sentences of undo. Whether an event undoes or redoes, and how much, is read from the log around it."""

from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from domain.match.commit import Commit
from domain.match.engine_events import ChanceResolved, ProposalClosed, RewindProposed, RewindVoted, Rewound
from domain.match.line import Change, change_between
from domain.pieces.words import counted, listed, who
from events.log.loader import Loaded

UNDO_EVENTS = (RewindProposed, Rewound, ProposalClosed)
_EXTENTS_KEPT = 10_000


class Extent(NamedTuple):
    undone: int
    redone: int
    has_chance: bool
    """Whether a roll or a draw is taken back."""

    @classmethod
    def of(cls, change: Change) -> "Extent":
        undone, redone = (sum(each.action is not None for each in commits) for commits in change)
        return cls(undone, redone, any(each.find(ChanceResolved) for each in change.taken_back))

    def phrase(self, ending: str = "") -> str:
        """'undo 2 moves', or 'undoes 2 moves' with the ending 'es'."""
        verbs = [("undo", self.undone), ("redo", self.redone)]
        parts = [f"{verb}{ending} {counted(moves, 'move')}" for verb, moves in verbs if moves]
        return listed(parts) or f"go{ending} to an earlier position"


def undo_sentence(loaded: Loaded, commit: Commit, event: RewindProposed | Rewound | ProposalClosed) -> str:
    if isinstance(event, ProposalClosed):
        vote = commit.find(RewindVoted)
        if vote and event.why in ("declined", "withdrawn"):
            answer = "declines the" if event.why == "declined" else "withdraws their"
            return f"{who(vote.seat)} {answer} request."
        return event.sentence(None)
    extent = _extent(loaded, commit, event.to)
    if isinstance(event, RewindProposed):
        return f"{who(event.seat)} asks to {extent.phrase()}."
    consent = f", agreed by {listed(map(who, event.agreed))}" if event.agreed else ""
    afresh = " Dice and draws from there are made afresh." if extent.has_chance else ""
    return f"{who(event.seat)} {extent.phrase('es')}{consent}.{afresh}"


# The time tells a commit from one that had its number before a restore.
@cached(
    LRUCache(_EXTENTS_KEPT),
    key=lambda loaded, commit, to: (loaded.record.id, commit.first, commit.time, to),
    lock=Lock(),
)
def _extent(loaded: Loaded, commit: Commit, to: int) -> Extent:
    return Extent.of(change_between(loaded.history, commit.first - 1, to))
