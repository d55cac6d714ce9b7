"""The content packs that matches were made with, kept for ever under their hashes."""

from functools import lru_cache

import msgspec

from domain.contract.game import AnyGame
from domain.contract.options import check_players, options_of
from domain.contract.refusal import InvalidRequest, RulesError
from domain.match.record import Terms
from domain.packs.content import content_of, pack_hash, standard_pack
from domain.packs.source import BadPack, Pack
from domain.plugins.custom_pack import CustomPack
from domain.plugins.registry import find_game
from events.store import keys
from events.store.store import Store


def rules_for(game: type[AnyGame], terms: Terms, pack: Pack) -> AnyGame:
    check_players(game, terms.players)
    return game(terms.players, content_of(game, pack), options_of(game, terms.options))


class StoredPacks:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis
        self._content = lru_cache(32)(self._read_content)
        self._standard = lru_cache(None)(_encoded_standard)

    def save(self, pack: Pack) -> str:
        return self._save(pack_hash(pack), msgspec.json.encode(pack))

    def save_chosen(self, game: type[AnyGame], chosen: CustomPack | None) -> tuple[str, str | None]:
        """For a new match: the pack's hash, and its name unless it is the standard one."""
        if chosen and not chosen.is_standard:
            return self._save(chosen.hash, msgspec.json.encode(chosen.pack)), chosen.name
        return self._save(*self._standard(game.id)), None

    def get(self, content_hash: str) -> Pack:
        stored = self._redis.get(keys.PACK(content_hash))
        if stored is None:
            raise BadPack(f"The store has no content pack {content_hash}")
        return msgspec.json.decode(stored, type=Pack)

    def rules(self, terms: Terms) -> AnyGame:
        """The rules that a stored match is played by."""
        try:
            game = find_game(terms.game)
            return game(terms.players, self._content(game.id, terms.content), options_of(game, terms.options))
        except (BadPack, InvalidRequest) as error:
            raise RulesError(f"The match cannot be opened on this server. {error}") from error

    def _save(self, content_hash: str, encoded: bytes) -> str:
        if not self._redis.exists(keys.PACK(content_hash)):
            self._redis.set(keys.PACK(content_hash), encoded)
        return content_hash

    def _read_content(self, game_id: str, content_hash: str) -> object:
        return content_of(find_game(game_id), self.get(content_hash))


def _encoded_standard(game_id: str) -> tuple[str, bytes]:
    pack = standard_pack(find_game(game_id))
    return pack_hash(pack), msgspec.json.encode(pack)
