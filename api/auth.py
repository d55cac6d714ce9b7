"""Who is calling: the bearer of a token, or of the pages' cookie."""

from flask import g, request, session

from api.services import engine
from domain.refusal import Unauthorized
from events.players import Player

# A form on another site can make a browser post with its cookie, so only the pages, which check
# a CSRF token, take it for a command.
_SAFE_METHODS = ("GET", "HEAD")


def caller() -> Player | None:
    if "caller" not in g:
        g.caller = _identify()
    player: Player | None = g.caller
    return player


def caller_id() -> str | None:
    player = caller()
    return player.id if player else None


def required_caller() -> Player:
    if player := caller():
        return player
    if request.path.startswith("/api/"):
        raise Unauthorized("Send `Authorization: Bearer TOKEN`. POST /api/v1/players gives a token.")
    raise Unauthorized("This browser is not signed in.")


def remember(player: Player, token: str) -> None:
    session["token"], session.permanent, g.caller = token, True, player


def _identify() -> Player | None:
    in_api = request.path.startswith("/api/v1")
    # A proxy's own Basic sign-in is not ours to judge.
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if in_api and scheme.lower() == "bearer":
        if player := engine().players.with_token(token.strip()):
            return player
        raise Unauthorized("That token is not valid.")
    if "token" in session and (not in_api or request.method in _SAFE_METHODS):
        return engine().players.with_token(session["token"])
    return None
