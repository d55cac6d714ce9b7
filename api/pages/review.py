"""The coach's page: a seat's costliest decisions on the board, and another try at each."""

from functools import partial
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from api.auth import asker, caller_id, count_new_match
from api.pages.board_model import board_model, picks_asked
from api.pages.forms import caller_or_new_guest, entropy, form_command, form_number, number
from api.pages.match_commands import play_steps, steps_in
from api.pages.table_page import match_variables
from api.services import commands, queries
from domain.codec import to_data
from domain.match import secrecy
from projections.analytics.coaching import ReviewedMove
from projections.views.history import latest_moves
from projections.views.reading import Reading
from projections.views.recap import recap
from projections.views.review import as_asked, checked_try, review_of, verdict_on

routes = Blueprint("review", __name__, url_prefix="/matches/<match_id>/review")


@routes.app_template_filter()
def percent(chance: float) -> str:
    return f"{abs(chance):.0%}"


@routes.get("")
def page(match_id: str) -> str:
    reading, named = queries().matches.read(match_id, caller_id()), number(request.args, "seat")
    seat = next(iter(reading.own_seats), 0) if named is None else named
    review = review_of(queries().reviews, reading, seat, asker())
    link = partial(url_for, ".page", match_id=match_id, seat=seat)
    given = match_variables(reading) | {"seat": seat, "review": review, "link": link}
    if not (review and review.moves):
        return render_template("review_pending.html", **given)
    wanted = number(request.args, "at")
    move = next((each for each in review.moves if each.version == wanted), review.moves[0])
    return render_template(
        "match/review.html" if "part" in request.args else "match/page.html",
        part="match/review.html",
        script="match/review.js",
        **given | _of_move(reading, seat, move),
    )


def _of_move(reading: Reading, seat: int, move: ReviewedMove) -> dict[str, Any]:
    then = as_asked(reading, seat, move)
    steps = steps_in(request.args) if {"plays", "field"} & set(request.args) else []
    verdict = verdict_on(queries().reviews, reading, seat, move, steps, asker()) if steps else None
    model = board_model(then, picks_asked())
    label = next((each.label for each in model.choices if [to_data(each.action)] == steps[:1]), "your move")
    return {
        "move": move,
        "at": move.version,
        "is_trying": "try" in request.args and not steps,
        "steps": steps,
        "tried_label": label + (", and on from there" if steps[1:] else ""),
        "verdict": verdict,
        "now": model,
        "model": model,
        "view": model.view,
        "recap": recap(then, latest_moves(reading.seen_as(then), 50, move.version)),
    }


@routes.post("/fork")
def fork(match_id: str) -> Response:
    """Bots take the other seats, and the move is made."""
    seat, steps = form_number("seat"), steps_in(request.form)
    reading = queries().matches.read(match_id, caller_id())
    secrecy.check_forkable(reading.loaded.match)
    checked_try(reading, seat, form_number("at"), steps)
    seats = reading.record.seats
    kinds = ["me" if number == seat else f"bot:{each.bot or 'standard'}" for number, each in enumerate(seats)]
    with caller_or_new_guest():
        count_new_match()
        made = commands().new_matches.fork(form_command(), match_id, form_number("at"), kinds, entropy())
        play_steps(made.id, seat, steps, made.version)
    return redirect(url_for("match.page", match_id=made.id), 303)
