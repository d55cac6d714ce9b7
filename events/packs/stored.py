"""The content packs that matches were made with, kept for ever under their hashes."""

from contextlib import suppress
from functools import lru_cache

import msgspec

from domain.contract.game import AnyGame
from domain.packs.content import pack_hash, standard_pack
from domain.packs.source import BadPack, Pack
from domain.plugins.custom_pack import CustomPack
from domain.plugins.registry import find_game
from events.store import keys
from events.store.store import Store


class StoredPacks:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis
        self.get = lru_cache(32)(self._read)
        self._standard = lru_cache(None)(_encoded_standard)

    def save(self, pack: Pack) -> str:
        return self._save(pack_hash(pack), msgspec.json.encode(pack))

    def save_chosen(self, game: type[AnyGame], chosen: CustomPack | None) -> tuple[str, str | None]:
        """For a new match: the pack's hash, and its name unless it is the standard one."""
        if chosen and not chosen.is_standard:
            return self._save(chosen.hash, msgspec.json.encode(chosen.pack)), chosen.name
        return self._save(*self._standard(game.id)), None

    def _read(self, content_hash: str) -> Pack:
        stored = self._redis.get(keys.PACK(content_hash))
        if stored is None:
            raise BadPack(f"The store has no content pack {content_hash}")
        with suppress(msgspec.DecodeError, ValueError):
            if pack_hash(pack := msgspec.json.decode(stored, type=Pack)) == content_hash:
                return pack
        raise BadPack(f"The store's content pack {content_hash} is damaged")

    def _save(self, content_hash: str, encoded: bytes) -> str:
        with suppress(BadPack):
            if self._redis.exists(keys.PACK(content_hash)):
                self.get(content_hash)
                return content_hash
        self._redis.set(keys.PACK(content_hash), encoded)
        return content_hash


def _encoded_standard(game_id: str) -> tuple[str, bytes]:
    pack = standard_pack(find_game(game_id))
    return pack_hash(pack), msgspec.json.encode(pack)
