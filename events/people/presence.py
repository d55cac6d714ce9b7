"""Who has a match's live stream open, so that they are not also sent notices.

A stream is written down when it opens and when it closes. It counts while its process shows that it is alive,
so an idle stream costs Redis nothing.
"""

import secrets
import time
from contextlib import suppress

from events.store import keys
from events.store.connection import REDIS_ERRORS
from events.store.store import Store
from events.store.text import text_of

RENEW_SECONDS = 15
_ALIVE_SECONDS = 40
_KEPT_SECONDS = 24 * 3600


class Presence:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis
        self._process = secrets.token_hex(6)
        self._open: dict[str, str] = {}
        """Each stream's player."""
        self._unsent: dict[str, str] = {}
        """Those whose opening or closing Redis has yet to take."""
        self._all_sent = time.monotonic()

    def streams_of(self, player: str) -> int:
        return len(self._matches_of(player))

    def is_watching(self, player: str, match_id: str) -> bool:
        return match_id in self._matches_of(player)

    def opened(self, player: str, match_id: str) -> str:
        """Returns the stream's name, for `closed`."""
        stream = f"{self._process} {match_id} {secrets.token_hex(4)}"
        self._open[stream] = player
        self._send({stream: player})
        return stream

    def closed(self, stream: str) -> None:
        self._send({stream: self._open.pop(stream)})

    def renew(self) -> None:
        """Call it every RENEW_SECONDS."""
        if time.monotonic() > self._all_sent + _KEPT_SECONDS / 2:
            self._all_sent, self._unsent = time.monotonic(), self._unsent | self._open
        if self._open or self._unsent:
            unsent, self._unsent = self._unsent, {}
            if not self._send(unsent):
                # While it seemed dead, readers may have cleared its streams away.
                self._unsent |= self._open

    def _send(self, streams: dict[str, str]) -> bool:
        """Whether this process was on record as alive."""
        batch = self._redis.pipeline(transaction=False)
        batch.set(keys.WEB_PROCESS(self._process), 1, ex=_ALIVE_SECONDS, get=True)
        for stream, player in streams.items():
            if stream in self._open:
                batch.sadd(keys.WATCHING(player), stream).expire(keys.WATCHING(player), _KEPT_SECONDS)
            else:
                batch.srem(keys.WATCHING(player), stream)
        with suppress(*REDIS_ERRORS):
            return bool(batch.execute()[0])
        self._unsent |= streams
        return False

    def _matches_of(self, player: str) -> list[str]:
        streams = {each: text_of(each).split() for each in self._redis.smembers(keys.WATCHING(player))}
        processes = {words[0] for words in streams.values()}
        dead = {each for each in processes if not self._redis.exists(keys.WEB_PROCESS(each))}
        if dead:
            self._redis.srem(
                keys.WATCHING(player), *(each for each, words in streams.items() if words[0] in dead)
            )
        return [words[1] for words in streams.values() if words[0] not in dead]
