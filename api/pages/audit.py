"""A match's audit page."""

from functools import partial
from itertools import islice

from flask import Blueprint, render_template, request

from api.pages.forms import number
from api.pages.match import reading_from_own_seat
from projections.views.audit import chain_of, derivation
from projections.views.history import moves_in

routes = Blueprint("audit", __name__)

_MOVES_A_PAGE = 150
_FILTERS = {
    "rolls": {"ChanceResolved"},
    "undo": {"RewindProposed", "RewindVoted", "ProposalClosed", "Rewound", "Retracted"},
}


@routes.get("/matches/<match_id>/audit")
def page(match_id: str) -> str:
    reading = reading_from_own_seat(match_id)
    show = request.args.get("show")
    kinds = _FILTERS.get(show or "")
    every_move = moves_in(reading, reading.loaded.since((number(request.args, "after") or 0) + 1))
    wanted = (move for move in every_move if not kinds or any(event.type in kinds for event in move.events))
    moves = list(islice(wanted, _MOVES_A_PAGE + 1))
    return render_template(
        "audit.html",
        record=reading.record,
        head=reading.loaded.hash,
        game=reading.loaded.match.installed,
        names=reading.wording.names,
        seat=reading.viewer.seat,
        chain=chain_of(reading),
        derivation=partial(derivation, reading),
        moves=moves[:_MOVES_A_PAGE],
        more=len(moves) > _MOVES_A_PAGE,
        show=show if kinds else None,
    )
