"""A group's tables at a glance, as a spectator sees each."""

from msgspec import Struct

from domain.match.record import Status
from events.people.groups import Group, Groups
from events.store import clock
from projections.views.history import latest_moves
from projections.views.reading import MatchReader, Reading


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
