"""Holds what the servers now say against what the clients wrote down. Each check yields its problems."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks.faults.tables import Record, Table
from benchmarks.running import await_projections, until
from events.exports.format import Unsound, read_export
from events.exports.verify import verify
from events.log.listing import last_events
from turnstream.wiring import Parts
from workers.rebuild import rebuild

_OF_PEOPLE = ("SeatTaken", "ActionTaken", "Rewound", "Resigned")


def matches(tables: Sequence[Table]) -> Iterator[str]:
    for table in tables:
        host = table.people[0]
        for record in table.records:
            yield from match(record, host.export(record.match))
        listed = [each["id"] for each in _all_matches_of(table)]
        if sorted(listed) != sorted(record.match for record in table.records):
            yield f"The host made {len(table.records)} matches of {table.game}, and has {len(listed)}."


def match(record: Record, export: bytes) -> Iterator[str]:
    try:
        verified = verify(read_export(export))
    except Unsound as fault:
        yield f"Match {record.match} does not verify: {fault}"
        return
    for command in record.commands:
        if verified.seq_of(command.hash) != command.version:
            yield f"Match {record.match} has lost the command that was answered with {command.version}."
    events = [json.loads(line) for line in export.splitlines()[1:]]
    stored = [event for event in events if event["type"] in _OF_PEOPLE and event["data"]["seat"] < 2]
    stored = [event for event in stored if not (event["data"].get("bot") or event["data"].get("order"))]
    if len(stored) != len(record.commands):
        yield f"Match {record.match} holds {len(stored)} commands, but {len(record.commands)} were answered."
        return
    for event, command in zip(stored, record.commands, strict=True):
        if event["type"] != command.type or not command.data.items() <= event["data"].items():
            yield f"Match {record.match} holds another command at {event['seq']} than was sent."


def archive(parts: Parts) -> Iterator[str]:
    """Every match is over by now, so the checks that follow read them all from their files."""
    try:
        until("the archive", lambda: not any(last_events(parts.store)))
    except TimeoutError:
        yield f"These matches stay in Redis: {[each.match for each in last_events(parts.store)]}"


def projections(parts: Parts, tables: Sequence[Table]) -> Iterator[str]:
    await_projections(parts)
    before = _read_models(tables)
    rebuild(parts.store, parts.loader, parts.projections)
    await_projections(parts)
    after = _read_models(tables)
    yield from (f"A rebuild changed {name}." for name in before if before[name] != after[name])


def _read_models(tables: Sequence[Table]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for table in tables:
        host = table.people[0]
        paths = [f"/games/{table.game}/stats", f"/games/{table.game}/leaderboard"]
        paths += [f"/players/{person.request('GET', '/me')['id']}/stats" for person in table.people]
        found |= {path: host.request("GET", path) for path in paths}
        found[f"the list of {table.game} matches"] = _all_matches_of(table)
    found["the lobby"] = tables[0].people[0].request("GET", "/matches", status="finished")
    return found


def _all_matches_of(table: Table) -> list[Any]:
    found: list[Any] = []
    while page := table.people[0].request("GET", "/me/matches", offset=len(found))["matches"]:
        found += page
    return found
