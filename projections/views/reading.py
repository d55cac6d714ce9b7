"""A match as one caller may read it. Every read model starts from here, and so from the secrecy filter."""

import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from functools import cached_property

from domain.contract.event import Viewer
from domain.match import secrecy
from domain.match.record import MatchRecord
from events.engine import Engine
from events.log.live import Published, Subscription
from events.log.loader import Loaded
from events.people.players import Players
from projections.render.wording import RecentWording, Wording

HEARTBEAT_SECONDS = 15
_ROLL_SECONDS = 0.1


@dataclass(frozen=True)
class Reading:
    engine: Engine
    loaded: Loaded
    player: str | None
    viewer: Viewer
    wording_for: Callable[[Loaded, Players], Wording] = Wording.of

    @classmethod
    def of(cls, engine: Engine, match_id: str, player: str | None, seat: int | None = None) -> "Reading":
        loaded = engine.loader.load(match_id)
        return cls(engine, loaded, player, secrecy.viewer_for(loaded.match, player, seat))

    @property
    def record(self) -> MatchRecord:
        return self.loaded.record

    @cached_property
    def wording(self) -> Wording:
        return self.wording_for(self.loaded, self.engine.players)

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
        return Reading.of(self.engine, self.record.id, self.player, self.viewer.seat)

    def when(self, holds: Callable[[MatchRecord], bool], seconds: float) -> "Reading":
        """The match as soon as something holds of it, or as it stands when the time is up."""
        if holds(self.record):
            return self
        deadline = time.monotonic() + seconds
        with self.engine.live.watch(self.record.id) as subscription:
            while not holds((now := self.again()).record) and time.monotonic() < deadline:
                subscription.wait(deadline - time.monotonic())
        return now

    def follow(self) -> Generator["Reading", None, None]:
        """The match now, then whenever it may have changed, and at least once a heartbeat."""
        engine, match_id, wording = self.engine, self.record.id, RecentWording()
        with engine.live.watch(match_id) as subscription:
            loaded = engine.loader.load(match_id)
            while True:
                viewer = secrecy.viewer_for(loaded.match, self.player, self.viewer.seat)
                yield Reading(engine, loaded, self.player, viewer, wording)
                loaded = engine.loader.after(match_id, _news_with_its_rolls(subscription))

    def at(self, version: int) -> "Reading":
        """The match at a past version, with the secrets that it then held."""
        then = self.engine.loader.at(self.loaded, version)
        return replace(self, loaded=then, viewer=secrecy.looking_back(self.viewer, then.match))

    def seen_as(self, then: "Reading") -> "Reading":
        """Today's match, with what is undone today, through the eyes of an earlier reading."""
        return replace(self, viewer=then.viewer)

    def with_hindsight(self, version: int) -> "Reading":
        """The match at a past version, with whatever has become open since."""
        return replace(self, loaded=self.engine.loader.at(self.loaded, version))


def _news_with_its_rolls(subscription: Subscription) -> list[Published]:
    """Dice follow their action within moments, and a viewer is better told of both at once."""
    news = subscription.wait(HEARTBEAT_SECONDS)
    deadline = time.monotonic() + _ROLL_SECONDS
    while news and news[-1].rolling and (more := subscription.wait(deadline - time.monotonic())):
        news += more
    return news
