"""Queues again whatever is overdue, so that a lost job or a killed worker strands no match."""

from events import clock
from events.due import DUE_KINDS, Due, DueKind
from workers.queues import Queues

SWEEP_SECONDS = 1.0


def sweep(due: Due, queues: Queues) -> list[DueKind]:
    overdue = [kind for kind in DUE_KINDS if due.matches(kind, clock.now(), most_a_partition=1)]
    for kind in overdue:
        queues.nudge(kind)
    return overdue
