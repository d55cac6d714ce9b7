import re

import pytest

from events.log import streams
from projections.views import audit
from tests.support.store import StoredMatch


@pytest.fixture
def long_match(parts, monkeypatch):
    """Long beside pages of 4 moves, and a search of 10."""
    monkeypatch.setattr(audit, "MOVES_A_PAGE", 4)
    monkeypatch.setattr(audit, "MOVES_SEARCHED", 10)
    match = StoredMatch.start(parts).roll()
    for _ in range(100):
        match.do("retract", 0, match.act(0).version)
    return match.play(99)


def pages(client, path):
    while path:
        yield (html := client.get(path).text)
        later = re.search(r'href="([^"]+)">Later events', html)
        path = later and later[1].replace("&amp;", "&")


def test_a_page_reads_few_entries_however_long_the_match(parts, long_match, monkeypatch):
    client, read, entries = parts.app().test_client(), [], streams._rows
    assert len(long_match.entries()) > 200
    monkeypatch.setattr(streams, "_rows", lambda page: read.extend(page) or entries(page))
    for query in ("", "show=rolls", "show=undo", "after=100", "after=100&show=rolls", "after=99999"):
        read.clear()
        assert client.get(f"/matches/{long_match.id}/audit?{query}").status_code == 200
        # The log is fetched 64 entries at a time.
        assert len(read) < 70, query


@pytest.mark.parametrize("show", ["", "rolls"])
def test_the_pages_together_cover_the_match_and_each_says_what_it_checked(parts, long_match, show):
    shown, checked = [], []
    for html in pages(parts.app().test_client(), f"/matches/{long_match.id}/audit?show={show}"):
        first, last = map(int, re.search(r"Events (\d+) to (\d+): hashes link up", html).groups())
        checked += range(first, last + 1)
        shown += map(int, re.findall(r'id="event-(\d+)"', html))
        assert "covers only this page" in html
        assert "has happened" not in html
    assert checked == list(range(1, long_match.record.version + 1))
    wanted = [entry for entry in long_match.entries() if not show or b"ChanceResolved" in entry.bodies[0]]
    assert shown == [seq for entry in wanted for seq in range(entry.first, entry.version + 1)]
