"""The forms of a match's page. They work as plain forms, and the live script posts the same ones."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from api.auth import required_caller_id
from api.json_body import read_json
from api.pages.forms import caller_or_new_guest, checked, entropy, field, form_command, form_number, number
from api.services import commands, queries
from api.v1 import schemas
from api.v1.tables import take_rematch_seat
from domain.contract.refusal import Conflict, IllegalAction, InvalidRequest
from domain.orders import FORCED
from events.log.draft import Receipt
from events.log.writer import Command
from projections.views.reading import Reading

routes = Blueprint("match_commands", __name__, url_prefix="/matches/<match_id>")

_MOST_STEPS = 100
_MOST_RECEIPTS = 25
_ROLL_SECONDS = 1.0


@routes.post("/join")
def join(match_id: str) -> Response:
    body = checked(schemas.Joining, invite=request.form.get("invite") or None, entropy=entropy())
    with caller_or_new_guest():
        commands().matches.join(form_command(), match_id, **body)
    return back_to(match_id)


@routes.post("/actions")
def act(match_id: str) -> Response:
    seat, (first, *rest) = form_number("seat"), steps_in(request.form)
    texts = {
        name.removeprefix("text."): text for name, text in request.form.items() if name.startswith("text.")
    }
    first |= {name: text for name, text in texts.items() if name in first and first[name] is None}
    answer = commands().matches.act(form_command(), match_id, seat, request.form.get("prompt", ""), first)
    receipts = [answer, *play_steps(match_id, seat, rest, answer.version)]
    if "part" not in request.args:
        _once_rolled(match_id)
    return back_to(match_id, *receipts)


@routes.post("/retractions")
def retract(match_id: str) -> Response:
    receipt = commands().matches.retract(form_command(), match_id, form_number("seat"), form_number("of"))
    return back_to(match_id, receipt)


@routes.post("/rewinds")
def rewind(match_id: str) -> Response:
    seat, to, version = form_number("seat"), form_number("to"), form_number("version")
    # Bots move on while a player reaches for Undo, and need not be asked.
    is_alone = len({each.human for each in _reading(match_id).record.seats if each.human}) == 1
    receipt = commands().matches.rewind(form_command(), match_id, seat, to, None if is_alone else version)
    return back_to(match_id, receipt)


@routes.post("/rewinds/<proposal>/votes")
def vote(match_id: str, proposal: str) -> Response:
    approve = request.form.get("approve") == "yes"
    receipt = commands().matches.vote(form_command(), match_id, proposal, form_number("seat"), approve)
    return back_to(match_id, receipt)


@routes.post("/resign")
def resign(match_id: str) -> Response:
    receipt = commands().matches.resign(form_command(), match_id, form_number("seat"))
    return back_to(match_id, receipt)


@routes.post("/claims")
def claim(match_id: str) -> Response:
    return back_to(match_id, commands().matches.claim(form_command(), match_id, form_number("seat")))


@routes.post("/call-off")
def call_off(match_id: str) -> Response:
    receipt = commands().matches.call_off(form_command(), match_id, form_number("seat"))
    return back_to(match_id, receipt)


@routes.post("/abandon")
def abandon(match_id: str) -> Response:
    receipt = commands().matches.abandon(form_command(), match_id)
    return back_to(match_id, receipt)


@routes.post("/leave")
def leave(match_id: str) -> Response:
    commands().matches.leave(form_command(), match_id, form_number("seat"))
    return redirect(url_for("home.front"), 303)


@routes.post("/rematch")
def rematch(match_id: str) -> Response:
    placed = take_rematch_seat(match_id, checked(schemas.Entropy, entropy=entropy()).get("entropy"))
    return redirect(url_for("match.page", match_id=placed.match), 303)


@routes.post("/play-on")
def play_on(match_id: str) -> Response:
    given = checked(schemas.Entropy, entropy=entropy()).get("entropy")
    made = commands().playing_on.join(required_caller_id(), match_id, given)
    return redirect(url_for("match.page", match_id=made.id), 303)


@routes.post("/pause")
def pause(match_id: str) -> Response:
    receipt = commands().matches.pause(form_command(), match_id, field("on") == "yes")
    return back_to(match_id, receipt)


@routes.post("/chat-switch")
def switch_chat(match_id: str) -> Response:
    receipt = commands().matches.switch_chat(form_command(), match_id, field("on") == "yes")
    return back_to(match_id, receipt)


@routes.post("/handovers")
def hand_over(match_id: str) -> Response:
    body = checked(schemas.Handover, seat=form_number("handed"), to=field("to"))
    receipt = commands().matches.hand_over(form_command(), match_id, **body)
    return back_to(match_id, receipt)


@routes.post("/orders")
def give_orders(match_id: str) -> Response:
    ids = [*filter(None, request.form.getlist("order")), *field("again").split()]
    standing = [each for each in ids if each != FORCED]
    commands().orders.give(required_caller_id(), match_id, form_number("seat"), FORCED in ids, standing)
    return back_to(match_id)


@routes.post("/chat")
def say(match_id: str) -> Response:
    commands().chat.say(form_command(), _reading(match_id).record, field("text"))
    return back_to(match_id)


@routes.post("/notes")
def keep_notes(match_id: str) -> Response:
    player, was = required_caller_id(), request.form.get("was")
    commands().chat.keep_notes(player, _reading(match_id).record.id, field("text"), was)
    return back_to(match_id)


def _reading(match_id: str) -> Reading:
    return queries().matches.read(match_id, required_caller_id())


def back_to(match_id: str, *receipts: Receipt) -> Response:
    if "part" in request.args:
        # The last hash covers those before it, and a route's every step could outgrow a proxy's buffer.
        listed = " ".join(f"{each.version}:{each.hash}" for each in receipts[-_MOST_RECEIPTS:])
        return Response(status=204, headers={"Turnstream-Receipts": listed} if listed else {})
    return redirect(url_for("match.page", match_id=match_id, seat=number(request.form, "seat")), 303)


def play_steps(match_id: str, seat: int, steps: Sequence[dict[str, Any]], version: int) -> list[Receipt]:
    """From that version, for as long as they are legal."""
    receipts: list[Receipt] = []
    with suppress(IllegalAction, Conflict):
        for step in steps:
            prompt = _once_rolled(match_id).record.prompt_id(seat) or ""
            # The id follows from the step before, so a double click plays no step twice.
            command = Command.of(required_caller_id(), request.path, f"after {version}")
            receipts.append(commands().matches.act(command, match_id, seat, prompt, step))
            version = receipts[-1].version
    return receipts


def steps_in(form: Mapping[str, str]) -> list[dict[str, Any]]:
    steps = read_json(form.get(form.get("field") or "plays", "").encode())
    if not (
        isinstance(steps, list) and 0 < len(steps) <= _MOST_STEPS and all(isinstance(s, dict) for s in steps)
    ):
        raise InvalidRequest(f"`plays` must list 1 to {_MOST_STEPS} actions.")
    return steps


def _once_rolled(match_id: str) -> Reading:
    """Dice take a few milliseconds. A page with no script would not learn of them by itself."""
    return _reading(match_id).when(lambda now: now.record.waits.on != "chance", _ROLL_SECONDS)
