"""With replicas, no change is acknowledged before they have it."""

from flask import Response, current_app, request

from api.services import services
from domain.contract.refusal import Busy
from events.store.connection import REDIS_ERRORS

# For these routes the writer has already waited, on the match's own node.
_MATCH_COMMANDS = "commands"


def await_replicas(response: Response) -> Response:
    if (
        request.method in ("GET", "HEAD")
        or response.status_code >= 400
        or request.blueprint == _MATCH_COMMANDS
    ):
        return response
    try:
        services().store.replicas.confirm_all()
    except (Busy, *REDIS_ERRORS) as error:
        return current_app.make_response(current_app.handle_user_exception(error))
    return response
