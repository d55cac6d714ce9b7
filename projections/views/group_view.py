"""A group's tables at a glance, as a spectator sees each."""

import hashlib

from msgspec import Struct

from domain.codec import to_json
from domain.match.record import Status
from events.people.groups import Group, Groups
from events.store import clock
from projections.views.history import latest_moves
from projections.views.reading import HEARTBEAT_SECONDS, MatchReader, Reading


class TableView(Struct, frozen=True):
    number: int
    """From 1. A rematch has the number of the table that it came from."""
    match: str
    status: Status
    paused: bool
    names: list[str | None]
    kept_for: list[str | None]
    """By seat, or empty if none is kept."""
    waiting: list[int]
    winners: list[int]
    updated: str
    latest: str


class GroupView(Struct, frozen=True):
    id: str
    game: str
    invite: str
    tables: list[TableView]


def group_view(reader: MatchReader, groups: Groups, group: Group) -> GroupView:
    tables = [
        _table(number, reader.read(match_id, group.host))
        for number, first in enumerate(group.matches, 1)
        for match_id in groups.played_at(first)
    ]
    return GroupView(group.id, group.game, groups.invite(group), tables)


def stamp_of(view: GroupView) -> str:
    return hashlib.sha256(to_json(view)).hexdigest()[:16]


def group_view_after(reader: MatchReader, groups: Groups, group: Group, stamp: str | None) -> GroupView:
    """If the view has this stamp, it waits until a table changes, or for a heartbeat."""
    view = group_view(reader, groups, group)
    if stamp_of(view) != stamp:
        return view
    with reader.subscriber.watch(*(table.match for table in view.tables)) as subscription:
        # Read again, or a move just before subscribing would be missed.
        if (again := group_view(reader, groups, group)) != view:
            return again
        subscription.wait(HEARTBEAT_SECONDS)
    return group_view(reader, groups, group)


def _table(number: int, reading: Reading) -> TableView:
    record = reading.record
    return TableView(
        number=number,
        match=record.id,
        status=record.status,
        paused=record.paused,
        names=list(reading.wording.plain_names),
        kept_for=[reading.wording.people.get(each or "") for each in record.terms.held],
        waiting=list(record.asked),
        winners=list(record.result.winners) if record.result else [],
        updated=clock.iso(record.last_active),
        latest=next((move.effects[-1].text for move in latest_moves(reading, 4) if move.effects), ""),
    )
