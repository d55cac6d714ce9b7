"""A tournament's page: sign-up, its rounds and its standings."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from api.auth import caller_id, count_new_match
from api.pages.forms import caller_or_new_guest, checked, field, form_command, number, shows_refusals
from api.pages.groups import game_of, live_page
from api.pages.new_match import CLOCK_PRESETS, settings_given
from api.services import commands, game_named, queries
from api.v1.groups import NewBot, NewTournament
from domain.contract.refusal import InvalidRequest
from domain.groups.record import GroupRecord
from domain.groups.rounds import starters
from projections.views.tournament_view import tournament_view

routes = Blueprint("tournaments", __name__)


@routes.app_template_filter()
def halves(points: float) -> str:
    return f"{round(points, 2):g}"


@routes.get("/games/<game_id>/tournament")
def form(game_id: str) -> str:
    game = game_named(game_id)
    packs = queries().offered_packs.of(game)
    return render_template("groups/new_tournament.html", game=game, clocks=CLOCK_PRESETS, packs=packs)


@routes.post("/games/<game_id>/tournament")
def create(game_id: str) -> Response:
    chosen = checked(
        NewTournament,
        title=field("title"),
        format=field("format"),
        table_size=number(request.form, "table_size"),
        rounds=number(request.form, "rounds"),
        **settings_given(game_named(game_id)),
    )
    with caller_or_new_guest():
        count_new_match()
        made = commands().tournaments.create(form_command(), **chosen)
    return redirect(url_for(".page", tournament_id=made.id), 303)


def _visible(tournament_id: str) -> GroupRecord:
    groups, invite = queries().groups, request.args.get("invite")
    return (
        groups.invited(tournament_id, invite, False)
        if invite
        else groups.tournament(tournament_id, caller_id())
    )


@routes.get("/tournaments/<tournament_id>")
def page(tournament_id: str) -> str:
    side, group, player = queries(), _visible(tournament_id), caller_id()

    def read() -> dict[str, Any]:
        now = _visible(tournament_id)
        has_right = player == now.host or now.has(player) or request.args.get("invite")
        has_place = not now.rounds or player in starters(now)
        is_out = player not in now.present and (now.has(player) or player not in now.roll)
        return {
            "view": tournament_view(side.groups, side.players, now, player),
            "may_join": bool(has_right and has_place and is_out and now.status != "finished"),
        }

    return live_page("tournament", read, [group.id], group=group, game=game_of(group))


@routes.post("/tournaments/<tournament_id>")
@shows_refusals
def command(tournament_id: str) -> Response:
    tournaments = commands().tournaments
    with caller_or_new_guest():
        given = form_command(), tournament_id
        match field("do"):
            case "join":
                tournaments.join(*given, request.args.get("invite"))
            case "withdraw":
                tournaments.withdraw(*given, field("entrant") or None)
            case "bot":
                tournaments.add_bot(*given, **checked(NewBot, bot=field("bot")))
            case "start":
                tournaments.start(*given)
            case "end":
                tournaments.end(*given)
            case _:
                raise InvalidRequest("The form does not say what to do.")
    return redirect(url_for(".page", tournament_id=tournament_id), 303)
