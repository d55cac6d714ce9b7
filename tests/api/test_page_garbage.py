"""A page that leaves its data in a reference cycle brings on the collector, whose pause delays others."""

import gc

import pytest

from events.log.writer import Command
from projections.views.reading import Reading
from tests.support.samples import OWN_GAMES
from tests.support.store import StoredMatch


def readings():
    return sum(type(each) is Reading for each in gc.get_objects())


@pytest.mark.parametrize("game", OWN_GAMES)
def test_a_match_page_and_a_replay_are_freed_without_the_collector(parts, game):
    player, token = parts.commands.players.create("Ada")
    made = parts.commands.new_matches.create(Command.of(player.id), game, ["me", "bot:random"])
    StoredMatch(parts, made.id, [player.id]).roll()
    pages = parts.app().test_client()
    with pages.session_transaction() as session:
        session["token"] = token

    def open_both():
        for page in ("", "/replay"):
            assert pages.get(f"/matches/{made.id}{page}").status_code == 200

    open_both()
    gc.collect()
    gc.disable()
    try:
        before = readings()
        open_both()
        assert readings() == before
    finally:
        gc.enable()
