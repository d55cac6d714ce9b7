"""A class's one link: joining by it, and coming back through it on a browser that has forgotten you."""

import secrets
from typing import Any

from flask import Blueprint, redirect, render_template, request, session, url_for
from werkzeug import Response

from api.auth import address, caller_id
from api.pages.forms import caller_or_new_guest, checked, entropy, field, shows_refusals
from api.pages.groups import game_of, live_page
from api.pages.sign_in import enter_with
from api.services import commands, queries, services
from api.v1 import schemas
from api.v1.groups import Returning, return_by_code
from domain.contract.refusal import Refusal
from domain.groups.record import GroupRecord
from domain.match.outcome import UNRATED, unrated_so_far
from domain.match.record import MatchRecord
from events.people.players import Player
from events.people.requests_to_return import request_id
from events.people.typed_text import reads_as

routes = Blueprint("class_door", __name__)

_SECRET = "returning"


class _NameTaken(Refusal):
    """Its text is the id of the pupil who has that name."""


def _invited(group_id: str) -> GroupRecord:
    return queries().groups.invited(group_id, request.values.get("invite"), is_class=True)


@routes.get("/c/<letters>")
def short_link(letters: str) -> Response:
    services().limiter.count("sign-ins", address())
    group = queries().groups.by_short_link(letters)
    return redirect(url_for(".invitation", group_id=group.id, invite=queries().groups.invite(group)))


@routes.get("/groups/<group_id>/join")
def invitation(group_id: str) -> Response | str:
    group = _invited(group_id)
    if group.host == caller_id():
        return redirect(url_for("groups.page", group_id=group_id))
    # Whoever has a seat is not taken straight to it: another pupil may have the computer by now.
    placed = queries().groups.seat_of(group, caller_id())
    blank = MatchRecord.blank("", group.terms, group.created)
    return render_template(
        "join.html",
        game=game_of(group),
        group=group,
        record=queries().matches.loader.load(placed.match).record if placed else blank,
        unrated=UNRATED.get(unrated_so_far(blank) or ""),
        names=[],
        has_room=True,
        seated=bool(placed),
    )


@routes.post("/groups/<group_id>/join")
def join(group_id: str) -> Response:
    group, body = _invited(group_id), checked(schemas.Joining, invite=field("invite"), entropy=entropy())
    if group.host == caller_id():
        return redirect(url_for("groups.page", group_id=group_id), 303)
    try:
        with caller_or_new_guest() as player:
            if player.id not in group.roll and not field("is_another"):
                _check_name_free(group, player)
            placed = commands().classes.enter(player.id, group_id, **body)
    except _NameTaken as taken:
        return redirect(url_for(".back", group_id=group_id, invite=body["invite"], pupil=str(taken)), 303)
    return redirect(
        url_for("match.page", match_id=placed.match) if placed else url_for("groups.page", group_id=group_id),
        303,
    )


def _check_name_free(group: GroupRecord, player: Player) -> None:
    """Someone who gives a name that is on the roll has most likely lost their cookies."""
    for pupil, name in queries().players.names([each for each in group.roll if group.has(each)]).items():
        if reads_as(name.casefold()) == reads_as(player.name.casefold()):
            raise _NameTaken(pupil)


@routes.get("/groups/<group_id>/back")
def back(group_id: str) -> str:
    group, pupil = _invited(group_id), request.args.get("pupil", "")

    def read() -> dict[str, Any]:
        asked = queries().requests_to_return.of(group_id).get(request_id(session.get(_SECRET, ""), pupil))
        return {"asked": asked}

    named = queries().players.named(pupil) if group.has(pupil) else None
    return live_page("back", read, [group_id], group=group, pupil=named)


@routes.post("/groups/<group_id>/back")
@shows_refusals
def come_back(group_id: str) -> Response:
    group, pupils = _invited(group_id), commands().pupils
    here = url_for(
        ".back", group_id=group_id, invite=request.values["invite"], pupil=request.args.get("pupil")
    )
    if field("do") == "ask":
        services().limiter.count("tries of a code", group_id, address())
        pupils.ask_to_return(
            group, request.args.get("pupil", ""), session.setdefault(_SECRET, secrets.token_hex(16))
        )
        return redirect(here, 303)
    if field("do") == "enter":
        signed_in = pupils.return_if_granted(group, request.args.get("pupil", ""), session.get(_SECRET, ""))
    else:
        signed_in = return_by_code(
            group_id, request.values["invite"], **checked(Returning, code=field("code"))
        )
    if signed_in is None:
        return redirect(here, 303)
    session.pop(_SECRET, None)
    placed = commands().classes.enter(signed_in[0].id, group_id, request.values["invite"])
    return enter_with(*signed_in, f"/matches/{placed.match}" if placed else f"/groups/{group_id}")
