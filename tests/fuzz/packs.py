"""Each case gives a pack or a message. Anything else is raised."""

import re
from copy import deepcopy
from functools import cache

import tomli_w

from domain.packs.content import content_of, pack_hash, standard_pack
from domain.packs.folder import read_files
from domain.packs.source import MANIFEST, BadPack
from domain.packs.writing import standard_files
from domain.plugins.registry import find_game
from tests.fuzz.mutations import ODDITIES, spoil_bytes, spoil_data
from turnstream.conformance.pack_trial import try_match
from turnstream.simulation.play import Simulation

_IN_TOML = [each for each in ODDITIES if each not in (None, [None])]


@cache
def _files(game, sheets):
    return {name: saved for name, saved in standard_files(game, "", sheets).items() if name != MANIFEST}


def _read(game, files):
    try:
        pack = read_files(files, game.content_type, "utf-8", "folder").pack
    except BadPack as fault:
        message = str(fault)
    else:
        content_of(game, pack)
        pack_hash(pack)
        return pack
    assert re.match(r"(folder|[\w.]+\.(toml|csv)(, .*)?): \S", message, re.DOTALL), message
    assert len(message.encode()) < 1500, message
    assert "check of its content failed" not in message, message
    return None


def spoiled_files(game_id, rng):
    game = find_game(game_id)
    files = dict(_files(game, rng.random() < 0.6))
    name = rng.choice(sorted(files))
    if rng.random() < 0.1:
        files[name] = files[name].decode("utf-8-sig").encode("utf-16")
    files[name] = spoil_bytes(files[name], rng)
    return "read" if _read(game, files) else "refused"


def spoiled_values(game_id, rng):
    game = find_game(game_id)
    data = deepcopy(standard_pack(game))
    spoil_data(data, rng, _IN_TOML)
    if not (pack := _read(game, {"pack.toml": tomli_w.dumps(data).encode()})):
        return "refused"
    bots = (rng.choice(["random", "standard"]),) * rng.randint(game.min_players, game.max_players)
    try:
        # Only every 500th position and the last are drawn.
        try_match(Simulation(game, bots, pack=pack), _Everything())
    except BadPack as fault:
        return f"failed its trial: {game_id}: {fault}"
    return "played"


class _Everything(set):
    def __contains__(self, _):
        return True
