"""What the API and the pages both do to an account, with the rate limits that go with it."""

from flask import request

from api.services import commands, queries, services
from domain.contract.refusal import InvalidRequest
from events.people.accounts import Account, folded_login
from events.people.players import Player

_ALL = 10_000


def address() -> str:
    return request.remote_addr or ""


def sign_up(name: str, label: str, new_id: str | None = None) -> tuple[Player, str]:
    services().limiter.count("sign-ups", address())
    return commands().players.create(name, label, new_id)


def sign_in(login: str, password: str) -> Account:
    count_password_try(login)
    return queries().accounts.authenticate(login, password)


def count_password_try(login: str) -> None:
    services().limiter.count("sign-ins", address())
    # Counted for each address, so that a stranger cannot lock the owner out.
    services().limiter.count("sign-ins to one login", folded_login(login), address())


def set_login(player: str, own_token: str, login: str, password: str, current_password: str = "") -> None:
    """A changed password signs out every other device and program."""
    before = queries().accounts.get(player)
    count_password_try(before.login or player)
    commands().accounts.set_login(player, login, password, current_password)
    if before.login:
        commands().players.revoke_all(player, but=own_token)


def renew_resume_link(player: str, own_token: str) -> None:
    """Other devices are signed out, or whoever used the old link could read the new one."""
    commands().players.revoke_all(player, but=own_token)
    commands().accounts.renew_resume_link(player)


def set_email(player: str, email: str, current_password: str) -> None:
    if email:
        _check_mail_is_sent()
        services().limiter.count("mails", player)
    count_password_try(queries().accounts.get(player).login or player)
    commands().accounts.set_email(player, email, current_password)


def set_webhook(player: str, url: str) -> None:
    if url:
        services().webhooks.destination(url)
    commands().accounts.set_webhook(player, url)


def ask_reset(login: str) -> None:
    _check_mail_is_sent()
    services().limiter.count("sign-ins", address())
    services().limiter.count("mails", "reset", folded_login(login))
    commands().accounts.ask_reset(login)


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


def _check_mail_is_sent() -> None:
    if not services().sends_mail:
        raise InvalidRequest("This server sends no mail. Its operator can set TURNSTREAM_SMTP_URL.")
