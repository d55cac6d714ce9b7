"""A short, seeded part of the fuzzing. `python -m tests.fuzz` is the long run."""

from collections import Counter
from random import Random

from tests.fuzz import exports, packs


def outcomes(case, games, cases, *more):
    return Counter(
        case(games[seed % len(games)], Random(seed), *more).partition(":")[0] for seed in range(cases)
    )


def test_a_spoiled_file_gives_a_pack_or_a_message():
    found = outcomes(
        packs.spoiled_files, ["celestian", "celestian", "black-hole-explorer", "ultramassive"], 80
    )
    assert found["refused"] > 40
    assert found["read"] > 0


def test_a_spoiled_value_gives_a_message_or_a_pack_that_can_be_played():
    found = outcomes(packs.spoiled_values, ["celestian", "black-hole-explorer"], 12)
    assert found.keys() == {"refused", "played"}


def test_a_spoiled_or_forged_export_is_refused_or_can_be_read(parts):
    site = exports.Site(parts)
    assert outcomes(exports.spoiled_bytes, ["gem-bids"], 100, site)["refused"] > 80
    assert outcomes(exports.forged, ["gem-bids"], 30, site).keys() == {"refused", "imported"}
