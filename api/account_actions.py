"""What the API and the pages both do to an account, with the rate limits that go with it."""

from flask import request

from api.auth import caller_token_id
from api.services import commands, queries, services
from domain.contract.refusal import InvalidRequest
from events.people.accounts import Account, folded_login
from events.people.players import Player

_ALL = 10_000


def address() -> str:
    return request.remote_addr or ""


def sign_up(name: str, label: str, new_id: str | None = None, program: bool = False) -> tuple[Player, str]:
    services().limiter.count("sign-ups", address())
    return commands().players.create(name, label, new_id, program)


def sign_in(login_or_address: str, password: str) -> Account:
    count_password_try(login_or_address)
    return queries().accounts.authenticate(login_or_address, password)


def count_password_try(login: str) -> None:
    services().limiter.count("sign-ins", address())
    # Counted for each address, so that a stranger cannot lock the owner out.
    services().limiter.count("sign-ins to one login", folded_login(login), address())


def set_login(player: str, login: str, password: str, current_password: str = "", email: str = "") -> None:
    if email:
        _count_mail(player)
    count_password_try(queries().accounts.get(player).login or player)
    commands().accounts.set_login(player, login, password, current_password, email, caller_token_id())


def set_email(player: str, email: str, current_password: str) -> None:
    if email:
        _count_mail(player)
    count_password_try(queries().accounts.get(player).login or player)
    commands().accounts.set_email(player, email, current_password, caller_token_id())


def checked_webhook(url: str) -> str:
    if url:
        services().webhooks.destination(url)
    return url


def ask_reset(login_or_address: str, going_to: str = "") -> None:
    services().limiter.count("sign-ins", address())
    _count_mail("reset", folded_login(login_or_address))
    commands().accounts.ask_reset(login_or_address, going_to)


def delete_account(player: str, current_password: str) -> None:
    account = queries().accounts.get(player)
    count_password_try(account.login or player)
    queries().accounts.check_password(account, current_password)
    # Before, so that a crash leaves no match waiting. After, for any match that was joined meanwhile.
    _withdraw(player)
    commands().accounts.erase(player)
    _withdraw(player)


def _withdraw(player: str) -> None:
    """A match that is not on their lists yet is dealt with by workers/departures.py."""
    for shelf in ("open", "waiting", "playing"):
        for match in queries().match_list.of_player(player, shelf, limit=_ALL):
            commands().matches.withdraw(player, match.id)


def _count_mail(*whose: str) -> None:
    if not services().sends_mail:
        raise InvalidRequest("This server sends no mail. Its operator can set TURNSTREAM_SMTP_URL.")
    services().limiter.count("mails", *whose)
