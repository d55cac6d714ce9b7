"""Holds a web process's streams. An idle one is only a socket, and one short task sends a move to all."""

import _thread
import logging
import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from math import inf
from threading import Lock
from typing import Any

from api.request_counts import note_open_streams
from api.streams.few_at_once import FewAtOnce, opening
from api.streams.stream import Stream, Update
from domain.contract.refusal import Refusal
from domain.match import secrecy
from events.log.live import EVERY_MATCH, Published
from events.people.presence import Presence
from events.store.connection import REDIS_ERRORS
from projections.render.wording import RecentWording
from projections.views.reading import HEARTBEAT_SECONDS, MatchReader, Reading

logger = logging.getLogger(__name__)

_ROLL_SECONDS = 0.1
"""An action waits so long for its dice, so that a viewer gets both in one update."""
_QUIET_HEARTBEATS = 20
"""After so many, a match is read afresh, for what nobody announces, such as a new name."""
_KEPT_SECONDS, _TOKEN_SECONDS = 60, 10
_LONGEST_TURN_SECONDS = 0.02
_NO_STORE = b": The server cannot use its store just now. Connect again.\nretry: 1000\n\n"


class _Ended(Exception):
    pass


@dataclass(eq=False, slots=True)
class _Followed:
    id: str
    last_beat: float
    streams: dict[Stream, None] = field(default_factory=dict)
    people: Collection[str] = ()
    unread: list[Published] = field(default_factory=list)
    is_running: bool = False
    has_news: bool = False
    needs_beat: bool = False
    quiet_beats: int = 0
    dice_awaited_until: float = 0
    wording: RecentWording = field(default_factory=RecentWording)
    kept: dict[Hashable, Any] = field(default_factory=dict)
    kept_until: float = 0


class Gateway:
    def __init__(self, reader: MatchReader, presence: Presence, hears_in_order: bool) -> None:
        """A cluster's nodes may pass on a move before a revocation that came first."""
        self._reader, self._presence, self._hears_in_order = reader, presence, hears_in_order
        self._lock = Lock()
        self._matches: dict[str, _Followed] = {}
        self._players: dict[str, list[Stream]] = {}
        self._awaiting_dice = deque[tuple[float, _Followed]]()
        self._serving, self._beating, self._is_beating = FewAtOnce(), FewAtOnce(), False
        self.open = 0
        self.open_by = Counter[str]()
        reader.subscriber.on_message(self._hear)

    def count(self, whose: str) -> Callable[[], None]:
        """A stream counts from its request until the result is first called."""
        with self._lock:
            self.open += 1
            self.open_by[whose] += 1
            note_open_streams(self.open)
        counted = [whose]

        def release() -> None:
            with self._lock:
                if counted:
                    self.open -= 1
                    note_open_streams(self.open)
                    self.open_by[counted.pop()] -= 1
                    if not self.open_by[whose]:
                        del self.open_by[whose]

        return release

    def add(self, stream: Stream) -> None:
        self._reader.subscriber.start()
        with self._lock:
            followed = self._matches.get(stream.match_id) or _Followed(stream.match_id, time.monotonic())
            followed.streams[stream], self._matches[followed.id] = None, followed
            if stream.player:
                self._players.setdefault(stream.player, []).append(stream)
            if not self._is_beating:
                self._is_beating = True
                _spawn(self._beat)
        _spawn(self._open, stream)

    def look_for_hang_ups(self, match_id: str) -> None:
        with self._lock:
            if followed := self._matches.get(match_id):
                followed.needs_beat = True
                self._wake(followed)

    def close(self) -> None:
        for stream in [stream for followed in list(self._matches.values()) for stream in followed.streams]:
            if not stream.is_apart:
                stream.is_apart = True
                self._end(stream, _Ended())

    def _hear(self, published: Published) -> None:
        if followed := self._matches.get(published.match_id):
            self._tell(followed, published)
        elif published.match_id == EVERY_MATCH:
            for each in list(self._matches.values()):
                self._tell(each, Published(each.id))
        elif published.entry is None:
            self._hear_of_player(published.match_id)

    def _hear_of_player(self, player: str) -> None:
        watched = {each.match_id for each in self._players.get(player, ())}
        for each in list(self._matches.values()):
            if player in each.people or each.id in watched:
                self._tell(each, Published(each.id))

    def _tell(self, followed: _Followed, published: Published) -> None:
        with self._lock:
            followed.unread.append(published)
            if not published.rolling:
                followed.has_news = True
                self._wake(followed)
            elif not followed.dice_awaited_until:
                followed.dice_awaited_until = time.monotonic() + _ROLL_SECONDS
                self._awaiting_dice.append((followed.dice_awaited_until, followed))
                if len(self._awaiting_dice) == 1:
                    _spawn(self._give_up_on_dice)

    def _wake(self, followed: _Followed) -> None:
        if not followed.is_running:
            followed.is_running = True
            _spawn(self._run, followed)

    def _give_up_on_dice(self) -> None:
        while True:
            time.sleep(_ROLL_SECONDS / 2)
            with self._lock:
                while self._awaiting_dice and self._awaiting_dice[0][0] <= time.monotonic():
                    until, followed = self._awaiting_dice.popleft()
                    if followed.dice_awaited_until == until:
                        followed.has_news = True
                        self._wake(followed)
                if not self._awaiting_dice:
                    return

    def _beat(self) -> None:
        while self._is_beating:
            time.sleep(min(1, HEARTBEAT_SECONDS))
            with self._lock:
                now = time.monotonic()
                for followed in self._matches.values():
                    if now > followed.last_beat + HEARTBEAT_SECONDS:
                        followed.last_beat = inf
                        _spawn(self._beat_in_turn, followed)
                if not self._matches:
                    self._is_beating = False
                    return

    def _beat_in_turn(self, followed: _Followed) -> None:
        """A page's heartbeat reads Redis, so many take long. They wait here, where they hold up no move."""
        with self._beating():
            with self._lock:
                followed.last_beat, followed.needs_beat = time.monotonic(), True
                if followed.is_running:
                    return
                followed.is_running = True
            self._run(followed)

    def _run(self, followed: _Followed) -> None:
        while True:
            with self._lock:
                followed.is_running = followed.has_news or followed.needs_beat
                if not followed.is_running:
                    return
                followed.quiet_beats = 0 if followed.has_news else followed.quiet_beats + 1
                if followed.quiet_beats >= _QUIET_HEARTBEATS:
                    followed.unread.append(Published(followed.id))
                    followed.has_news, followed.quiet_beats = True, 0
                streams, published = [], None
                if followed.has_news:
                    published, followed.unread, followed.dice_awaited_until = followed.unread, [], 0
                    if not all(each.entry for each in published):
                        followed.wording, followed.kept_until = RecentWording(), 0
                followed.has_news = followed.needs_beat = False
                for stream in followed.streams:
                    if stream.is_apart:
                        stream.has_missed |= published is not None
                    else:
                        streams.append(stream)
            if streams:
                with nullcontext() if published is None else self._serving():
                    self._serve(streams, followed, published)

    def _serve(self, streams: list[Stream], followed: _Followed, published: list[Published] | None) -> None:
        try:
            update = None if published is None else self._update(followed, published)
        except Exception as error:
            for stream in streams:
                self._set_apart(stream, self._end, error)
            return
        turn_ends = time.monotonic() + _LONGEST_TURN_SECONDS
        for stream in streams:
            try:
                with stream.share.charging() if stream.share else nullcontext():
                    messages = self._messages(stream, update)
                    if rest := next(filter(None, map(stream.connection.send, messages)), None):
                        self._set_apart(stream, self._catch_up, rest, messages)
            except Exception as error:
                self._set_apart(stream, self._end, error)
            if time.monotonic() > turn_ends:
                time.sleep(0.001)  # Lets other requests in.
                turn_ends = time.monotonic() + _LONGEST_TURN_SECONDS

    def _update(self, followed: _Followed, published: list[Published]) -> Update:
        loaded = self._reader.loader.after(followed.id, published)
        followed.people = loaded.record.people()
        if time.monotonic() > followed.kept_until:
            followed.kept, followed.kept_until = {}, time.monotonic() + _KEPT_SECONDS
        entries = [each.entry for each in published if each.entry]
        is_heard = len(entries) == len(published) and entries[-1].head == loaded.hash
        return Update(loaded, followed.wording, is_heard, followed.kept)

    def _messages(self, stream: Stream, update: Update | None) -> Iterator[bytes]:
        """With no update, a heartbeat. It raises when the stream is to end."""
        if stream.connection.has_hung_up():
            raise ConnectionResetError
        if update is None:
            yield stream.follower.heartbeat()
        elif not (update.is_heard and update.loaded.record.version < stream.version):
            self._check_token(stream, update)
            # If the right to watch has gone, the stream ends, and the next connection is told why.
            viewer = secrecy.viewer_for(update.loaded.match, stream.player, stream.seat)
            now = Reading(self._reader, update.loaded, stream.player, viewer, update.wording)
            yield from stream.follower.messages(now, update)
            stream.version = now.record.version
            if stream.follower.is_done(now):
                raise _Ended
        if stream.share and stream.share.must_end():
            raise _Ended

    def _check_token(self, stream: Stream, update: Update) -> None:
        is_sure = update.is_heard and (self._hears_in_order or not stream.shows_more)
        if stream.player and not (is_sure and time.monotonic() < stream.token_checked + _TOKEN_SECONDS):
            stream.token_checked = time.monotonic()
            if not self._reader.players.has_token(stream.player, stream.token):
                raise _Ended

    def _set_apart(self, stream: Stream, task: Callable[..., None], *arguments: object) -> None:
        stream.is_apart = True
        _spawn(task, stream, *arguments)

    def _open(self, stream: Stream) -> None:
        if stream.player:
            with opening():
                stream.presence = self._presence.opened(stream.player, stream.match_id)
        self._catch_up(stream, b"", ())

    def _catch_up(self, stream: Stream, rest: bytes, messages: Iterable[bytes]) -> None:
        """Waits for the reader, however slow, until the stream can be served with its match's others."""
        connection = stream.connection
        try:
            with stream.share.charging() if stream.share else nullcontext():
                connection.send_rest(rest)
                while True:
                    for message in messages:
                        connection.send_rest(connection.send(message))
                    with self._lock:
                        stream.is_apart, stream.has_missed = stream.has_missed, False
                        if not stream.is_apart:
                            return
                    with opening():
                        loaded = self._reader.loader.load(stream.match_id)
                        self._matches[stream.match_id].people = loaded.record.people()
                        messages = self._messages(stream, Update(loaded, RecentWording()))
                        # A page is drawn for its first message.
                        messages = chain(list(islice(messages, 1)), messages)
        except Exception as error:
            self._end(stream, error)

    def _end(self, stream: Stream, cause: Exception) -> None:
        with self._lock:
            del self._matches[stream.match_id].streams[stream]
            if not self._matches[stream.match_id].streams:
                del self._matches[stream.match_id]
            if stream.player:
                self._players[stream.player].remove(stream)
                if not self._players[stream.player]:
                    del self._players[stream.player]
        try:
            with opening(), suppress(Refusal, *REDIS_ERRORS):
                if stream.presence:
                    self._presence.closed(stream.presence)
                stream.follower.close()
        finally:
            stream.release()
            if isinstance(cause, (_Ended, Refusal, *REDIS_ERRORS)):
                stream.connection.close(_NO_STORE if isinstance(cause, REDIS_ERRORS) else b"")
            else:
                stream.connection.drop()
                if not isinstance(cause, OSError):
                    logger.error("A stream of match %s failed", stream.match_id, exc_info=cause)


def _spawn(task: Callable[..., None], *arguments: object) -> None:
    """A greenlet, in a web process. `threading.Thread` would cost as much as the task."""
    _thread.start_new_thread(task, arguments)
