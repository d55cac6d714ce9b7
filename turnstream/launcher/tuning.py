"""What a process sets for itself, to start quickly and to serve for a long time."""

import gc
import resource
from contextlib import suppress

_OPEN_FILES = 65_536


def collect_seldom() -> None:
    """Copying a state makes many objects, so by default the collector would run on almost every move."""
    gc.set_threshold(20_000)


def finish_startup() -> None:
    """Freezes what start-up loaded, so that the collector never scans it again."""
    gc.collect()
    gc.freeze()
    collect_seldom()
    allow_many_files()


def allow_many_files() -> None:
    """Each live stream is an open file, and many systems start a process with room for 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
