"""Every error as an RFC 9457 problem document or, for a person in a browser, as a page."""

import logging
from collections.abc import Iterator
from http import HTTPStatus

from cachetools import TTLCache
from flask import Flask, Response, render_template, request
from flask_wtf.csrf import CSRFError
from marshmallow import ValidationError
from msgspec import Struct
from werkzeug.exceptions import HTTPException

from api.json_body import MAX_BODY_BYTES, UnreadableJson
from api.rule_codes import without_rule_codes
from domain.codec import to_json
from domain.contract import refusal
from events.log.damage import Damaged
from events.store.archive.files import ArchiveUnavailable
from events.store.connection import REDIS_ERRORS, is_full

logger = logging.getLogger(__name__)

_STATUSES: dict[type, int] = {
    UnreadableJson: 400,
    refusal.Unauthorized: 401,
    refusal.Forbidden: 403,
    refusal.NotFound: 404,
    refusal.Conflict: 409,
    refusal.Refusal: 422,
    refusal.TooMany: 429,
    refusal.RulesError: 500,
    Damaged: 500,
    refusal.Busy: 503,
}
_HTTP_DETAILS = {
    404: ("not_found", "There is nothing at this address."),
    405: ("method_not_allowed", "This address does not take that method."),
    413: ("too_large", f"A request's body may be at most {MAX_BODY_BYTES // 1024} KB."),
    500: ("internal_error", "Something went wrong on the server. It has been logged."),
}
_MOST_CAUSES = 10
# An outage fails every request, and must not fill the disk with its log.
_lately_logged: TTLCache[type, bool] = TTLCache(16, ttl=10)


class Problem(Struct):
    type: str
    title: str
    status: int
    code: str
    detail: str


def register(app: Flask) -> None:
    app.register_error_handler(refusal.Refusal, _refused)
    app.register_error_handler(ValidationError, _invalid)
    for kind in REDIS_ERRORS:
        app.register_error_handler(kind, _store_down)
    app.register_error_handler(CSRFError, _forged)
    app.register_error_handler(HTTPException, _http)


def problem(status: int, code: str, detail: str) -> Response:
    if not request.path.startswith("/api/v1"):
        detail = without_rule_codes(detail)
    document = Problem("about:blank", HTTPStatus(status).phrase, status, code, detail)
    if not request.path.startswith("/api/v1") and "text/html" in request.headers.get("Accept", ""):
        response = Response(render_template("problem.html", problem=document), status)
    else:
        response = Response(to_json(document), status, content_type="application/problem+json")
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        response.headers["Retry-After"] = "1"
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _refused(error: refusal.Refusal) -> Response:
    status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
    response = problem(status, error.code, str(error))
    if isinstance(error, ArchiveUnavailable):
        error.log()
    if isinstance(error, refusal.TooMany):
        response.headers["Retry-After"] = str(error.retry_after)
    return response


def _invalid(error: ValidationError) -> Response:
    causes = list(_causes(error.messages, ""))
    return problem(422, refusal.InvalidRequest.code, " ".join(causes[:_MOST_CAUSES]))


def _causes(messages: object, place: str) -> Iterator[str]:
    if isinstance(messages, dict):
        for name, inner in messages.items():
            part = "" if name == "_schema" else str(name)[:60]
            yield from _causes(inner, ".".join(filter(None, [place, part])))
    elif isinstance(messages, list):
        for inner in messages:
            yield from _causes(inner, place)
    else:
        yield f"`{place}`: {messages}" if place else str(messages)


def _store_down(error: Exception) -> Response:
    if type(error) not in _lately_logged:
        _lately_logged[type(error)] = True
        logger.warning("Redis cannot be used: %s", error)
    detail = (
        "The server's store is full. Nothing is lost, and play goes on when its operator has made room."
        if is_full(error)
        else "The server cannot use its store just now. Try again in a moment."
    )
    return problem(503, "store_unavailable", detail)


def _forged(error: CSRFError) -> Response:
    return problem(403, "csrf", "This form is out of date, or cookies are off. Load the page again.")


def _http(error: HTTPException) -> Response:
    status = error.code or 500
    code, detail = _HTTP_DETAILS.get(status, (error.name.lower().replace(" ", "_"), error.description or ""))
    response = problem(status, code, detail)
    response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
    return response
