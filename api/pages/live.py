"""The match page's live stream. It carries what changed on the page, so the page fetches nothing."""

import time
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf
from threading import Condition, Lock

from cachetools import TTLCache, cached
from flask import Blueprint, Response, g, render_template, request, stream_with_context

from api.auth import caller_id
from api.event_stream import event_stream, opening
from api.pages.patches import NOTHING, Lines, gzipped, patch_message
from api.pages.shared_screen import screen_for, uncovered_by_script
from api.pages.table_page import Beside, Wanted, table_variables
from api.services import commands, queries
from domain.contract.refusal import Refusal
from domain.match import secrecy
from events.store.connection import REDIS_ERRORS
from projections.views.reading import Reading

routes = Blueprint("live", __name__, url_prefix="/matches/<match_id>")

_MOST_STEPS = 12
_MOST_EVENTS_STEPPED = 400
_COUNT_SECONDS, _QUIET_COUNT_SECONDS = 10, 60
_CHARACTERS_KEPT = 16_000_000

_sent: TTLCache[tuple[str | None, str], Lines] = TTLCache(_CHARACTERS_KEPT, 600, getsizeof=lambda it: it.size)
"""By player too, or one could test guesses at a rival's page."""
_sent_lock = Lock()


@routes.get("/live")
def stream(match_id: str) -> Response:
    """The address says what the page shows. `Turnstream-Has` names the drawing that it already holds."""
    with opening():
        start, wanted = queries().matches.read(match_id, caller_id()), Wanted.asked(uncovered_by_script())
    with _sent_lock:
        held = _sent.get((start.player, request.headers.get("Turnstream-Has", "")), NOTHING)
    # The script adds the token, so that a drawing is the same for all who see the same.
    g.csrf_token = ""
    response = event_stream(start, lambda readings: _messages(readings, wanted, held), is_personal=True)
    body = response.iter_encoded()
    if request.accept_encodings["gzip"]:
        body, response.content_encoding = gzipped(body), "gzip"
    response.response = stream_with_context(body)
    return response


def _messages(readings: Iterator[Reading], wanted: Wanted, held: Lines) -> Iterator[bytes]:
    last: Reading | None = None
    beside: Beside | None = None
    read, counted, active = None, -inf, -inf
    try:
        for now in readings:
            is_quiet, read = now is read, now
            before, beside = beside, beside if beside and is_quiet else Beside.of(now)
            is_same = last and (last.loaded.hash, before) == (now.loaded.hash, beside)
            for step in [] if is_same else _steps(last, now):
                wanted = _carried_on(wanted, last, step)
                drawn, last = _drawn(step, wanted, beside), step
                with _sent_lock:
                    _sent[now.player, drawn.digest] = drawn
                yield patch_message(held, drawn)
                held = drawn
            # Lists are a moment behind a move, so the count is still read often just after one.
            active = active if is_quiet else time.monotonic()
            pause = (
                _QUIET_COUNT_SECONDS if time.monotonic() > active + _QUIET_COUNT_SECONDS else _COUNT_SECONDS
            )
            if now.player and time.monotonic() > counted + pause:
                count = queries().match_list.waiting_elsewhere(now.player, now.record.id)
                counted = time.monotonic()
                yield b'data: {"elsewhere":%d}\n\n' % count
            elif is_same:
                yield b": still here\n\n"
    finally:
        if last and last.player and last.record.is_at_table(last.player):
            with suppress(*REDIS_ERRORS, Refusal):
                commands().chat.mark_seen(last.player, last.record.id, last.record.version)


def _steps(last: Reading | None, now: Reading) -> list[Reading]:
    """Bots move faster than a stream wakes. The positions between are sent too, to be played out."""
    if last is None or now.record.version - last.record.version > _MOST_EVENTS_STEPPED:
        return [now]
    between = list(now.reader.loader.between(last.loaded, now.loaded))
    kept = between[:: -(-len(between) // _MOST_STEPS) or 1]
    steps = [replace(now, loaded=each, viewer=secrecy.looking_back(now.viewer, each.match)) for each in kept]
    return [*steps, now]


def _carried_on(wanted: Wanted, last: Reading | None, now: Reading) -> Wanted:
    """As the page's own address changes: it follows the seat, and the player's move ends their picks."""
    screen = screen_for(now, wanted.seat, wanted.uncovered)
    if wanted.uncovered and not screen.is_uncovered:
        wanted = replace(wanted, uncovered=None, picks=())
    if last and now.player and (wanted.picks or wanted.at):
        commits = (commit for _, commit in now.loaded.since(last.record.version + 1))
        if any(commit.by == now.player for commit in commits):
            wanted = replace(wanted, picks=(), at=None)
    return replace(wanted, seat=screen.seat)


def _same_for(unseated: Reading, wanted: Wanted, beside: Beside) -> Hashable:
    record, player = unseated.record, unseated.player
    who = player if player in record.people() else None
    return record.id, unseated.loaded.hash, who, wanted, beside, request.url_root


@cached(TTLCache(_CHARACTERS_KEPT, 5, getsizeof=lambda it: it.size), key=_same_for, condition=Condition())
def _drawn(unseated: Reading, wanted: Wanted, beside: Beside) -> Lines:
    return Lines(
        render_template("match/play.html", is_live=True, **table_variables(unseated, wanted, beside))
    )
