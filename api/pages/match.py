"""A match's page, and the page that invites to it."""

from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter

from flask import Blueprint, Response, get_template_attribute, render_template, request
from markupsafe import Markup

from api.auth import caller, caller_id
from api.pages.board_model import board_model
from api.pages.shared_screen import uncovered_by_link
from api.pages.table_page import Beside, Wanted, table_variables
from api.services import commands, queries, services
from api.static_files import art_of
from domain.codec import to_json
from domain.match.invites import check_invite
from domain.match.outcome import UNRATED, unrated_so_far
from domain.memo import Memo
from domain.pieces.words import listed
from projections.render.frame import number_field
from projections.render.wording import Wording
from projections.views.history import Move
from projections.views.reading import Reading

routes = Blueprint("match", __name__, url_prefix="/matches/<match_id>")

routes.add_app_template_global(number_field)

_pieces = Memo[Hashable, Markup](10_000)


@routes.app_template_filter()
def runs_of_undone(moves: Iterable[Move]) -> list[tuple[bool, list[Move]]]:
    return [(undone, list(run)) for undone, run in groupby(moves, attrgetter("undone"))]


@routes.app_template_filter()
def runs_of_inherited(moves: Iterable[Move]) -> list[tuple[bool, list[Move]]]:
    return [
        (inherited, list(run)) for inherited, run in groupby(moves, lambda move: move.events[0].inherited)
    ]


@routes.app_template_global()
def piece(*name_and_arguments: Hashable) -> Markup:
    """A macro of match/pieces.html."""
    return _pieces[name_and_arguments] or _pieces.keep(name_and_arguments, _drawn(*name_and_arguments))


@routes.app_template_global()
def move_items(moves: Iterable[Move], replay_at: str) -> Markup:
    """Each is kept with its move, and so for no longer."""
    items = []
    for move in moves:
        if (item := move.derived.get(replay_at)) is None:
            item = move.derived[replay_at] = _drawn("move_item", move, replay_at)
        items.append(item)
    return Markup("".join(items))


def _drawn(name: Hashable, *arguments: object) -> Markup:
    return Markup(get_template_attribute("match/pieces.html", str(name))(*arguments))


@routes.app_template_filter()
def as_json(value: object) -> str:
    return to_json(value).decode()


@routes.app_template_filter()
def named(seats: Iterable[int], names: Sequence[str]) -> str:
    return listed(names[seat] for seat in seats)


@routes.get("")
def page(match_id: str) -> Response:
    reading = queries().matches.read(match_id, caller_id())
    record, player = reading.record, reading.player
    wanted = Wanted.asked(uncovered_by_link(record.version))
    follower = player if record.is_at_table(player) else None
    seen = queries().chat.last_seen(follower, record.id) if follower else 0
    # A page that is open, or has only just been closed, has shown those moves.
    has_missed = 0 < seen < record.version and not (
        player and services().presence.is_watching(player, record.id)
    )
    page = render_template(
        "match/page.html",
        part="match/play.html",
        script="match/play.js",
        asks_name=_is_unnamed_in_company(reading),
        missed=(seen, record.version) if has_missed else None,
        **table_variables(reading, wanted, Beside.of(reading)),
    )
    response = Response(page)
    if follower and seen < record.version:
        # The page need not wait for a write to be synced.
        response.call_on_close(partial(commands().chat.try_mark_seen, follower, record.id, record.version))
    return response


@routes.get("/art/<path:name>")
def art(match_id: str, name: str) -> Response:
    reading = queries().matches.read(match_id, caller_id())
    return art_of(board_model(reading, playable=False).drawing, name, by="private")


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


def _is_unnamed_in_company(reading: Reading) -> bool:
    """Whether the caller has given no name, at a table that others have joined or can join."""
    record, player = reading.record, caller()
    if not (player and player.is_unnamed and record.is_at_table(player.id)):
        return False
    others = any(seat.is_open or seat.player not in (None, player.id) for seat in record.seats)
    return others or bool(record.offered) or record.terms.visibility == "public"
