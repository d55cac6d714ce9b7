"""Events: facts in a game's own language, each with its effect, its sentence and who may see it."""

from collections.abc import Mapping
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from domain.contract.upcasting import Upcaster

StateT = TypeVar("StateT")
ContentT = TypeVar("ContentT")


class Viewer(Struct, frozen=True):
    """Who is looking: a seat, or a spectator. Once a match has ended, all is open to everyone."""

    seat: int | None = None
    all_open: bool = False

    def sees(self, owner: int) -> bool:
        """Whether this viewer may see a secret that belongs to the seat `owner`."""
        return self.all_open or self.seat == owner


class Notice(Struct, Generic[ContentT], frozen=True, forbid_unknown_fields=True):
    """Anything that a viewer is told: an event, or the cover that others see in place of a secret one."""

    def sentence(self, content: ContentT) -> str:
        raise NotImplementedError(f"{type(self).__name__} has no sentence")


class Event(Notice[ContentT], Generic[StateT, ContentT], frozen=True):
    """A stored fact. Nobody sees it before the match ends unless `seen_by` says so.

    The class's name is its stored name. To change its fields, see `upcasting.py`.
    """

    schema_version: ClassVar[int] = 1
    upcasters: ClassVar[Mapping[int, Upcaster]] = {}
    reveals: ClassVar[bool] = False
    """Whether it can show the acting seat a secret. Undo across it then needs consent."""

    def apply(self, state: StateT) -> None:
        """Write the fact into the state. Check nothing and compute no rule."""
        raise NotImplementedError(f"{type(self).__name__} has no effect")

    def seen_by(self, viewer: Viewer) -> Notice[ContentT] | None:
        """The event itself, a notice that tells part of it, or None for nothing."""
        return None


class PublicEvent(Event[StateT, ContentT], frozen=True):
    """A fact that everyone sees."""

    def seen_by(self, viewer: Viewer) -> Notice[ContentT] | None:
        return self


class PrivateEvent(Event[StateT, ContentT], frozen=True):
    """A fact that only its seat sees. The others get its cover."""

    seat: int

    def cover(self) -> Notice[ContentT] | None:
        return None

    def seen_by(self, viewer: Viewer) -> Notice[ContentT] | None:
        return self if viewer.sees(self.seat) else self.cover()


AnyEvent = Event[Any, Any]
