"""What the API and the pages both do to an account, with the rate limits that go with it."""

from contextlib import suppress

from flask import request

from api.services import engine, services
from domain.contract.refusal import InvalidRequest, Refusal
from events.log.writer import Command
from events.people.accounts import Account, folded_login
from events.people.players import Player

_ALL = 10_000


def address() -> str:
    return request.remote_addr or ""


def sign_up(name: str, label: str, new_id: str | None = None) -> tuple[Player, str]:
    services().limiter.count("sign-ups", address())
    return engine().players.create(name, label, new_id)


def sign_in(login: str, password: str) -> Account:
    count_password_try(login)
    return engine().accounts.sign_in(login, password)


def count_password_try(login: str) -> None:
    services().limiter.count("sign-ins", address())
    # With the address in it, a stranger cannot lock someone out from afar.
    services().limiter.count("sign-ins to one login", folded_login(login), address())


def set_login(player: str, own_token: str, login: str, password: str, current_password: str = "") -> None:
    """A changed password signs out every other device and program."""
    before = engine().accounts.get(player)
    count_password_try(before.login or player)
    engine().accounts.set_login(player, login, password, current_password)
    if before.login:
        engine().players.revoke_all(player, but=own_token)


def renew_resume_link(player: str, own_token: str) -> None:
    """Whoever came in by the old link could read the new one, so they are signed out."""
    engine().players.revoke_all(player, but=own_token)
    engine().accounts.renew_resume_link(player)


def set_email(player: str, email: str, current_password: str) -> None:
    if email:
        _check_mail_is_sent()
        services().limiter.count("mails", player)
    count_password_try(engine().accounts.get(player).login or player)
    engine().accounts.set_email(player, email, current_password)


def set_webhook(player: str, url: str) -> None:
    if url:
        services().webhooks.destination(url)
    engine().accounts.set_webhook(player, url)


def ask_reset(login: str) -> None:
    _check_mail_is_sent()
    services().limiter.count("sign-ins", address())
    services().limiter.count("mails", "reset", folded_login(login))
    engine().accounts.ask_reset(login)


def delete_account(player: str, current_password: str) -> None:
    """Their seats are given up first, so that no match is left waiting for them."""
    account = engine().accounts.get(player)
    count_password_try(account.login or player)
    engine().accounts.check_password(account, current_password)
    for shelf in ("open", "waiting", "playing"):
        for match in services().match_list.of_player(player, shelf, limit=_ALL):
            _withdraw(player, match.id)
    engine().accounts.erase(player)


def _withdraw(player: str, match_id: str) -> None:
    """Each step is refused where it does not apply: only a host can resume a match, or cancel it."""
    commands, record = engine().commands, engine().loader.load(match_id).record
    is_open = record.status == "open"
    with suppress(Refusal):
        if is_open:
            commands.abandon(Command.of(player), match_id)
        else:
            commands.pause(Command.of(player), match_id, False)
    for seat in record.seats_of(player):
        with suppress(Refusal):
            (commands.leave if is_open else commands.resign)(Command.of(player), match_id, seat)


def _check_mail_is_sent() -> None:
    if not services().sends_mail:
        raise InvalidRequest("This server sends no mail. Its operator can set TURNSTREAM_SMTP_URL.")
