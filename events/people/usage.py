"""What Redis holds for each player, and for each address from which players have signed up."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any, Literal, NamedTuple

from events.store import keys
from events.store.room import EVEN_IF_FULL
from events.store.store import Store
from events.store.text import text_of

Thing = Literal["match", "group", "account"]

ADDRESS_FIELD = "signed_up_at"
"""Of a profile: the id of the address."""
BYTES_AN_EVENT = 400
"""With its receipt, and its share of the snapshots. See "Sizing" in docs/operating.md."""
BYTES_WHILE_RUNNING = 100_000
"""What an unfinished match costs its host in advance, since bots can go on filling it."""

BYTES_ONCE_ARCHIVED = 1000
"""What each payer of a match goes on paying, for its place in lists and statistics."""

_BYTES_A_TEXT = 200
_ADDRESS_MARK = "@"
# KEYS: the totals, and one thing's payers.
# ARGV: what each payer is to go on paying, if the thing's charges are dropped. Then version, payer and bytes.
_CHARGE = f"""{EVEN_IF_FULL}
local function add(payer, bytes)
  if tonumber(redis.call('ZINCRBY', KEYS[1], bytes, payer)) <= 0 then redis.call('ZREM', KEYS[1], payer) end
end
if ARGV[1] ~= '' then
  local old = redis.call('HGETALL', KEYS[2])
  for i = 1, #old, 2 do
    if old[i] ~= 'version' then add(old[i], ARGV[1] - old[i + 1]) end
  end
  redis.call('DEL', KEYS[2])
end
local reached = tonumber(redis.call('HGET', KEYS[2], 'version') or -1)
for i = 2, #ARGV, 3 do
  if tonumber(ARGV[i]) > reached then
    redis.call('HSET', KEYS[2], 'version', ARGV[i])
    redis.call('HINCRBY', KEYS[2], ARGV[i + 1], ARGV[i + 2])
    add(ARGV[i + 1], ARGV[i + 2])
  end
end
"""


class Charge(NamedTuple):
    version: int
    payer: str
    size: int


@lru_cache(10_000)
def network_of(address: str) -> str:
    """One subscriber has a whole IPv6 network, and can pick any address in it."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or ip_network((parsed, 64), strict=False))
    return address


def address_id(store: Store, address: str) -> str:
    """The address itself is stored nowhere."""
    return _ADDRESS_MARK + store.sign("address", network_of(address)).hex()[:12]


def is_address(payer: str) -> bool:
    return bool(re.fullmatch(rf"{_ADDRESS_MARK}[0-9a-f]{{12}}", payer))


class Usage:
    def __init__(self, redis: Any) -> None:
        self._redis = redis
        self._charge = redis.register_script(_CHARGE)

    def payers_for(self, player: str) -> list[str]:
        address = self._redis.hget(keys.PROFILE(player), ADDRESS_FIELD)
        return [player, text_of(address)] if address else [player]

    def charge(self, thing: Thing, its_id: str, charges: Iterable[Charge], left: int | None = None) -> None:
        """Charges for a version that has been paid for are passed over, so it is safe to repeat."""
        words = [word for each in charges for word in each]
        self._charge([keys.USAGE(), keys.USAGE_OF(thing, its_id)], ["" if left is None else left, *words])

    def set_cost(self, thing: Thing, its_id: str, player: str, size: int) -> None:
        self.charge(thing, its_id, (Charge(0, each, size) for each in self.payers_for(player)), left=0)

    def release(self, thing: Thing, its_id: str, left: int = 0) -> None:
        self.charge(thing, its_id, (), left)

    def cost_of(self, thing: Thing, its_id: str, payer: str) -> int:
        return int(self._redis.hget(keys.USAGE_OF(thing, its_id), payer) or 0)

    def payers_of_match(self, match_id: str) -> set[str]:
        return set(map(text_of, self._redis.hkeys(keys.USAGE_OF("match", match_id))))

    def measure_account(self, player: str) -> None:
        """A typed text also has a line or an event that refers to it."""
        batch = self._redis.pipeline(transaction=False).hlen(keys.TEXTS(player))
        for key in keys.OF_A_PLAYER:
            batch.memory_usage(key(player), samples=50)
        texts, *sizes = batch.execute(raise_on_error=False)
        # A deleted account has no keys.
        if size := texts * _BYTES_A_TEXT + sum(each for each in sizes if isinstance(each, int)):
            self.set_cost("account", player, player, size)

    def of(self, payers: list[str]) -> Mapping[str, int]:
        totals = self._redis.zmscore(keys.USAGE(), payers)
        return {payer: int(total or 0) for payer, total in zip(payers, totals, strict=True)}

    def at_least(self, size: float) -> Mapping[str, int]:
        """The largest first."""
        found = self._redis.zrevrangebyscore(keys.USAGE(), "+inf", size, withscores=True)
        return {text_of(payer): int(total) for payer, total in found}
