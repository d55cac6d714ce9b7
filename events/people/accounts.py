"""Logins, passwords, addresses for notices, and the signed links that stand for a player."""

import re
import secrets
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Literal

import msgspec
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from email_validator import EmailNotValidError, validate_email
from itsdangerous import BadData, URLSafeTimedSerializer
from msgspec import Struct

from domain.contract.refusal import Forbidden, InvalidRequest, LoginTaken, Unauthorized
from events.people.outbox import Channel, Message, Outbox
from events.people.players import Players, player_key
from events.store.store import Store

MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH = 8, 200
_LOGIN = re.compile(r"[\w.@+-]{3,64}")
_PERSONAL_PARTS = ("texts", "notes", "seen", "tokens", "profile")

Purpose = Literal["resume", "confirm", "reset", "unsubscribe"]
_LINK_SECONDS: dict[Purpose, int] = {"confirm": 7 * 24 * 3600, "reset": 3600}

_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class Account(Struct, frozen=True, kw_only=True):
    """Empty text means none."""

    id: str
    name: str
    login: str = ""
    password_hash: str = ""
    email: str = ""
    confirmed_email: str = ""
    mail_notices: bool = True
    webhook: str = ""
    webhook_secret: str = ""
    resume_nonce: str = ""

    @property
    def email_confirmed(self) -> bool:
        return bool(self.email) and self.email == self.confirmed_email

    @property
    def channels(self) -> list[Channel]:
        mail: list[Channel] = ["mail"] if self.email_confirmed and self.mail_notices else []
        return [*mail, "webhook"] if self.webhook else mail


class Accounts:
    def __init__(self, store: Store, players: Players, outbox: Outbox) -> None:
        self._store = store
        self._redis = store.redis
        self._players = players
        self._outbox = outbox

    def find(self, player: str) -> Account | None:
        fields = {
            name.decode(): value.decode() for name, value in self._redis.hgetall(player_key(player)).items()
        }
        return msgspec.convert(fields | {"id": player}, Account, strict=False) if "name" in fields else None

    def get(self, player: str) -> Account:
        if account := self.find(player):
            return account
        raise Unauthorized("This account has been deleted.")

    # Signing in

    def set_login(self, player: str, login: str, password: str, current_password: str = "") -> None:
        account, login = self.get(player), folded_login(login)
        self.check_password(account, current_password)
        if not _LOGIN.fullmatch(login):
            raise InvalidRequest("A login has 3 to 64 letters, digits or any of . @ + - _, and no spaces.")
        hashed = _hash(password)
        if self._redis.set(login_key(login), player, nx=True, get=True) not in (None, player.encode()):
            raise LoginTaken("Someone else has that login.")
        self._save(player, login=login, password_hash=hashed)
        if account.login not in ("", login):
            self._redis.delete(login_key(account.login))

    def sign_in(self, login: str, password: str) -> Account:
        account = self._with_login(login)
        # An unknown login takes as long to refuse as a wrong password.
        if _matches(account.password_hash if account else _decoy_hash(), password) and account:
            return account
        raise Unauthorized("The login or the password is wrong.")

    def check_password(self, account: Account, password: str) -> None:
        """A guest has none to check."""
        if account.password_hash and not _matches(account.password_hash, password):
            raise Forbidden("The current password is wrong.")

    def ask_reset(self, login: str) -> None:
        account = self._with_login(login)
        if account and account.email_confirmed:
            self._outbox.add(Message(account.id, "mail", "reset", secrets.token_hex(4)))

    def reset_password(self, link: str, password: str) -> Account:
        account = self.follow(link, "reset")
        self._save(account.id, password_hash=_hash(password))
        self._players.revoke_all(account.id)
        return account

    def renew_resume_link(self, player: str) -> None:
        self._save(player, resume_nonce=secrets.token_hex(8))

    # Notices

    def set_email(self, player: str, email: str, current_password: str) -> None:
        """It can reset the password, so changing it takes the password."""
        account = self.get(player)
        if not account.login:
            raise InvalidRequest("Add a login and a password first, so that a mail's link can sign you in.")
        self.check_password(account, current_password)
        address = _checked_email(email) if email else ""
        confirmed = address if address == account.confirmed_email else ""
        self._save(player, email=address, confirmed_email=confirmed)
        if address and not confirmed:
            self._outbox.add(Message(player, "mail", "confirm", secrets.token_hex(4)))

    def confirm_email(self, link: str) -> None:
        account = self.follow(link, "confirm")
        self._save(account.id, confirmed_email=account.email)

    def set_mail_notices(self, player: str, on: bool) -> None:
        self._save(player, mail_notices=str(on).lower())

    def set_webhook(self, player: str, url: str) -> None:
        self._save(player, webhook=url, webhook_secret=secrets.token_hex(24) if url else "")

    # Links

    def link(self, account: Account, purpose: Purpose) -> str:
        return self._signer(purpose).dumps([account.id, self._standing(account, purpose)])

    def follow(self, link: str, purpose: Purpose) -> Account:
        with suppress(BadData):
            player, standing = self._signer(purpose).loads(link, max_age=_LINK_SECONDS.get(purpose))
            account = self.find(player)
            if account and standing == self._standing(account, purpose):
                return account
        raise InvalidRequest("This link has expired, or has been used or replaced.")

    def erase(self, player: str) -> None:
        """The log keeps only the id, so every match still verifies."""
        account = self.get(player)
        if account.login:
            self._redis.delete(login_key(account.login))
        self._players.revoke_all(player)
        self._redis.delete(*(player_key(player, part) for part in _PERSONAL_PARTS))

    def _standing(self, account: Account, purpose: Purpose) -> str:
        """A link dies when this changes. So a reset works once, and a resume link ends with a password."""
        facts = {
            "resume": [account.resume_nonce, account.password_hash],
            "reset": [account.email, account.password_hash],
        }
        return self._store.sign(*facts.get(purpose, [account.email])).hex()[:12]

    def _signer(self, purpose: Purpose) -> URLSafeTimedSerializer:
        return URLSafeTimedSerializer(self._store.sign("links"), salt=purpose)

    def _with_login(self, login: str) -> Account | None:
        player = self._redis.get(login_key(folded_login(login)))
        account = self.find(player.decode()) if player else None
        return account if account and account.login == folded_login(login) else None

    def _save(self, player: str, **fields: str) -> None:
        self._redis.hset(player_key(player), mapping=fields)


def folded_login(login: str) -> str:
    return unicodedata.normalize("NFKC", login).casefold().strip()


def login_key(login: str) -> str:
    return f"ts:login:{login}"


def _hash(password: str) -> str:
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise InvalidRequest(f"A password has {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters.")
    return _hasher.hash(unicodedata.normalize("NFKC", password))


def _matches(hashed: str, password: str) -> bool:
    try:
        return _hasher.verify(hashed, unicodedata.normalize("NFKC", password))
    except VerificationError:
        return False


@cache
def _decoy_hash() -> str:
    return _hash(secrets.token_hex(16))


def _checked_email(email: str) -> str:
    try:
        found = validate_email(
            email.strip(), check_deliverability=False, allow_smtputf8=False, test_environment=True
        )
    except EmailNotValidError as error:
        raise InvalidRequest(f"That is not an e-mail address: {error}") from error
    return found.ascii_email or found.normalized
