"""Matches recorded by earlier code. They must never be recorded again to make a test pass."""

import gzip
from pathlib import Path

import pytest

from domain.plugins.registry import find_game, game_ids
from events.exports.format import read_export
from events.exports.verify import verify
from tests.events.exports.second_verifier import first_bad_event

FIXTURES = Path(__file__).parents[2] / "fixtures" / "matches"
ENDINGS = [(game, ending) for game in game_ids() for ending in find_game(game).endings]


@pytest.mark.parametrize(("game_id", "ending"), ENDINGS)
def test_a_recorded_match_replays_to_the_same_result(game_id, ending):
    saved = (FIXTURES / game_id / f"{ending}.jsonl.gz").read_bytes()
    match = verify(read_export(saved)).local.match
    assert match.record.result.reason == ending
    assert match.game.waiting(match.state) == match.record.result
    assert first_bad_event(gzip.decompress(saved)) is None
