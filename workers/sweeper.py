"""Queues whatever is due, so that a lost job or a killed worker leaves no match or notice waiting."""

from events.log.due import DUE_KINDS, Due, DueKind
from events.people.outbox import Outbox
from events.store import clock
from workers.queues import DELIVERY_LEASE_SECONDS, Queues

SWEEP_SECONDS = 1.0


def sweep(due: Due, outbox: Outbox, queues: Queues) -> list[DueKind]:
    overdue = [kind for kind in DUE_KINDS if due.matches(kind, clock.now(), most_a_partition=1)]
    for kind in overdue:
        queues.request_job(kind)
    for message in outbox.claim_due(DELIVERY_LEASE_SECONDS * 1000):
        queues.post(message)
    return overdue
