"""Others can be invited to a fork, so that of a private match has nothing of a player who is not in it."""

import re
from collections.abc import Container

import msgspec
from msgspec.structs import replace

from domain.codec import from_data, to_json
from domain.contract.event import AnyEvent
from domain.match.commit import Decision

PRIVATE_TEXT = "{text:private/"
"""How a mark begins once its author is taken out of it. It leads to no text."""

_AUTHOR = re.compile(r"\{text:([\w-]+)/")


def naming_only(players: Container[str | None], decision: Decision) -> Decision:
    events = tuple(_with_texts_of(players, event) for event in decision.events)
    return replace(decision, events=events, by=decision.by if decision.by in players else None)


def _with_texts_of(players: Container[str | None], event: AnyEvent) -> AnyEvent:
    before = to_json(event).decode()
    after = _AUTHOR.sub(lambda mark: mark[0] if mark[1] in players else PRIVATE_TEXT, before)
    return event if after == before else from_data(msgspec.json.decode(after), type(event))
