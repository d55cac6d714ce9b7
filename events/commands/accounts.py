"""Changes to an account: its login, its password, where its notices go, and its deletion."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from domain.contract.refusal import Forbidden, InvalidRequest, Unauthorized
from events.commands.account_pointers import AccountPointers
from events.commands.account_steps import AccountChanged, AccountSteps, Step
from events.people import passwords
from events.people.accounts import Account, Accounts, DeadLink, checked_address, folded_login
from events.people.outbox import Message, MessageKind, Outbox
from events.people.typed_text import checked_name
from events.people.usage import Usage
from events.store import clock, keys
from events.store.store import Store

_LOGIN = re.compile(r"[\w.@+-]{3,64}")
# It ends by itself, in case the process dies before the account is erased.
_DELETING_MS = 300_000


class AccountCommands:
    """Each change is one step. `asked_by` is the id of the caller's token."""

    def __init__(
        self, store: Store, accounts: Accounts, outbox: Outbox, on_new_channel: Callable[[str], None]
    ) -> None:
        self._redis, self._on_new_channel = store.redis, on_new_channel
        self._accounts = accounts
        self._outbox = outbox
        self._steps = AccountSteps(store)
        self._pointers = AccountPointers(store, accounts)

    def set_login(
        self,
        player: str,
        login: str,
        password: str,
        current_password: str = "",
        email: str = "",
        asked_by: str = "",
    ) -> None:
        """A changed password signs out every other device and program. A first login may bring an address."""
        login, address = folded_login(login), checked_address(email) if email else ""
        try:
            self._set_login(self._accounts.get(player), login, password, current_password, address, asked_by)
        except (Forbidden, AccountChanged):
            # The first request of a double click has already done it.
            now = self._accounts.get(player)
            is_done = now.login == login and address in ("", now.email)
            if not (is_done and now.login and passwords.matches(now.password_hash, password)):
                raise

    def _set_login(
        self, account: Account, login: str, password: str, current_password: str, address: str, asked_by: str
    ) -> None:
        self._accounts.check_password(account, current_password)
        _check_not_deleting(account)
        if not _LOGIN.fullmatch(login):
            raise InvalidRequest("A login has 3 to 64 letters, digits or any of . @ + - _, and no spaces.")
        fields = {"login": login, "password_hash": passwords.hashed(password)} | _unconfirmed_dropped(account)
        if address and not account.login:
            fields["email"] = address
        step = Step(expects=account.credentials, asked_by=asked_by, signs_out=bool(account.login))
        with self._pointers.taking_login(account.id, login):
            self._save(account.id, step, **fields)
        if account.login not in ("", login):
            self._pointers.settle_login(account.id, account.login)
        if fields.get("email"):
            self._mail(account.id, "confirm")

    def ask_reset(self, login_or_address: str, going_to: str = "") -> None:
        for account in self._accounts.known_as(login_or_address):
            if account.email_confirmed:
                with suppress(Unauthorized):
                    self._save(account.id, Step(), after_reset=going_to)
                    self._mail(account.id, "reset")

    def reset_password(self, link: str, password: str) -> Account:
        account, hashed = self._accounts.follow(link, "reset"), passwords.hashed(password)
        _check_not_deleting(account)
        step = Step(expects=account.credentials, signs_out=True)
        try:
            self._save(
                account.id, step, password_hash=hashed, after_reset="", **_unconfirmed_dropped(account)
            )
        except AccountChanged:
            raise DeadLink from None
        return replace(account, password_hash=hashed)

    def renew_resume_link(self, player: str, asked_by: str) -> None:
        """Other devices are signed out, or whoever used the old link could read the new one."""
        self._save(player, Step(asked_by=asked_by, signs_out=True), resume_nonce=secrets.token_hex(8))

    def set_email(self, player: str, email: str, current_password: str, asked_by: str = "") -> None:
        """Whoever controls the address can reset the password, so changing it takes the password."""
        account = self._accounts.get(player)
        if not account.login:
            raise InvalidRequest("Add a login and a password first, so that a mail's link can sign you in.")
        self._accounts.check_password(account, current_password)
        address, old = checked_address(email) if email else "", account.confirmed_email
        if old and address not in ("", old):
            # The confirmed address is kept meanwhile, so that a slip of the keys shuts nobody out.
            fields = {"pending_email": address}
        else:
            fields = {"email": address, "confirmed_email": old if address else "", "pending_email": ""}
        expects = {"password_hash": account.password_hash, "confirmed_email": old}
        self._save(player, Step(expects=expects, asked_by=asked_by), mail_problem="", **fields)
        if old:
            self._pointers.settle_address(player, old)
        if address not in ("", old):
            self._mail(player, "confirm")

    def confirm_email(self, link: str) -> None:
        account = self._accounts.follow(link, "confirm")
        new, old = account.latest_email, account.confirmed_email
        step = Step(expects={"email": account.email, "pending_email": account.pending_email})
        with suppress(AccountChanged), self._pointers.taking_address(account.id, new):
            self._save(account.id, step, email=new, confirmed_email=new, pending_email="")
        # The other request of a double click may have done it.
        if self._accounts.get(account.id).confirmed_email != new:
            raise DeadLink
        if old:
            self._pointers.settle_address(account.id, old)
        self._on_new_channel(account.id)

    def set_preferences(
        self,
        player: str,
        name: str | None = None,
        mail_notices: bool | None = None,
        webhook: str | None = None,
        asked_by: str = "",
    ) -> None:
        """What is None stays as it is."""
        fields = {}
        if name is not None:
            fields["name"] = checked_name(name)
        if mail_notices is not None:
            fields["mail_notices"] = str(mail_notices).lower()
        if webhook is not None:
            fields |= {"webhook_problem": "", "webhook_stopped": "false"}
            secret, by = (secrets.token_hex(24), asked_by) if webhook else ("", "")
            fields |= {"webhook": webhook, "webhook_secret": secret, "webhook_by": by}
        self._save(player, Step(asked_by=asked_by), **fields)
        if webhook:
            self._outbox.release((player, "webhook"))
        if mail_notices or webhook:
            self._on_new_channel(player)

    def set_webhook(self, player: str, url: str, asked_by: str = "") -> None:
        self.set_preferences(player, webhook=url, asked_by=asked_by)

    def begin_deletion(self, player: str, current_password: str, asked_by: str = "") -> None:
        """Either a new password comes first and this is refused, or this does and the new password is."""
        account = self._accounts.get(player)
        self._accounts.check_password(account, current_password)
        step = Step(expects={"password_hash": account.password_hash}, asked_by=asked_by, takes_away=True)
        self._save(player, step, deleting_until=str(clock.now() + _DELETING_MS))

    def erase(self, player: str, is_on_record: bool = False) -> None:
        """The log keeps only the id, so every match still verifies."""
        while account := self._accounts.find(player):
            # If either changes meanwhile, there is another pointer to drop.
            pointed_at = {"login": account.login, "confirmed_email": account.confirmed_email}
            with suppress(AccountChanged, Unauthorized):
                self._steps.take(player, Step(expects=pointed_at, erases=True, is_on_record=is_on_record))
                self._pointers.drop_all(account)
        self._redis.delete(keys.GROUPS_OF_PLAYER(player))
        Usage(self._redis).release("account", player)

    def _save(self, player: str, step: Step, **fields: str) -> None:
        self._steps.take(player, replace(step, writes={keys.PROFILE(player): fields}))

    def _mail(self, player: str, kind: MessageKind) -> None:
        self._outbox.add(Message(player, "mail", kind, secrets.token_hex(4)))


def _check_not_deleting(account: Account) -> None:
    if int(account.deleting_until or 0) > clock.now():
        raise Unauthorized("This account is being deleted.")


def _unconfirmed_dropped(account: Account) -> dict[str, str]:
    """Whoever knew the old password may have given the address, and could still confirm it."""
    return {"pending_email": ""} if account.email_confirmed else {"pending_email": "", "email": ""}
