"""Changes to an account: its login, its password, where its notices go, and its deletion."""

import re
import secrets

from email_validator import EmailNotValidError, validate_email

from domain.contract.refusal import InvalidRequest, LoginTaken
from events.commands.players import PlayerCommands
from events.people import passwords
from events.people.accounts import Account, Accounts, folded_login
from events.people.outbox import Message, Outbox
from events.store import keys
from events.store.store import Store

_LOGIN = re.compile(r"[\w.@+-]{3,64}")


class AccountCommands:
    def __init__(self, store: Store, accounts: Accounts, players: PlayerCommands, outbox: Outbox) -> None:
        self._redis = store.redis
        self._accounts = accounts
        self._players = players
        self._outbox = outbox

    def set_login(self, player: str, login: str, password: str, current_password: str = "") -> None:
        account, login = self._accounts.get(player), folded_login(login)
        self._accounts.check_password(account, current_password)
        if not _LOGIN.fullmatch(login):
            raise InvalidRequest("A login has 3 to 64 letters, digits or any of . @ + - _, and no spaces.")
        hashed = passwords.hashed(password)
        if self._redis.set(keys.LOGIN(login), player, nx=True, get=True) not in (None, player.encode()):
            raise LoginTaken("Someone else has that login.")
        self._save(player, login=login, password_hash=hashed)
        if account.login not in ("", login):
            self._redis.delete(keys.LOGIN(account.login))

    def ask_reset(self, login: str) -> None:
        account = self._accounts.with_login(login)
        if account and account.email_confirmed:
            self._outbox.add(Message(account.id, "mail", "reset", secrets.token_hex(4)))

    def reset_password(self, link: str, password: str) -> Account:
        account = self._accounts.follow(link, "reset")
        self._save(account.id, password_hash=passwords.hashed(password))
        self._players.revoke_all(account.id)
        return account

    def renew_resume_link(self, player: str) -> None:
        self._save(player, resume_nonce=secrets.token_hex(8))

    def set_email(self, player: str, email: str, current_password: str) -> None:
        """Whoever controls the address can reset the password, so changing it takes the password."""
        account = self._accounts.get(player)
        if not account.login:
            raise InvalidRequest("Add a login and a password first, so that a mail's link can sign you in.")
        self._accounts.check_password(account, current_password)
        address = _checked_email(email) if email else ""
        confirmed = address if address == account.confirmed_email else ""
        self._save(player, email=address, confirmed_email=confirmed)
        if address and not confirmed:
            self._outbox.add(Message(player, "mail", "confirm", secrets.token_hex(4)))

    def confirm_email(self, link: str) -> None:
        account = self._accounts.follow(link, "confirm")
        self._save(account.id, confirmed_email=account.email)

    def set_mail_notices(self, player: str, on: bool) -> None:
        self._save(player, mail_notices=str(on).lower())

    def set_webhook(self, player: str, url: str) -> None:
        self._save(player, webhook=url, webhook_secret=secrets.token_hex(24) if url else "")

    def erase(self, player: str) -> None:
        """The log keeps only the id, so every match still verifies."""
        account = self._accounts.get(player)
        if account.login:
            self._redis.delete(keys.LOGIN(account.login))
        self._players.revoke_all(player)
        self._redis.delete(*(key(player) for key in keys.OF_A_PLAYER))

    def _save(self, player: str, **fields: str) -> None:
        self._redis.hset(keys.PROFILE(player), mapping=fields)


def _checked_email(email: str) -> str:
    try:
        found = validate_email(
            email.strip(), check_deliverability=False, allow_smtputf8=False, test_environment=True
        )
    except EmailNotValidError as error:
        raise InvalidRequest(f"That is not an e-mail address: {error}") from error
    return found.ascii_email or found.normalized
