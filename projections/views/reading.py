"""A match as one caller may read it. Every read of a board or of events starts here."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from domain.contract.event import Viewer
from domain.match import secrecy
from domain.match.record import MatchRecord
from events.exports.signing import Signer
from events.log.live import Subscriber
from events.log.loader import Loaded, Loader
from events.log.rematches import RematchLogs, current_rematch, playing_on_command
from events.packs.stored import StoredPacks
from events.people.players import Players
from events.store.uptime import Uptime
from projections.render.wording import RecentWording, Wording

HEARTBEAT_SECONDS = 15


@dataclass(frozen=True)
class MatchReader:
    rematches: RematchLogs
    loader: Loader
    subscriber: Subscriber
    players: Players
    packs: StoredPacks
    signer: Signer
    uptime: Uptime

    def read(self, match_id: str, player: str | None, seat: int | None = None) -> "Reading":
        """The match as it stands, from one of the player's seats or as a spectator."""
        loaded = self.loader.load(match_id)
        return Reading(self, loaded, player, secrecy.viewer_for(loaded.match, player, seat))

    def rematch_of(self, match_id: str) -> str | None:
        return current_rematch(self.loader, self.rematches.load(match_id))

    def played_on_in(self, match_id: str) -> str | None:
        fork_id = self.rematches.store.match_id_for(playing_on_command(match_id))
        return fork_id if self.loader.exists(fork_id) else None


@dataclass(frozen=True)
class Reading:
    reader: MatchReader
    loaded: Loaded
    player: str | None
    viewer: Viewer
    wording_for: Callable[[Loaded, Players], Wording] = field(default_factory=RecentWording)

    @property
    def record(self) -> MatchRecord:
        return self.loaded.record

    @cached_property
    def wording(self) -> Wording:
        return self.wording_for(self.loaded, self.reader.players)

    @property
    def own_seats(self) -> list[int]:
        return self.record.seats_of(self.player)

    @property
    def is_host(self) -> bool:
        return self.player == self.record.terms.host

    def from_seat(self, seat: int | None) -> "Reading":
        return replace(self, viewer=secrecy.viewer_for(self.loaded.match, self.player, seat))

    def again(self) -> "Reading":
        """The match as it stands now."""
        return self.reader.read(self.record.id, self.player, self.viewer.seat)

    def when(self, holds: Callable[[Loaded], bool], seconds: float) -> "Reading":
        """The match as soon as something holds of it, or as it stands when the time is up."""
        if holds(self.loaded):
            return self
        deadline = time.monotonic() + seconds
        with self.reader.subscriber.watch(self.record.id) as subscription:
            while not holds((now := self.again()).loaded) and time.monotonic() < deadline:
                subscription.wait(deadline - time.monotonic())
        return now

    def at(self, version: int) -> "Reading":
        """The match at a past version, with the secrets that it then held."""
        then = self.reader.loader.at(self.loaded, version)
        return replace(self, loaded=then, viewer=secrecy.looking_back(self.viewer, then.match))

    def seen_as(self, then: "Reading") -> "Reading":
        """The match as it stands, showing no more secrets than an earlier reading did."""
        return replace(self, viewer=then.viewer)

    def with_hindsight(self, version: int) -> "Reading":
        """The match at a past version, with whatever has become open since."""
        return replace(self, loaded=self.reader.loader.at(self.loaded, version))
