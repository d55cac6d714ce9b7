"""The match page's live stream. It carries what changed on the page, so the page fetches nothing."""

import time
from collections.abc import Hashable
from dataclasses import replace
from math import inf
from threading import Condition

from cachetools import TTLCache, cached
from flask import Blueprint, Response, current_app, g, render_template, request

from api.auth import caller_id
from api.pages.patches import NOTHING, Held, Lines
from api.pages.shared_screen import screen_for, uncovered_by_script
from api.pages.table_page import Beside, Wanted, table_variables
from api.services import queries, services
from api.streams.few_at_once import opening
from api.streams.response import event_stream
from api.streams.stream import STILL_HERE, Update
from domain.match import secrecy
from domain.memo import Memo
from projections.views.reading import Reading

routes = Blueprint("live", __name__, url_prefix="/matches/<match_id>")

_MOST_STEPS = 12
_MOST_EVENTS_STEPPED = 400
_COUNT_SECONDS, _QUIET_COUNT_SECONDS = 10, 60
_CHARACTERS_KEPT, _LINES_KEPT = 4_000_000, 2_000_000
_DRAWN_FROM = ("SCRIPT_NAME", "PATH_INFO", "HTTP_HOST", "SERVER_NAME", "SERVER_PORT", "wsgi.url_scheme")

_sent = Memo[tuple[str | None, str], Held](_LINES_KEPT)
"""By player too, or one could test guesses at a rival's page."""


@routes.get("/live")
def stream(match_id: str) -> Response:
    """The address says what the page shows. `Turnstream-Has` names the drawing that it already holds."""
    with opening():
        start, wanted = queries().matches.read(match_id, caller_id()), Wanted.asked(uncovered_by_script())
    held = _sent[start.player, request.headers.get("Turnstream-Has", "")] or NOTHING
    return event_stream(start, _Page(wanted, held), is_page=True)


class _Page:
    def __init__(self, wanted: Wanted, held: Held) -> None:
        self._wanted, self._held = wanted, held
        self._app, self._services = current_app._get_current_object(), services()  # type: ignore[attr-defined]
        self._environ = {name: request.environ[name] for name in _DRAWN_FROM if name in request.environ}
        self._last: Reading | None = None
        self._beside: Beside | None = None
        self._counted = self._active = -inf

    def messages(self, now: Reading, update: Update) -> list[bytes]:
        messages, self._active = [], time.monotonic()
        with self._app.request_context({"REQUEST_METHOD": "GET", **self._environ}):
            # The script adds the token, so that a drawing is the same for all who see the same.
            g.csrf_token, g.caller_id = "", now.player
            before, self._beside = self._beside, Beside.of(now, update.kept)
            is_same = self._last and (self._last.loaded.hash, before) == (now.loaded.hash, self._beside)
            for step in [] if is_same else _steps(self._last, now):
                self._wanted = _carried_on(self._wanted, self._last, step)
                drawn, self._last = _drawn(step, self._wanted, self._beside), step
                messages.append(drawn.message_after(self._held))
                key = now.player, drawn.held.digest
                self._held = _sent[key] or _sent.keep(key, drawn.held, len(drawn.lines))
        return [*messages, *filter(None, [self._count()])] or [STILL_HERE]

    def heartbeat(self) -> bytes:
        return self._count() or STILL_HERE

    def is_done(self, now: Reading) -> bool:
        return False

    def close(self) -> None:
        if (last := self._last) and last.player and last.record.is_at_table(last.player):
            self._services.commands.chat.mark_seen(last.player, last.record.id, last.record.version)

    def _count(self) -> bytes | None:
        """Lists are a moment behind a move, so the count is still read often just after one."""
        now, last = time.monotonic(), self._last
        pause = _QUIET_COUNT_SECONDS if now > self._active + _QUIET_COUNT_SECONDS else _COUNT_SECONDS
        if not (last and last.player and now > self._counted + pause):
            return None
        count = len({*self._services.queries.match_list.waiting_for(last.player)} - {last.record.id})
        self._counted = now
        return b'data: {"elsewhere":%d}\n\n' % count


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
