"""Who is calling: the bearer of a token, or of the pages' cookie."""

from contextlib import suppress
from typing import NoReturn

from flask import g, request, session

from api.services import queries, services
from domain.contract.refusal import Unauthorized
from events.people.accounts import Account
from events.people.bans import Banned
from events.people.players import Player, Token, token_id
from events.people.usage import address_id, network_of
from events.store.connection import REDIS_ERRORS

# Another site can make a browser post with its cookie. So the API takes the cookie only for these methods,
# and the pages check a CSRF token.
_SAFE_METHODS = ("GET", "HEAD")
_WAYS_OUT = ("players.delete_account", "players.sign_out", "sign_in.sign_out")
_MOVES = ("commands.act", "match_commands.act")


def caller_id() -> str | None:
    if "caller_id" not in g:
        g.caller_id = _identify()
    player: str | None = g.caller_id
    return player


def caller() -> Player | None:
    """The caller with their name, which takes a second trip to the store."""
    if "caller" not in g:
        player_id = caller_id()
        g.caller = player_id and queries().players.named(player_id)
    player: Player | None = g.caller
    return player


def asker() -> str:
    """Whose share a request uses: the caller's or, with no token, their address's."""
    return caller_id() or address()


def required_caller_id() -> str:
    return caller_id() or _refuse()


def required_caller() -> Player:
    return caller() or _refuse()


def own_account() -> tuple[Account, Token]:
    """The caller's account, and the token that they have sent."""
    account = queries().accounts.get(required_caller_id())
    # Read second, or a device that is being signed out could read the new private link.
    return account, queries().players.token(account.id, caller_token_id()) or _refuse()


def check_still_signed_in() -> None:
    """For a request that has waited, during which its token may have been revoked."""
    if (player := caller_id()) and not queries().players.has_token(player, caller_token_id()):
        _refuse()


def _refuse() -> NoReturn:
    if request.path.startswith("/api/"):
        raise Unauthorized("Send `Authorization: Bearer TOKEN`. POST /api/v1/players gives a token.")
    raise Unauthorized("This browser is not signed in.")


def remember(player: Player, token: str) -> None:
    session["token"], session.permanent = token, True
    g.caller, g.caller_id, g.token = player, player.id, token


def forget(keep_forms: bool = False) -> None:
    """Unless they are kept, the forms that this browser was sent stop working."""
    if keep_forms:
        del session["token"]
    else:
        session.clear()
    g.caller = g.caller_id = None


def caller_token_id() -> str:
    return token_id(g.token) if caller_id() else ""


def count_command() -> None:
    """Every request that changes something counts against its player's limit."""
    if request.method not in _SAFE_METHODS and (player := caller_id()):
        services().limiter.count_in_batches("commands", player)
        if request.blueprint in ("players", "account"):
            # Most leave a line in the record of revocations, which is kept for ever.
            services().limiter.count("changes to accounts", address())
        deletes = request.endpoint == "account.change" and request.form.get("change") == "delete"
        if not deletes and request.endpoint not in _WAYS_OUT:
            refuse_if_banned(player)


def count_read() -> None:
    if request.method not in _SAFE_METHODS or request.endpoint == "static" or request.blueprint == "health":
        return
    # A token that is not valid counts as none. The route refuses it.
    with suppress(Unauthorized, *REDIS_ERRORS):
        if caller_id():
            return
    services().limiter.count_here("reads without a token", address())


def count_new_match() -> None:
    services().limiter.count("new matches", required_caller_id())
    services().limiter.count("new matches from one address", address())


def refuse_if_banned(player: str | None = None) -> None:
    if not (banned := services().bans.all()):
        return
    if player in banned:
        raise Banned("This server's operator has banned this account. You can still read, and delete it.")
    if address_id(services().store, address()) in banned:
        raise Banned("This server's operator has banned the address that you are using.")


def address() -> str:
    return network_of(request.remote_addr or "")


def _identify() -> str | None:
    in_api = request.path.startswith("/api/v1")
    # Other schemes are ignored: a proxy in front may use Basic authentication.
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if in_api and scheme.lower() == "bearer":
        g.token = token.strip()
        if player := _owner_of(g.token):
            return player
        raise Unauthorized("That token is not valid.")
    if "token" in session and (not in_api or request.method in _SAFE_METHODS):
        g.token = session["token"]
        return _owner_of(g.token)
    return None


def _owner_of(token: str) -> str | None:
    is_move = request.endpoint in _MOVES
    return services().tokens.owner_of(token) if is_move else queries().players.owner_of(token)
