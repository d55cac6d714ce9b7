"""Who is calling: the bearer of a token, or of the pages' cookie."""

from flask import g, request, session

from api.services import engine, services
from domain.refusal import Unauthorized
from events.players import Player, token_id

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
    session["token"], session.permanent, g.caller, g.token = token, True, player, token


def forget() -> None:
    session.clear()
    g.caller = None


def caller_token_id() -> str:
    return token_id(g.token) if caller() else ""


def count_command() -> None:
    """Every request that changes something counts against its player's limit."""
    if request.method not in _SAFE_METHODS and (player := caller()):
        services().limiter.count("commands", player.id)


def _identify() -> Player | None:
    in_api = request.path.startswith("/api/v1")
    # A proxy's own Basic sign-in is not ours to judge.
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if in_api and scheme.lower() == "bearer":
        g.token = token.strip()
        if player := engine().players.with_token(g.token):
            return player
        raise Unauthorized("That token is not valid.")
    if "token" in session and (not in_api or request.method in _SAFE_METHODS):
        g.token = session["token"]
        return engine().players.with_token(g.token)
    return None
