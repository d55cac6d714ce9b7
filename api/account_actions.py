"""What the API and the pages both do to an account, with the rate limits that go with it."""

from contextlib import suppress

from flask import request

from api.services import commands, queries, services
from domain.contract.refusal import InvalidRequest, Refusal
from events.log.writer import Command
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
    """Their seats are given up first, so that no match is left waiting for them."""
    account = queries().accounts.get(player)
    count_password_try(account.login or player)
    queries().accounts.check_password(account, current_password)
    for shelf in ("open", "waiting", "playing"):
        for match in queries().match_list.of_player(player, shelf, limit=_ALL):
            _withdraw(player, match.id)
    commands().accounts.erase(player)


def _withdraw(player: str, match_id: str) -> None:
    """Refused steps are ignored: only a host can resume a match, or cancel it."""
    matches, record = commands().matches, queries().matches.loader.load(match_id).record
    is_open = record.status == "open"
    with suppress(Refusal):
        if is_open:
            matches.abandon(Command.of(player), match_id)
        else:
            matches.pause(Command.of(player), match_id, False)
    for seat in record.seats_of(player):
        with suppress(Refusal):
            if is_open:
                matches.leave(Command.of(player), match_id, seat)
            else:
                matches.resign(Command.of(player), match_id, seat, "deleted")


def _check_mail_is_sent() -> None:
    if not services().sends_mail:
        raise InvalidRequest("This server sends no mail. Its operator can set TURNSTREAM_SMTP_URL.")
