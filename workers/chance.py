"""Resolves dice, draws and hazards. Nothing else does."""

from collections import defaultdict
from collections.abc import Iterable

from domain.match.ledger import Ledger
from domain.match.play import resolve_chance
from events.engine import Engine
from events.live import News
from events.writer import Command

_LONGEST_RUN = 25


def resolve_due_chance(engine: Engine, match_id: str) -> None:
    """A run of rolls that follow from one another, but not so many that other matches wait long."""
    for _ in range(_LONGEST_RUN):
        ledger = engine.loader.load(match_id).ledger
        if ledger.waits.on != "chance" or ledger.is_at_limit:
            return
        # Decided afresh on whatever the match then waits for, so a rewind in between is safe.
        engine.writer.execute(match_id, _command(ledger), lambda now: resolve_chance(now.match))


def roll_on_news(engine: Engine, news: Iterable[News]) -> bool:
    """Roll, in one trip, wherever the news says that dice are due. Says whether every roll was stored."""
    by_match = defaultdict[str, list[News]](list)
    for each in news:
        by_match[each.match_id].append(each)
    rolling = [engine.loader.after(id_, heard) for id_, heard in by_match.items() if heard[-1].rolling]
    decided = [
        (loaded, decision, _command(loaded.ledger))
        for loaded in rolling
        if not loaded.ledger.is_at_limit and (decision := resolve_chance(loaded.match))
    ]
    return all(engine.writer.try_each(decided))


def _command(ledger: Ledger) -> Command:
    return Command(f"chance {ledger.version}")
