"""The match record of a release's exports, with no Redis and no game, against what that release answered."""

import gzip
import json
import subprocess
import sys

import pytest

from domain.match import undo
from tests.support.server import ENVIRONMENT
from tests.toys.gem_bids import GemBids
from turnstream.simulation.recording import Recording


def records_of(files):
    command = [sys.executable, "-m", "tests.release.record_alone", *files]
    return json.loads(subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.PIPE, check=True).stdout)


@pytest.fixture(scope="module")
def records(release):
    names = release.matches("finished")
    files = [release.folder / f"exports/{name}.jsonl.gz" for name in names]
    return dict(zip(names, records_of(files), strict=True))


def answers_under(release, path):
    found = (each for each in release.answers["api"] if each["path"].partition("?")[0] == path)
    return [each["answer"] for each in found if each["status"] == 200]


def test_seats_and_results_are_those_that_the_release_showed(release, records):
    for name, record in records.items():
        views = answers_under(release, f"/matches/{record['id']}")
        view = max(views, key=lambda each: each["version"])
        assert (record["version"], record["status"]) == (view["version"], "finished"), name
        assert (record["terms"]["game"], record["result"]) == (view["game"], view["result"]), name
        assert [seat["bot"] for seat in record["seats"]] == [seat["bot"] for seat in view["seats"]], name


def test_undone_events_are_known_without_the_game(tmp_path):
    """No finished match among the first release's fixtures was rewound, so this one is played today."""
    match = Recording(GemBids, [None, None], undo="free")
    match.settle()
    start, (seat, action) = match.record.version, match.pick()
    end = match.act(seat, action).version
    match.commit(undo.rewind(match.match, match, seat, start))
    match.play_out()
    (file := tmp_path / "match.jsonl.gz").write_bytes(gzip.compress(match.export()))
    assert records_of([file])[0]["undone"] == list(range(start + 1, end + 1))


def test_places_ratings_and_departures_are_read_from_the_record(records):
    rated, resigned = records["rated"], records["celestian-won-by-resignation"]
    assert (rated["unrated"], records["abandoned"]["unrated"]) == (None, "abandoned")
    assert [seat for seat, place in enumerate(rated["places"]) if place == 1] == rated["result"]["winners"]
    (left,) = (tenure for tenure in resigned["tenures"] if tenure["why"] == "resigned")
    assert (resigned["places"][left["seat"]], left["until"]) == (2, resigned["version"])
