"""An open store: its Redis, its partitions and its secret."""

import base64
import hmac
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from events.store.archive import Archive
from events.store.batcher import Batcher
from events.store.guard import Guard
from events.store.keys import Key
from events.store.replicas import Replicas
from events.store.room import Room


@dataclass(frozen=True)
class Store:
    redis: Any
    """Untyped, because redis-py's types include replies that protocol 2 never gives."""
    partitions: int
    secret: bytes = field(repr=False)
    replicas: Replicas
    guard: Guard = field(compare=False)

    @cached_property
    def batcher(self) -> Batcher:
        return Batcher(self.redis)

    @cached_property
    def archive(self) -> Archive:
        return Archive(self.redis)

    @cached_property
    def room(self) -> Room:
        return Room(self.redis)

    def check(self) -> None:
        """Raises a Redis error unless Redis still holds this store, and is fit to."""
        self.guard.check_in_use(self.redis)

    def name_for(self, purpose: str) -> str:
        """For channels, which all of a Redis's databases share, and queues, whose Redis others may use."""
        database = self.redis.get_connection_kwargs().get("db", 0)
        return self.sign(purpose, self.guard.copy or "", str(database)).hex()[:8]

    def partition_of(self, match_id: str) -> int:
        return zlib.crc32(match_id.encode()) % self.partitions

    def match_key(self, match_id: str, key: Key) -> str:
        return key(self.partition_of(match_id), match_id)

    def sign(self, *parts: str) -> bytes:
        """Bytes that only this store can derive from the parts."""
        return hmac.digest(self.secret, repr(parts).encode(), "sha256")

    def match_id_for(self, command_id: str) -> str:
        """Derived from the command that makes the match, so that a repeat makes no second one."""
        return base64.b32encode(self.sign("match", command_id)).decode().lower()[:14]

    def delete_under(self, prefix: str) -> None:
        batch = self.redis.pipeline(transaction=False)
        for key in self.redis.scan_iter(f"{prefix}*", count=1000):
            batch.unlink(key)
            if len(batch) >= 1000:
                batch.execute()
        batch.execute()
