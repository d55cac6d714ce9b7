"""A group's tables at a glance, as a spectator sees each."""

from msgspec import Struct

from domain.match.ledger import Status
from events import clock
from events.engine import Engine
from events.groups import Group
from projections.history import latest_moves
from projections.reading import Reading


class TableView(Struct, frozen=True):
    match: str
    status: Status
    paused: bool
    names: list[str | None]
    waiting: list[int]
    winners: list[int]
    updated: str
    latest: str


class GroupView(Struct, frozen=True):
    id: str
    game: str
    invite: str
    tables: list[TableView]


def group_view(engine: Engine, group: Group) -> GroupView:
    tables = [_table(Reading.of(engine, match_id, group.host)) for match_id in group.matches]
    return GroupView(group.id, group.game, engine.groups.invite(group), tables)


def _table(reading: Reading) -> TableView:
    ledger = reading.ledger
    return TableView(
        match=ledger.id,
        status=ledger.status,
        paused=ledger.paused,
        names=list(reading.wording.plain_names),
        waiting=list(ledger.asked),
        winners=list(ledger.result.winners) if ledger.result else [],
        updated=clock.iso(ledger.updated),
        latest=next((move.story[-1].text for move in latest_moves(reading, 4) if move.story), ""),
    )
