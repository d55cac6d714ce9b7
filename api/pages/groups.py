"""The pages of a group of tables: its host's overview, and the one link that everyone joins by."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from api.auth import caller_id, check_still_signed_in
from api.pages.forms import caller_or_new_guest, checked, entropy
from api.services import commands, queries
from api.v1 import schemas
from domain.contract.game import AnyGame
from domain.match.match import MissingGame
from domain.match.outcome import UNRATED, unrated_so_far
from events.people.groups import Group
from projections.views.group_view import group_view_after, stamp_of

routes = Blueprint("groups", __name__, url_prefix="/groups/<group_id>")


@routes.get("")
def page(group_id: str) -> str:
    """With `after`, the stamp of what the page shows, it answers as soon as that has changed."""
    group = queries().groups.hosted(group_id, caller_id())
    view = group_view_after(queries().matches, queries().groups, group, request.args.get("after"))
    check_still_signed_in()
    return render_template("group.html", group=view, stamp=stamp_of(view), game=_game_of(group))


@routes.get("/join")
def invitation(group_id: str) -> str:
    group = queries().groups.invited(group_id, request.args.get("invite"))
    # Whoever has a seat is not taken straight to it: another pupil may have the computer by now.
    placed = queries().groups.seat_of(group, caller_id())
    table = queries().matches.loader.load(placed.match) if placed else queries().groups.any_table(group)
    record = table.record
    unrated = UNRATED.get(unrated_so_far(record) or "")
    return render_template(
        "join.html",
        game=_game_of(group),
        record=record,
        unrated=unrated,
        names=[],
        has_room=True,
        seated=bool(placed),
    )


@routes.post("/join")
def join(group_id: str) -> Response:
    body = checked(schemas.Joining, invite=request.form.get("invite"), entropy=entropy())
    with caller_or_new_guest() as player:
        placed = commands().groups.join(player.id, group_id, **body)
    return redirect(url_for("match.page", match_id=placed.match), 303)


def _game_of(group: Group) -> AnyGame | MissingGame:
    return queries().groups.any_table(group).match.installed
