"""A class's page: its teacher's controls, the view for a projector, and what a pupil sees between tables."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from werkzeug import Response

from api.auth import caller_id, check_still_signed_in, count_new_match, required_caller_id
from api.pages.forms import checked, field, form_command, number, shows_refusals
from api.services import commands, queries
from api.v1.groups import Marking, Start
from domain.contract.game import AnyGame
from domain.contract.refusal import InvalidRequest, Refusal
from domain.groups.record import GroupRecord
from domain.match.match import MissingGame
from domain.plugins.registry import find_game, game_name
from events.log.groups import no_such_group
from projections.views.group_view import group_view, once_changed, stamp_of, title_of
from projections.views.in_group import InGroup

routes = Blueprint("groups", __name__, url_prefix="/groups/<group_id>")


@routes.app_template_global()
def group_title(group: GroupRecord) -> str:
    usual = f"{game_name(group.game)}: {'a class' if group.is_class else 'a tournament'}"
    return title_of(queries().players, group) or usual


@routes.app_template_global()
def group_link(group: GroupRecord | InGroup) -> str:
    if group.is_class:
        return url_for("groups.page", group_id=group.id)
    return url_for("tournaments.page", tournament_id=group.id)


def game_of(group: GroupRecord) -> type[AnyGame] | MissingGame:
    try:
        return find_game(group.game)
    except Refusal as refusal:
        return MissingGame(group.game, game_name(group.game), str(refusal))


def live_page(template: str, read: Callable[[], dict[str, Any]], logs: list[str], **given: Any) -> str:
    """With `after`, the stamp of what the page shows, it answers as soon as that has changed."""
    shown = once_changed(queries().matches.subscriber, read, logs, request.args.get("after"))
    check_still_signed_in()
    return render_template(f"groups/{template}.html", stamp=stamp_of(shown), **shown, **given)


@routes.get("")
def page(group_id: str) -> str:
    group = queries().groups.get(group_id, is_class=True)
    return _teachers("teacher", group) if group.host == caller_id() else _pupils(group)


@routes.get("/projector")
def projector(group_id: str) -> str:
    group = queries().groups.hosted(group_id, caller_id())
    return _teachers("projector", group, letters=queries().groups.short_link(group))


def _teachers(template: str, group: GroupRecord, **given: Any) -> str:
    side, wanted = queries(), number(request.args, "round")

    def read() -> dict[str, Any]:
        view = group_view(side.matches, side.groups, side.groups.get(group.id), wanted)
        requests = [each for each in side.requests_to_return.of(group.id).values() if not each.is_granted]
        return {"view": view, "requests": requests}

    tables = [each.id for each in side.groups.now_at(group).values()]
    return live_page(template, read, [group.id, *tables], group=group, game=game_of(group), **given)


def _pupils(group: GroupRecord) -> str:
    groups, player = queries().groups, caller_id() or ""

    def read() -> dict[str, Any]:
        if not (now := groups.get(group.id)).has(player):
            raise no_such_group()
        placed = groups.seat_of(now, player)
        is_playing = placed and not queries().matches.loader.load(placed.match).record.result
        return {
            "placed": placed,
            "is_playing": bool(is_playing),
            "is_absent": player not in now.present,
            "has_ended": now.status == "finished",
            "code": groups.code(now, player),
        }

    has_code = group.has(player) and commands().pupils.in_care(group, player)
    return live_page("pupil", read, [group.id], group=group, has_code=has_code, invite=groups.invite(group))


@routes.post("")
@shows_refusals
def command(group_id: str) -> Response:
    group = queries().groups.hosted(group_id, required_caller_id())
    classes, pupils, given = commands().classes, commands().pupils, (form_command(), group_id)
    match field("do").split():
        case ["paused" | "chat" as what, on]:
            classes.switch(*given, what, on == "on")
        case ["start", *fill]:
            classes.start(*given, **checked(Start, fill=next(iter(fill), None)))
        case ["end"]:
            classes.end(*given)
        case ["round"]:
            count_new_match()
            classes.next_round(*given)
        case ["mark", attendance]:
            classes.mark(*given, field("pupil"), **checked(Marking, attendance=attendance))
        case ["move"]:
            classes.move(*given, field("pupil"), number(request.form, "table"))
        case ["code"]:
            pupils.replace_code(*given, field("pupil"))
        case ["grant" | "refuse" as answer]:
            pupils.answer(group.host, group_id, field("request"), answer == "grant")
        case ["delete"]:
            pupils.delete(*given)
            flash("The class is deleted.", "good")
            return redirect(url_for("home.mine"), 303)
        case _:
            raise InvalidRequest("The form does not say what to do.")
    return redirect(url_for(".page", group_id=group_id), 303)
