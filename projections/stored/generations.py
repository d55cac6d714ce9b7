"""Generations let a projection be rebuilt beside the one in use, and then replace it in one step."""

import secrets
from typing import Any

from domain.contract.refusal import Busy
from events.store import keys

# A reader may have just looked up the old generation, so its keys expire and are not deleted.
_LINGER_SECONDS = 60

_SWAP = """
if redis.call('HGET', KEYS[1], 'building') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], 'current', ARGV[1])
return 1
"""


def current(redis: Any, name: str) -> str:
    return str((redis.hget(keys.GENERATIONS(name), "current") or b"").decode())


def building(redis: Any, name: str) -> str:
    return str((redis.hget(keys.GENERATIONS(name), "building") or b"").decode())


def checkpoints(redis: Any, name: str, generation: str) -> dict[int, str]:
    """For each partition, the last pointer of the feed that this generation has taken in."""
    reached = redis.hgetall(keys.CHECKPOINT(name, generation))
    return {int(partition): at.decode() for partition, at in reached.items()}


def begin(redis: Any, name: str) -> str:
    generation = f"{secrets.token_hex(4)}:"
    redis.hset(keys.GENERATIONS(name), "building", generation)
    return generation


def swap_in(redis: Any, name: str, generation: str) -> None:
    if not redis.eval(_SWAP, 1, keys.GENERATIONS(name), generation):
        raise Busy("Another rebuild began after this one, and takes its place.")


def expire_unused(redis: Any, name: str) -> None:
    """Clears away earlier generations, and what rebuilds that were stopped or overtaken have left."""
    prefix, own_key = keys.PROJECTION(name), keys.GENERATIONS(name)
    # Listed first, so that no key of a rebuild that begins meanwhile is taken for an old one.
    found = [key.decode() for key in redis.scan_iter(f"{prefix}*", count=1000)]
    in_use, building = redis.hmget(own_key, ["current", "building"])
    if in_use is None:
        return
    kept = own_key, prefix + in_use.decode(), prefix + building.decode()
    batch = redis.pipeline(transaction=False)
    for key in (key for key in found if not key.startswith(kept)):
        batch.expire(key, _LINGER_SECONDS, nx=True)
        if len(batch) >= 1000:
            batch.execute()
    batch.execute()
