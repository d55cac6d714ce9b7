"""A match's page, and its replay. With `part`, only what the live script swaps in."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from flask import Blueprint, Response, render_template, request

from api.auth import caller, caller_id
from api.event_stream import event_stream
from api.pages.board_model import board_model
from api.pages.forms import number
from api.pages.shared_screen import needs_cover, screen_for, uncover_link
from api.services import commands, queries
from domain.codec import to_json
from domain.match import secrecy, undo
from domain.match.invites import check_invite
from domain.match.line import commit_at
from domain.match.outcome import UNRATED, unrated_so_far
from domain.pieces.words import listed
from events.people.chat import Chat
from projections.render.wording import Wording
from projections.views.history import Move, latest_moves, neighbours
from projections.views.reading import Reading
from projections.views.table_offers import table_offers
from projections.views.undo_offers import consequences, may_undo, offers, rewind_offer

routes = Blueprint("match", __name__, url_prefix="/matches/<match_id>")

_MOVES_SHOWN = 50
_LINES_SHOWN = 100


@routes.app_template_filter()
def runs_of_undone(moves: Iterable[Move]) -> list[tuple[bool, list[Move]]]:
    return [(undone, list(run)) for undone, run in groupby(moves, lambda move: move.undone)]


@routes.app_template_filter()
def as_json(value: object) -> str:
    return to_json(value).decode()


@routes.app_template_filter()
def named(seats: Iterable[int], names: Sequence[str]) -> str:
    return listed(names[seat] for seat in seats)


@routes.get("")
def page(match_id: str) -> str:
    spectator = queries().matches.read(match_id, caller_id())
    screen = screen_for(spectator)
    reading = spectator.from_seat(screen.seat)
    finished = reading.record.status == "finished"
    return _render(
        "match/play.html",
        reading,
        model=board_model(reading, request.args),
        stamp=_stamp(reading, queries().chat),
        screen=screen,
        hand_over_to=screen.hand_over_to,
        uncover_link=uncover_link,
        asks_name="part" not in request.args and _is_unnamed_in_company(reading),
        rematch=queries().matches.rematch_of(match_id) if finished else None,
        **_personal(reading),
        offers=offers(reading),
        table=table_offers(reading),
        moves=latest_moves(reading, _MOVES_SHOWN),
        forks=queries().match_list.forks_for(reading.player, match_id) if reading.player and finished else [],
        last_decision=neighbours(reading, reading.record.version)[0] if finished else None,
    )


@routes.get("/bell")
def changes(match_id: str) -> Response:
    """Tells the page's script when to draw again. It says only that the match has changed."""
    # The stream outlasts the request, so it cannot call `queries()` itself.
    chat = queries().chat
    return event_stream(
        queries().matches.read(match_id, caller_id()),
        lambda readings: (b"data: %s\n\n" % _stamp(reading, chat).encode() for reading in readings),
    )


@routes.get("/join")
def invitation(match_id: str) -> str:
    loaded = queries().matches.loader.load(match_id)
    record, kept = loaded.record, loaded.record.seats_held_for(caller_id())
    offered = None if kept else check_invite(loaded.match, caller_id(), request.args.get("invite"))
    has_seat = offered is not None or any(seat.is_open for seat in record.seats)
    return render_template(
        "join.html",
        game=loaded.match.installed,
        record=record,
        names=Wording.of(loaded, queries().players).plain_names,
        offered=offered,
        unrated=UNRATED.get(unrated_so_far(record) or ""),
        has_room=has_seat and record.status != "finished",
        seated=bool(record.seats_of(caller_id())),
    )


@routes.get("/replay")
def replay(match_id: str) -> str:
    now = reading_from_own_seat(match_id)
    finished, wanted = now.record.status == "finished", number(request.args, "at")
    at = wanted or neighbours(now, 0)[1] or now.record.version
    all_open = finished and "open" in request.args
    then = now.with_hindsight(at) if all_open else now.at(at)
    # A shared screen watches as a spectator, but may still go back.
    asker = now.from_seat(_first_still_playing(now)) if needs_cover(now) else now
    version, seat = then.record.version, asker.viewer.seat
    commit = commit_at(now.loaded.history, version)
    is_decision = bool(commit and undo.is_decision(commit))
    offer = rewind_offer(now, seat, version) if seat is not None and is_decision and may_undo(asker) else None
    return _render(
        "match/replay.html",
        now,
        model=board_model(then, request.args, playable=False),
        at=version,
        neighbours=neighbours(now, version),
        undone=now.record.is_undone(version),
        all_open=all_open,
        offer=offer,
        told=consequences(now, version) if offer else None,
        forkable=is_decision and not now.loaded.match.missing and not secrecy.holds_secrets(now.loaded.match),
        moves=latest_moves(now.seen_as(then), _MOVES_SHOWN, version),
    )


def reading_from_own_seat(match_id: str) -> Reading:
    """From the seat that is named, or the caller's only one. A shared screen watches as a spectator."""
    reading = queries().matches.read(match_id, caller_id(), number(request.args, "seat"))
    own = reading.own_seats
    if needs_cover(reading):
        return reading.from_seat(None)
    return reading.from_seat(own[0]) if own and reading.viewer.seat is None else reading


def _first_still_playing(reading: Reading) -> int | None:
    return next((seat for seat in reading.own_seats if reading.record.seats[seat].human), None)


def _is_unnamed_in_company(reading: Reading) -> bool:
    """Whether the caller has given no name, at a table that others have joined or can join."""
    record, player = reading.record, caller()
    if not (player and player.is_unnamed and record.is_at_table(player.id)):
        return False
    others = any(seat.is_open or seat.player not in (None, player.id) for seat in record.seats)
    return others or bool(record.offered) or record.terms.visibility == "public"


def _stamp(reading: Reading, chat: Chat) -> str:
    """Changes whenever the page would."""
    record = reading.record
    has_rematch = record.status == "finished" and reading.reader.rematch_of(record.id)
    return f"{reading.loaded.hash}-{chat.lines_said(record.id)}{'-again' if has_rematch else ''}"


def _personal(reading: Reading) -> dict[str, object]:
    """Chat, notes and what is new, for someone at the table."""
    record, player, chat = reading.record, reading.player, queries().chat
    if not player or player not in record.people():
        return {}
    if not record.is_at_table(player):
        return {"notes": chat.notes(player, record.id)}
    said, seen = chat.lines_said(record.id), commands().chat.try_mark_seen(player, record.id, record.version)
    return {
        "at_table": True,
        "said": said,
        "chat": chat.lines(record, player, max(0, said - _LINES_SHOWN), _LINES_SHOWN),
        "notes": chat.notes(player, record.id),
        # The script sends back the range that the page first marked as new, until the player moves.
        "missed": _missed(seen, record.version)
        if "part" not in request.args
        else _span(request.args.get("missed", "")),
    }


def _missed(seen: int, version: int) -> tuple[int, int] | None:
    return (seen, version) if 0 < seen < version else None


def _span(text: str) -> tuple[int, int] | None:
    found = re.fullmatch(r"([0-9]{1,15})-([0-9]{1,15})", text)
    return _missed(int(found[1]), int(found[2])) if found else None


def _render(part: str, reading: Reading, **context: object) -> str:
    return render_template(
        part if "part" in request.args else "match/page.html",
        part=part,
        reading=reading,
        record=reading.record,
        game=reading.loaded.match.installed,
        names=reading.wording.names,
        seat=reading.viewer.seat,
        **context,
    )
