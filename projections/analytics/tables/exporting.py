"""Brings a folder of tables up to date with the store, one match at a time. For the operator only."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain

from domain.match.engine_events import MatchCreated
from domain.match.fold import record_of
from domain.match.match import MissingGame
from domain.plugins.stored_rules import rules_for
from events.log.envelope import decode_commit, decode_commits
from events.log.event_types import event_types_of
from events.log.streams import Log
from events.packs.stored import StoredPacks
from events.store.archive.files import ArchiveUnavailable
from events.store.connection import REDIS_ERRORS
from projections.analytics.match_history import MatchHistory
from projections.analytics.tables.folder import Folder
from projections.analytics.tables.rows import Rows, is_complete, rows_of
from projections.analytics.tables.schema import installed_game
from projections.analytics.tables.writer import EVENTS_A_PART, PartWriter, writing

logger = logging.getLogger(__name__)


@dataclass
class Exported:
    finished: int = 0
    running: int = 0
    events: int = 0
    incomplete: int = 0
    failed: int = 0


def export_tables(
    log: Log,
    packs: StoredPacks,
    folder: Folder,
    progress: Callable[[list[str]], Iterable[str]] = iter,
    events_a_part: int = EVENTS_A_PART,
    afresh: bool = False,
) -> Exported:
    """`afresh` writes again those finished matches that the folder has already."""
    done = Exported()
    in_store = set(log.match_ids())
    with writing(folder, in_store, events_a_part, afresh, log.removed_ids() - in_store) as writer:
        for match_id in progress(sorted(in_store - writer.held)):
            try:
                rows = _rows(log, packs, match_id, writer)
            except (ArchiveUnavailable, *REDIS_ERRORS):
                raise
            except Exception as error:
                logger.error("Match %s cannot be read for the tables: %r", match_id, error)
                done.failed += 1
                continue
            writer.add(rows)
            done.finished += rows.finished
            done.running += not rows.finished
            done.incomplete += not rows.complete
            done.events += rows.events
    return done


def _rows(log: Log, packs: StoredPacks, match_id: str, writer: PartWriter) -> Rows:
    """Read from the log alone, so that the loader's caches keep the matches that are being played."""
    log.set_aside.refuse(match_id)
    log.check_end(match_id)
    entries = log.forwards(match_id, page=512)
    first = next(entries)
    created, secrets = decode_commit(first, event_types_of(None)).find(MatchCreated), log.secrets(match_id)
    if created is None or secrets is None:
        raise ValueError("Its beginning cannot be read")
    game = installed_game(created.terms.game)
    commits = decode_commits(chain([first], entries), event_types_of(game))
    history = MatchHistory(commits, record_of(commits, secrets.imported, secrets.private))
    stored = created.terms.has_secrets
    has_secrets = bool(stored) or game.has_secrets if game else stored is not False
    is_in_doubt = has_secrets and history.record.status != "finished" and not (game and is_complete(history))
    writer.add_pack(created.terms.game, created.terms.content, pack := packs.get(created.terms.content))
    rules = rules_for(created.terms, pack) if game and history.record.result else None
    shown = writer.retired.shown(match_id) if is_in_doubt else None
    return rows_of(history, has_secrets, None if isinstance(rules, MissingGame) else rules, shown=shown)
