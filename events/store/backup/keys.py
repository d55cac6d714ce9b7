"""What each key of the store is, to a backup. One that is not known here is kept."""

import re
from collections.abc import Callable, Iterable, Sequence

from events.store.store import CACHE_PREFIX, RESTORING_KEY, VIEW_PREFIX

Progress = Callable[[Sequence[str], str], Iterable[str]]
"""Goes through things, and shows how far it is. Its second argument says what they are."""

OURS = "ts:"
OF_A_MATCH = re.compile(r"ts:\{(?P<partition>\d+)\}:(?!due:)(?P<part>[^:]+):(?P<whose>[a-z0-9]+)")
OF_A_PLAYER = re.compile(r"ts:player:\{(?P<whose>[^}]+)\}:(?P<part>.+)")

_OF_A_PARTITION = re.compile(r"ts:\{\d+\}:(feed|due:.*)")


def can_be_made_again(key: str) -> bool:
    prefixes = (CACHE_PREFIX, VIEW_PREFIX, "ts:limits", RESTORING_KEY)
    return key.startswith(prefixes) or bool(_OF_A_PARTITION.fullmatch(key))
