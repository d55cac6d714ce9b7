"""What the projector needs of a read model that is fed from the feed."""

from typing import Protocol

from events.log.loader import Loaded


class Projection(Protocol):
    prefix: str
    """All its keys start with this, its checkpoint too, so that they are deleted together."""

    def update(self, loaded: Loaded) -> None:
        """Take in a match as it now stands. It must be safe to repeat."""
