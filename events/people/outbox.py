"""Messages that are yet to be sent. It holds no address and no name: those are looked up when sending."""

from typing import Literal

import msgspec
from msgspec import Struct

from events.store import clock, keys
from events.store.store import Store

Channel = Literal["mail", "webhook"]
News = Literal["undo_granted", "undo_refused", "timed_out", "forfeit", "seat_offered", "seat_lost", "paused"]
"""Of something that happened. The other notices are of how a match stands, and lapse when that changes."""
MessageKind = Literal["turn", "undo", "deadline", "stall", "rematch", "end", News, "confirm", "reset"]

REMEMBERED_SECONDS = 40 * 24 * 3600
_DUE, _TRIES = keys.OUTBOX(), keys.OUTBOX_TRIES()
_ADD = """
if redis.call('SET', KEYS[2], 1, 'NX', 'EX', ARGV[3]) then redis.call('ZADD', KEYS[1], ARGV[2], ARGV[1]) end
"""
_CLAIM = """
local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, 100)
for _, message in ipairs(due) do redis.call('ZADD', KEYS[1], ARGV[2], message) end
return due
"""


class Message(Struct, frozen=True, array_like=True):
    """`occasion` tells messages of one kind apart, such as the version at which a turn began."""

    player: str
    channel: Channel
    kind: MessageKind
    occasion: str
    match: str = ""

    @property
    def key(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def from_key(cls, key: str | bytes) -> "Message":
        return msgspec.json.decode(key, type=cls)


class Outbox:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis
        self._add = store.redis.register_script(_ADD)
        self._claim = store.redis.register_script(_CLAIM)

    def add(self, message: Message, when: int | None = None) -> None:
        """Adding the same message again does nothing, even after it was sent."""
        arguments = [message.key, when or clock.now(), REMEMBERED_SECONDS]
        self._add([_DUE, keys.OUTBOX_ADDED(message.key)], arguments)

    def claim_due(self, lease_ms: int) -> list[Message]:
        """The messages that are due. If a claimed one is neither done nor put off, it falls due again."""
        return list(map(Message.from_key, self._claim([_DUE], [clock.now(), clock.now() + lease_ms])))

    def holds(self, message: Message) -> bool:
        return self._redis.zscore(_DUE, message.key) is not None

    def put_off(self, message: Message, until: int) -> None:
        self._redis.zadd(_DUE, {message.key: until}, xx=True)

    def count_failure(self, message: Message) -> int:
        return int(self._redis.hincrby(_TRIES, message.key))

    def done(self, message: Message) -> None:
        self._redis.pipeline(transaction=False).zrem(_DUE, message.key).hdel(_TRIES, message.key).execute()
