"""The projection behind each game's figures."""

from typing import Literal, get_args

from domain.contract.game import AnyGame
from domain.contract.refusal import GameUnavailable
from domain.match.outcome import Company, company, is_open_to_all
from events.log.loader import Loader
from events.store import keys
from events.store.store import Store
from projections.analytics.match_history import MatchHistory
from projections.analytics.totals import Totals, totals_of
from projections.stored import generations
from projections.stored.projection import StoredCommit

Who = Literal["all", Company]
WHO: tuple[Who, ...] = get_args(Who)

# One write adds a match to the sums and marks it as counted, and only if the sums are as they were read.
# So a match counts once, even if a projector dies, two run at once, or a rebuild deletes the key.
_ADD = """
local mark, field, old, new, undone_field, undone_old, undone_new = unpack(ARGV)
if redis.call('HEXISTS', KEYS[1], mark) == 1 then return 1 end
local now = redis.call('HMGET', KEYS[1], field, undone_field)
if (now[1] or '') ~= old or (now[2] or '') ~= undone_old then return 0 end
redis.call('HSET', KEYS[1], mark, 1, field, new, undone_field, undone_new)
return 1
"""


class GameTotals:
    name = "{totals}"

    def __init__(self, store: Store, loader: Loader) -> None:
        self._redis = store.redis
        self._loader = loader
        self._add = self._redis.register_script(_ADD)

    def handle(self, stored: StoredCommit, generation: str) -> None:
        record = stored.record
        # A fork starts from a position that someone picked, and would count its parent's play again.
        # A match with another content pack, or other options, is not comparable.
        terms = record.terms
        if not is_open_to_all(record) or terms.parent or terms.pack is not None or terms.has_own_options:
            return
        key, mark = keys.GAME_TOTALS(generation, record.terms.game), f"match:{record.id}"
        if self._redis.hexists(key, mark):
            return
        loaded = self._loader.load(record.id, record.version)
        match = loaded.match
        if match.state is None:
            raise GameUnavailable(
                "The game's own questions cannot be asked: it is missing, or cannot play the match."
            )
        history = MatchHistory.of(loaded)
        standing = totals_of(history, match.game, match.state)
        everything = totals_of(history, match.game, match.state, undone=True) if history.undone else standing
        fields = [_field(record.terms.players, company(record), undone) for undone in (False, True)]
        while not self._try_adding(key, mark, dict(zip(fields, (standing, everything), strict=True))):
            pass

    def read(
        self, game: type[AnyGame], who: Who = "all", players: int | None = None, undone: bool = False
    ) -> Totals:
        counts = [players] if players else range(game.min_players, game.max_players + 1)
        companies = get_args(Company) if who == "all" else [who]
        fields = [_field(count, each, undone) for count in counts for each in companies]
        totals = Totals()
        key = keys.GAME_TOTALS(generations.current(self._redis, self.name), game.id)
        for stored in self._redis.hmget(key, fields):
            totals.merge(Totals.decode(stored))
        return totals

    def _try_adding(self, key: str, mark: str, more: dict[str, Totals]) -> bool:
        arguments: list[str | bytes] = [mark]
        for field, old in zip(more, self._redis.hmget(key, list(more)), strict=True):
            totals = Totals.decode(old)
            totals.merge(more[field])
            arguments += [field, old or b"", totals.encode()]
        return bool(self._add([key], arguments))


def _field(players: int, company: str, undone: bool) -> str:
    return f"{players}:{company}:{'everything' if undone else 'standing'}"
