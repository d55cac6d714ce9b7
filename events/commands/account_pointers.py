"""Keeps the pointers from logins and addresses to players.

In a cluster they are on other nodes than the profile, so no step can change both. A pointer is therefore
written before the step and removed after it, and counts only while the profile agrees.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from redis.exceptions import LockError

from domain.contract.refusal import Busy, LoginTaken
from events.people.accounts import Account, Accounts
from events.store import keys
from events.store.store import Store

_LOCK_SECONDS, _WAIT_SECONDS = 30, 5
_DELETE_IF_OWN = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"


class AccountPointers:
    def __init__(self, store: Store, accounts: Accounts) -> None:
        self._store = store
        self._redis = store.redis
        self._accounts = accounts
        self._delete_if_own = store.redis.register_script(_DELETE_IF_OWN)

    @contextmanager
    def taking_login(self, player: str, login: str) -> Iterator[None]:
        with self._locked(login):
            if (holder := self._accounts.with_login(login)) and holder.id != player:
                raise LoginTaken("Someone else has that login.")
            self._redis.set(keys.LOGIN(login), player)
            try:
                yield
            finally:
                self._drop_login_if_unused(player, login)

    @contextmanager
    def taking_address(self, player: str, address: str) -> Iterator[None]:
        self._redis.sadd(keys.of_address(address), player)
        try:
            yield
        finally:
            self.settle_address(player, address)

    def settle_login(self, player: str, login: str) -> None:
        with self._locked(login):
            self._drop_login_if_unused(player, login)

    def settle_address(self, player: str, address: str) -> None:
        key = keys.of_address(address)
        if not self._has_address(player, key):
            self._redis.srem(key, player)
        # Read again, since they may have confirmed it just before it was removed.
        if self._has_address(player, key):
            self._redis.sadd(key, player)

    def drop_all(self, erased: Account) -> None:
        self._delete_if_own([keys.LOGIN(erased.login)], [erased.id])
        self._redis.srem(keys.of_address(erased.confirmed_email), erased.id)

    def _has_address(self, player: str, key: str) -> bool:
        account = self._accounts.find(player)
        return bool(account and keys.of_address(account.confirmed_email) == key)

    def _drop_login_if_unused(self, player: str, login: str) -> None:
        if not self._accounts.with_login(login):
            self._delete_if_own([keys.LOGIN(login)], [player])

    @contextmanager
    def _locked(self, login: str) -> Iterator[None]:
        """Without it, a pointer whose step is yet to come would look like one that a crash left behind."""
        name = keys.LOGIN_LOCK(self._store.sign("login", login).hex())
        try:
            with self._redis.lock(name, timeout=_LOCK_SECONDS, sleep=0.01, blocking_timeout=_WAIT_SECONDS):
                yield
        except LockError as error:
            raise Busy("That login is being changed. Try again.") from error
