"""Plays bots' seats, through the same command as people's."""

import time
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from cachetools import TTLCache

from domain.bots import BotName, choose
from domain.bots.plan import Plan
from domain.codec import to_data
from domain.contract.refusal import Conflict, GameUnavailable, RulesError
from domain.match import play, upkeep
from domain.match.commit import Decision
from domain.match.record import STAND_IN
from domain.match.scripted import scripted_action
from domain.match.undo import bots_wait_until
from events.log.due import Due
from events.log.loader import Loaded, Loader
from events.log.match_writer import MatchWriter
from events.log.writer import Command
from events.people.quotas import Quotas
from events.store import clock, keys
from events.store.leases import take_lease
from events.store.store import Store

_CLAIM_MS, _OVER_QUOTA_MS = 5000, 60_000


@dataclass
class BotSeats:
    store: Store
    loader: Loader
    writer: MatchWriter
    quotas: Quotas

    def __post_init__(self) -> None:
        self._plans: TTLCache[object, Plan] = TTLCache(2000, 60)

    def move(self, match_id: str, seconds: float) -> bool:
        claim = keys.BOT_THINKING(match_id)
        if not take_lease(self.store.redis, claim, _CLAIM_MS):
            # Another worker has this match. The pause keeps this one from spinning on it.
            time.sleep(0.05)
            return False
        try:
            loaded = self.loader.load(match_id)
            if not (any(seat.human for seat in loaded.record.seats) or self.quotas.lets_bots_play(match_id)):
                Due(self.store).postpone("bot", match_id, clock.now() + _OVER_QUOTA_MS)
                return True
            for seat in loaded.record.bots_asked()[:1]:
                try:
                    self._move(loaded, seat, loaded.record.bot_at(seat) or STAND_IN, seconds)
                except (RulesError, GameUnavailable):
                    # If the installed game is the cause, the log says so, and the players are told.
                    reviewed = self.writer.execute(
                        match_id, Command.of(""), lambda now: upkeep.review(now.match)
                    )
                    if reviewed.version == loaded.record.version:
                        raise
        finally:
            self.store.redis.delete(claim)
        return True

    def _move(self, loaded: Loaded, seat: int, bot: BotName, seconds: float) -> None:
        stop, record = time.monotonic() + seconds, loaded.record
        prompt = record.prompt_id(seat) or ""
        # A plan is kept for the very next question, so an undo or another worker's move ends it.
        plan = self._plans.pop((record.id, seat, prompt), None) or Plan()

        def think(kind: BotName) -> object:
            if scripted := scripted_action(loaded.match, loaded.history, seat):
                return to_data(scripted)
            # The bot gets a table, which holds no seed, and its own random numbers.
            with loaded.match.table() as table:
                return to_data(choose(kind, table, seat, Random(), lambda _: time.monotonic() < stop, plan))

        try:
            action = think(bot)
        except RulesError:
            # A broken heuristic must not leave the match stuck.
            action = think("random")

        def decide(now: Loaded) -> Decision | None:
            if max(clock.now(), now.record.updated) < bots_wait_until(now.record) or not now.record.bot_at(
                seat
            ):
                return None
            return play.act(now.match, seat, prompt, action, lambda text: None, bot)

        # If the match moved on while the bot thought, that append has recorded what is due now.
        with suppress(Conflict):
            version = self.writer.execute(record.id, Command(f"bot {prompt}"), decide).version
            if plan.goes_on and (after := self.loader.load(record.id).record).version == version:
                self._plans[record.id, seat, after.prompt_id(seat)] = plan
