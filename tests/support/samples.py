"""The sample matches that scripts/record-matches keeps: one for each way that each game can end."""

from domain.plugins.registry import find_game, game_ids
from turnstream.conformance.samples import Samples

ENDINGS = [(game, ending) for game in game_ids() for ending in find_game(game).endings]


def sample_of(game_id, ending):
    found = [path for path in Samples.of(find_game(game_id)).exports() if path.name == f"{ending}.jsonl.gz"]
    assert found, f"Run scripts/record-matches {game_id}"
    return found[0]


OWN_GAMES = [game for game in game_ids() if find_game(game).__module__.startswith("domain.")]
