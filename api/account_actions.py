"""What the API and the pages both do to an account, with the rate limits that go with it."""

from contextlib import suppress

from api.auth import address, caller_token_id, refuse_if_banned
from api.services import commands, queries, services
from domain.contract.refusal import Forbidden, InvalidRequest, Refusal
from domain.match.hosting import offerer
from events.log.damage import Damaged
from events.log.writer import Command
from events.people.accounts import Account, folded_login
from events.people.players import Player
from events.people.usage import address_id
from projections.stored.match_list import Shelf

_ALL = 10_000


def sign_up(name: str, label: str, form: str | None = None, program: bool = False) -> tuple[Player, str]:
    services().limiter.count("sign-ups", address())
    refuse_if_banned()
    services().quotas.check_sign_up(where := address_id(services().store, address()))
    player, token = commands().players.create(name, label, form, program, where)
    services().quotas.usage.measure_account(player.id)
    return player, token


def new_token(player: str, label: str) -> str:
    services().quotas.check_account(player)
    return commands().tokens.new_token(player, label, caller_token_id())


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
    before = queries().accounts.get(player)
    count_password_try(before.login or player)
    if not before.login:
        _check_not_delegated(player)
    commands().accounts.set_login(player, login, password, current_password, email, caller_token_id())
    if before.login:
        _withdraw_offers(player)


def _check_not_delegated(player: str) -> None:
    """Its holder could go on signing in with the password after the guest had revoked the token."""
    own = [each.id for each in queries().players.tokens(player) if not each.delegated]
    if own and caller_token_id() not in own:
        raise Forbidden("A token that was made for a program cannot add a login. Use the one that made it.")


def reset_password(link: str, password: str) -> Account:
    account = commands().accounts.reset_password(link, password)
    _withdraw_offers(account.id)
    return account


def renew_resume_link(player: str) -> None:
    commands().accounts.renew_resume_link(player, caller_token_id())
    _withdraw_offers(player)


def revoke(player: str, token_id: str) -> None:
    commands().tokens.revoke(player, token_id, caller_token_id())
    _withdraw_offers(player)


def _withdraw_offers(player: str) -> None:
    """A token that has been revoked may have read the invite to an offered seat, and so to its secrets."""
    for match_id in _matches_of(player, "waiting", "playing"):
        with suppress(Refusal):
            record = queries().matches.loader.load(match_id).record
            for seat in (seat for seat in record.offered if offerer(record, seat) == player):
                commands().matches.hand_over(Command.of(player), match_id, seat, "nobody")


def _matches_of(player: str, *shelves: Shelf) -> list[str]:
    lists = queries().match_list
    return [match.id for shelf in shelves for match in lists.of_player(player, shelf, limit=_ALL)]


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
    count_password_try(queries().accounts.get(player).login or player)
    commands().accounts.begin_deletion(player, current_password, caller_token_id())
    _withdraw_offers(player)
    # Before, so that a crash leaves no match waiting. After, for any match that was joined meanwhile.
    _withdraw(player)
    commands().accounts.erase(player)
    _withdraw(player)


def _withdraw(player: str) -> None:
    """A match that is not on their lists yet is dealt with by workers/departures.py."""
    for match_id in _matches_of(player, "open", "waiting", "playing"):
        with suppress(Damaged):
            commands().matches.withdraw(player, match_id)


def _count_mail(*whose: str) -> None:
    if not services().sends_mail:
        raise InvalidRequest("This server sends no mail. Its operator can set TURNSTREAM_SMTP_URL.")
    services().limiter.count("mails", *whose)
