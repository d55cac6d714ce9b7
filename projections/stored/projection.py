"""What the projector needs of a read model that follows the feed."""

from typing import Protocol

from events.log.loader import Loaded


class Projection(Protocol):
    name: str
    """All its keys begin with `keys.PROJECTION(name)`, so that they can be deleted together."""

    def update(self, loaded: Loaded) -> None:
        """Take in a match as it now stands. It must be safe to repeat."""
