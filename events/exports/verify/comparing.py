"""Allowances for comparing stored events with those that today's code gives."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from domain.codec import to_data
from domain.contract.event import AnyEvent
from domain.match import engine_events as engine
from domain.match.server_events import MatchStalled


def is_older_form(stored: bytes, wanted: AnyEvent) -> bool:
    """Whether the event was upcast, or differs only by fields that were added after it was stored."""
    body = msgspec.json.decode(stored)
    if isinstance(wanted, engine.ActionTaken):
        kept = {
            name: value for name, value in wanted.action.items() if name in body["data"].get("action", ())
        }
        return bool(body["data"] == to_data(replace(wanted, action=kept)))
    if isinstance(wanted, engine.EngineEvent):
        return False
    return body["v"] < wanted.schema_version or _agrees(body["data"], wanted)


def _agrees(stored: Any, wanted: object) -> bool:
    """Whether each field that was stored, at any depth, has the wanted value."""
    if isinstance(wanted, Struct) and isinstance(stored, dict) and not wanted.__struct_config__.omit_defaults:
        fields = to_data(wanted) | dict(zip(wanted.__struct_encode_fields__, astuple(wanted), strict=True))
        return all(name in fields and _agrees(value, fields[name]) for name, value in stored.items())
    if isinstance(wanted, list | tuple) and isinstance(stored, list) and len(stored) == len(wanted):
        return all(map(_agrees, stored, wanted))
    return bool(stored == to_data(wanted))


def of_the_engine(events: Sequence[AnyEvent]) -> list[AnyEvent]:
    return [event for event in events if isinstance(event, engine.EngineEvent)]


def without_stall(events: Sequence[AnyEvent]) -> Sequence[AnyEvent]:
    return events[:-1] if events and isinstance(events[-1], MatchStalled) else events


def without_scores(events: Sequence[AnyEvent]) -> tuple[AnyEvent, ...]:
    """Only the game's rules can say whether the scores are right."""
    return tuple(
        replace(event, result=replace(event.result, scores=()))
        if isinstance(event, engine.MatchFinished)
        else event
        for event in events
    )
