"""The samples of our own games, which earlier code recorded. Never record one again to make a test pass."""

import gzip

import pytest

from domain.plugins.registry import find_game, game_ids
from tests.events.exports.second_verifier import first_bad_event
from tests.support.samples import ENDINGS, sample_of
from turnstream.conformance.samples import Samples

KEPT = {game_id: Samples.of(find_game(game_id)) for game_id in game_ids()}
# Read before any test runs, since one that runs `check-game` would record what is missing.
UNRECORDED = [game_id for game_id, samples in KEPT.items() if not samples.current.exists()]


@pytest.mark.parametrize(
    ("game_id", "path"),
    [
        pytest.param(game_id, path, id=f"{game_id}/{path.parent.name}/{path.name}")
        for game_id, samples in KEPT.items()
        for path in samples.exports()
    ],
)
def test_a_sample_opens_to_the_same_states_and_outcome(game_id, path):
    match = KEPT[game_id].check(path)
    assert match.record.status == "finished"
    assert first_bad_event(gzip.decompress(path.read_bytes())) is None


def test_each_game_has_samples_of_its_present_version():
    assert UNRECORDED == [], "Run `turnstream check-game` on each, and commit its samples."


@pytest.mark.parametrize(("game_id", "ending"), ENDINGS)
def test_each_ending_has_a_sample(game_id, ending):
    last_event = gzip.decompress(sample_of(game_id, ending).read_bytes()).splitlines()[-1]
    assert f'"reason":"{ending}"'.encode() in last_event
