"""The running demo is tested from the wheel, in test_wheel.py."""

from msgspec.structs import replace

from domain.plugins.registry import find_game
from events.exports.format import read_export
from events.exports.verify import verify
from projections.views.export import export_lines
from tests.toys.gem_bids import GemBids
from turnstream import demo


def test_its_matches_verify_and_a_game_that_never_ends_is_left_out(parts, monkeypatch, caplog):
    class Endless(GemBids):
        name = "Endless"

        def waiting(self, state):
            return super().waiting(replace(state, round=0))

    stored, store = [], demo._store
    monkeypatch.setattr(demo, "installed_games", lambda: (Endless, find_game("gem-bids")))
    monkeypatch.setattr(demo, "_MOST_EVENTS", 300)
    monkeypatch.setattr(
        demo, "_store", lambda parts, each: (stored.append(each.record.id), store(parts, each))
    )
    demo.add_matches(parts, range(4))
    exports = [
        read_export(b"".join(export_lines(parts.queries.matches.read(match, None)))) for match in stored
    ]
    assert [len(verify(export).local.match.record.seats) for export in exports] == [2, 3, 4, 2]
    assert caplog.messages == [
        "The demo goes on without Endless. Its bots had not finished a match after 300 events."
    ]
