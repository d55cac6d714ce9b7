"""A match's audit page, and the verifier as a page to save."""

from functools import partial

from flask import Blueprint, Response, render_template, request

from api.pages.forms import number
from api.pages.one_file import embedded_modules, embedded_styles
from api.pages.replay import reading_from_own_seat
from api.services import absolute, queries
from projections.views.audit import audit_page, chain_of, derivation

routes = Blueprint("audit", __name__)

_FILTERS = {
    "rolls": {"ChanceResolved"},
    "undo": {"RewindProposed", "RewindVoted", "ProposalClosed", "Rewound", "Retracted"},
}


@routes.get("/matches/<match_id>/audit")
def page(match_id: str) -> str:
    reading = reading_from_own_seat(match_id)
    show = request.args.get("show")
    kinds = _FILTERS.get(show or "")
    return render_template(
        "audit.html",
        record=reading.record,
        head=reading.loaded.hash,
        key=queries().matches.signer.public_key,
        game=reading.loaded.match.installed,
        names=reading.wording.names,
        seat=reading.viewer.seat,
        chain=chain_of(reading),
        derivation=partial(derivation, reading),
        page=audit_page(reading, number(request.args, "after") or 0, kinds),
        show=show if kinds else None,
    )


@routes.get("/verifier.html")
def saved_verifier() -> Response:
    html = render_template(
        "verifier/saved.html",
        server=absolute("home.front").removesuffix("/"),
        key=queries().matches.signer.public_key,
        modules=embedded_modules("verifier/saved_page.js"),
        styles=embedded_styles("theme.css", "pages.css", "verifier/verifier.css"),
    )
    response = Response(html)
    response.headers.set("Content-Disposition", "attachment", filename="turnstream-verifier.html")
    return response
