"""Records outages, so that turn clocks can give back the time when nobody could play."""

from domain.match.line import CommitSource
from domain.match.record import MatchRecord, Span
from domain.match.silence import Silence
from events.store import clock, keys
from events.store.store import Store

BEAT_SECONDS = 2
_LONGEST_GAP_MS = 6000
_BEATS_TO_BELIEVE = 2

_BEAT = """
local last, now = tonumber(redis.call('GET', KEYS[1]) or ARGV[1]), tonumber(ARGV[1])
if now - last > tonumber(ARGV[2]) then redis.call('ZADD', KEYS[2], ARGV[1], string.format('%d', last)) end
if last == tonumber(ARGV[3]) then
  -- The clock has been set back. An outage that it recorded while it was ahead never took place.
  redis.call('ZREMRANGEBYSCORE', KEYS[2], '(' .. ARGV[1], '+inf')
elseif now < last then
  return string.format('%d', last)
end
redis.call('SET', KEYS[1], ARGV[1])
"""


class Uptime:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis
        self._room, self._beat = store.room, store.redis.register_script(_BEAT)
        self._ahead, self._beats_behind = -1, 0

    def beat(self) -> None:
        """Web servers call this. A long gap since the last beat is recorded as an outage.

        A last beat in the future is another machine's, unless it stands still for a few beats.
        """
        if not self._room.has_room_for("more"):
            return
        stale = self._ahead if self._beats_behind >= _BEATS_TO_BELIEVE else -1
        ahead = int(
            self._beat([keys.LAST_HEARTBEAT(), keys.OUTAGES()], [clock.now(), _LONGEST_GAP_MS, stale]) or -1
        )
        self._ahead, self._beats_behind = ahead, self._beats_behind + 1 if ahead == self._ahead else 0

    def known_until(self) -> int:
        """Every outage before this time is on record."""
        return int(self._redis.get(keys.LAST_HEARTBEAT()) or 0)

    def outages_until_now(self, time: int) -> list[Span]:
        """Also the gap since the last beat, which a server that has just started has yet to record."""
        last_beat = self.known_until()
        return [*self.outages_since(time), *([(last_beat, clock.now())] if last_beat else [])]

    def silence(self, record: MatchRecord, history: CommitSource) -> Silence:
        """How long the match's seats have been silent by now, with the outages left out."""
        silence = Silence(record, history, clock.now())
        if not silence.is_possible:
            return silence
        return Silence(record, history, silence.now, self.outages_until_now(record.created))

    def outages_since(self, time: int) -> list[Span]:
        found = self._redis.zrangebyscore(keys.OUTAGES(), time, "+inf", withscores=True)
        return [(int(start), int(end)) for start, end in found]
