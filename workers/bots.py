"""Plays bots' seats, through the same command as people's."""

import time
from contextlib import suppress
from random import Random

from domain.bots import BotName, choose
from domain.codec import to_data
from domain.contract.refusal import Conflict, RulesError
from domain.match import play
from domain.match.commit import Decision
from domain.match.record import STAND_IN
from domain.match.undo import bots_wait_until
from events.engine import Engine
from events.log.loader import Loaded
from events.log.writer import Command
from events.store import clock
from events.store.store import CACHE_PREFIX

THINKING_SECONDS = 0.8
"""Leaves room, within a second, for the search's last iteration and the append."""

_CLAIM_MS = 5000


def move_due_bot(engine: Engine, match_id: str, seconds: float = THINKING_SECONDS) -> None:
    claim = f"{CACHE_PREFIX}thinking:{match_id}"
    if not engine.store.redis.set(claim, 1, nx=True, px=_CLAIM_MS):
        # Another worker is thinking here. Pause, or a drain with nothing else to do would spin.
        time.sleep(0.05)
        return
    try:
        loaded = engine.loader.load(match_id)
        for seat in loaded.record.bots_asked()[:1]:
            move_as_bot(engine, loaded, seat, loaded.record.bot_at(seat) or STAND_IN, seconds)
    finally:
        engine.store.redis.delete(claim)


def move_as_bot(engine: Engine, loaded: Loaded, seat: int, bot: BotName, seconds: float) -> None:
    stop = time.monotonic() + seconds

    def think(kind: BotName) -> object:
        # The bot gets a table, which holds no seed, and its own random numbers.
        with loaded.match.table() as table:
            return to_data(choose(kind, table, seat, Random(), lambda _: time.monotonic() < stop))

    try:
        action = think(bot)
    except RulesError:
        # A fault in a heuristic need not strand the match.
        action = think("random")
    prompt = loaded.record.prompt_id(seat) or ""

    def decide(now: Loaded) -> Decision | None:
        if clock.now() < bots_wait_until(now.record) or not now.record.bot_at(seat):
            return None
        return play.act(now.match, seat, prompt, action, lambda text: None, bot)

    # The match may have moved on while the bot thought. If so, what is due has moved on too.
    with suppress(Conflict):
        engine.writer.execute(loaded.record.id, Command(f"bot {prompt}"), decide)
