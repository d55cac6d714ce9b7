"""Refuses a write for which the store, its player or their address has no room."""

import time

from domain.contract.refusal import TooMany
from events.log.draft import Draft
from events.people.usage import BYTES_AN_EVENT, Usage, is_address
from events.store.store import Store

_MB = 2**20
_PLAYER_BYTES, _ADDRESS_BYTES = 256 * _MB, 1024 * _MB
_PLAYER_SHARE, _ADDRESS_SHARE = 1 / 16, 1 / 4
_TO_PLAY_ON = 1.5
"""Running matches can go so far past a quota, so that they can be finished."""
_FRESH_SECONDS = 2
_RETRY_SECONDS = 60


class QuotaExceeded(TooMany):
    code = "quota_exceeded"

    def __init__(self, payer: str, quota: int) -> None:
        whose = (
            "The players who signed up at your address have used their"
            if is_address(payer)
            else "You have used your"
        )
        super().__init__(
            f"{whose} share of this server's memory, {quota / _MB:.0f} MB. "
            "Finish, cancel or abandon some matches, or clear some notes, and try again in a minute. "
            "If that does not help, ask the server's operator for more.",
            _RETRY_SECONDS,
        )


class Quotas:
    def __init__(
        self, store: Store, is_on: bool, player: int | None = None, address: int | None = None
    ) -> None:
        """With no size given, a quota follows from Redis's memory limit."""
        self._room, self.usage = store.room, Usage(store.redis)
        self._is_on, self._player, self._address = is_on, player, address
        self._far_over: set[str] = set()
        self._fresh_until = 0.0

    def of(self, kind_is_address: bool) -> int:
        chosen, most, share = (
            (self._address, _ADDRESS_BYTES, _ADDRESS_SHARE)
            if kind_is_address
            else (self._player, _PLAYER_BYTES, _PLAYER_SHARE)
        )
        return chosen or min(most, int(self._room.limit * share) or most)

    def past(self, share: float) -> set[str]:
        """Those who have used this share of their quota."""
        if not self._is_on:
            return set()
        found = self.usage.at_least(share * min(self.of(False), self.of(True)))
        return {payer for payer, size in found.items() if size >= share * self.of(is_address(payer))}

    def check_draft(self, draft: Draft, player: str) -> None:
        self._room.check(draft.growth)
        if not (player and self._is_on) or draft.growth == "end":
            return
        if draft.growth == "new":
            self._check(self.usage.payers_for(player), draft.events * BYTES_AN_EVENT)
            return
        if (far_over := self._those_far_over()) and far_over & set(payers := self.usage.payers_for(player)):
            self._check(payers)

    def lets_bots_play(self, match_id: str) -> bool:
        """For a match of bots alone, which no refused command would stop."""
        far_over = self._those_far_over()
        return not (far_over and far_over & self.usage.payers_of_match(match_id))

    def _those_far_over(self) -> set[str]:
        """Every move asks, so Redis is read only now and then."""
        if time.monotonic() > self._fresh_until:
            self._fresh_until = time.monotonic() + _FRESH_SECONDS
            self._far_over = self.past(_TO_PLAY_ON)
        return self._far_over

    def check_account(self, player: str) -> None:
        """Before chat, notes or a token is added to it."""
        self._room.check("more")
        self.usage.measure_account(player)
        self._check(self.usage.payers_for(player))

    def check_sign_up(self, address: str) -> None:
        self._room.check("new")
        self._check([address])

    def _check(self, payers: list[str], more: int = 0) -> None:
        for payer, used in self.usage.of(payers).items() if self._is_on else ():
            if used + more > (quota := self.of(is_address(payer))):
                raise QuotaExceeded(payer, quota)
