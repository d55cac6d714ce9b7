"""One open stream, and what the gateway gives it to make its messages from."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from api.streams.connection import Connection
from events.log.loader import Loaded
from projections.render.wording import RecentWording
from projections.views.reading import Reading

STILL_HERE = b": still here\n\n"
SHARE = "turnstream.share"
"""Under this key, a request's environ may have the `Share` of its address."""


@dataclass(frozen=True, slots=True)
class Update:
    """A match that may have changed. All its streams are given the same one."""

    loaded: Loaded
    wording: RecentWording
    is_heard: bool = False
    """It came by published entries alone, so any revocation before it would have been heard too."""
    kept: dict[Hashable, Any] = field(default_factory=dict)
    """For what is not in the log. The next update has it too, unless a change was announced."""
    made: dict[Hashable, Any] = field(default_factory=dict)
    """For what several streams would each make of this update."""


class Follower(Protocol):
    def messages(self, now: Reading, update: Update) -> Iterable[bytes]: ...

    def heartbeat(self) -> bytes: ...

    def is_done(self, now: Reading) -> bool: ...

    def close(self) -> None: ...


class Share(Protocol):
    def charging(self) -> AbstractContextManager[object]: ...

    def must_end(self) -> bool:
        """If so, its client opens it again, and it is then served at a low priority."""


@dataclass(eq=False, slots=True)
class Stream:
    match_id: str
    player: str | None
    seat: int | None
    token: str
    shows_more: bool
    """Than a visitor may see. If so, no message is sent without knowing that the token stands."""
    release: Callable[[], None]
    """Frees its place in the limits."""
    follower: Follower
    connection: Connection
    share: Share | None
    presence: str | None = None
    version: int = 0
    token_checked: float = 0
    is_apart: bool = True
    """A task of its own has it, while it opens, waits for a slow reader or closes."""
    has_missed: bool = True
    """An update, while it was apart."""
