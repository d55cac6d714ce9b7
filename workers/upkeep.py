"""What the server does to every unfinished match: after a change of code, and after a restore."""

import hashlib
import logging
from collections.abc import Callable, Iterable

from domain.match import upkeep
from domain.match.commit import Decision
from domain.match.match import Match
from domain.plugins.registry import installed_games
from events.log.listing import last_events
from events.log.match_writer import MatchWriter
from events.log.snapshots import code_fingerprint
from events.log.streams import Log
from events.log.writer import Command
from events.store import keys
from events.store.connection import REDIS_ERRORS

logger = logging.getLogger(__name__)


def check_running_matches(log: Log, writer: MatchWriter) -> None:
    """Once for each change of code, so that players hear of new rules or a stall without trying a move."""
    code = repr([(game.id, game.rules_version, code_fingerprint(game.folder)) for game in installed_games()])
    redis, fingerprint = writer.store.redis, hashlib.sha256(code.encode()).hexdigest()
    if redis.get(keys.REVIEWED()) == fingerprint.encode():
        # A process that lacked the game may have stalled a match since.
        idle = (each.match for each in last_events(writer.store) if each.leaves_it_idle)
        _on_each(idle, writer, upkeep.review)
        return
    # Or a review that is cut short would not be made good, if the code then went back to what it was.
    redis.delete(keys.REVIEWED())
    _on_each(log.unfinished_ids(), writer, upkeep.review)
    redis.set(keys.REVIEWED(), fingerprint)


def note_restore(log: Log, writer: MatchWriter) -> None:
    _on_each(log.unfinished_ids(), writer, upkeep.note_restore)


def _on_each(
    match_ids: Iterable[str], writer: MatchWriter, decide: Callable[[Match], Decision | None]
) -> None:
    for match_id in match_ids:
        try:
            writer.execute(match_id, Command.of(""), lambda now: decide(now.match))
            if stall := writer.loader.load(match_id).record.stall:
                logger.warning("Match %s has stalled (%s). `upgrade-check` says more.", match_id, stall.why)
        except REDIS_ERRORS:
            raise
        except Exception as error:
            logger.error("Match %s cannot be read: %r", match_id, error)
