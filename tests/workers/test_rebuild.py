"""A rebuild beside a server that keeps reading and projecting."""

import pytest

from domain.contract.refusal import Busy
from events.store import keys
from projections.stored import generations
from projections.stored.match_search import Search
from tests.support.store import StoredMatch, another_process
from tests.toys.gem_bids import GemBids
from workers.backlog import unprojected
from workers.rebuild import rebuild


class Serving:
    def __init__(self, parts):
        self.parts, self.projector = parts, parts.projector()
        self.finished, self.running = self.start().play(99), self.start().play(1)
        self.projector.catch_up()

    def start(self):
        return StoredMatch.start(self.parts, visibility="public", options={"rounds": 1})

    def lists(self):
        queries, ada = self.parts.queries, self.finished.people[0]
        return {
            "playing": queries.match_list.find(Search("playing"), None).matches,
            "finished": queries.match_list.find(Search("finished"), None).matches,
            "mine": queries.match_list.of_player(ada),
            "results": queries.results.of(ada),
            "ratings": queries.ratings.standings(GemBids.id),
            "totals": queries.totals.read(GemBids).cases("endings"),
        }

    def rebuild(self, after_each_match=lambda: None):
        def progress(match_ids):
            for match_id in match_ids:
                yield match_id
                after_each_match()

        other = another_process(self.parts)
        return rebuild(other.store, other.loader, other.projections, progress)

    def left_over(self):
        """The keys of generations not in use that will never expire."""
        redis, found = self.parts.store.redis, []
        for name in (projection.name for projection in self.parts.projections):
            in_use = keys.PROJECTION(name) + generations.current(redis, name), keys.GENERATIONS(name)
            found += [
                key for key in redis.keys(f"{keys.PROJECTION(name)}*") if not key.decode().startswith(in_use)
            ]
        return [key for key in found if redis.ttl(key) == -1]


@pytest.fixture
def serving(parts):
    return Serving(parts)


def interrupt():
    raise KeyboardInterrupt


def test_the_old_lists_serve_until_the_new_ones_are_whole(serving):
    serving.parts.store.redis.delete(*Search("playing").indexes(serving.parts.store.redis, "", None))
    old, meanwhile = serving.lists(), []
    assert [name for name, found in old.items() if not found] == ["playing"]
    serving.rebuild(lambda: meanwhile.append(serving.lists()))
    new = serving.lists()
    assert meanwhile == [old, old]
    assert ([each.id for each in new["playing"]], new | {"playing": []}) == ([serving.running.id], old)


def test_what_is_played_during_a_rebuild_is_in_the_new_lists_once(serving):
    meanwhile = []

    def play():
        serving.running.play(2)
        serving.start().play(99)
        serving.projector.catch_up()
        meanwhile.append(serving.lists())

    serving.rebuild(play)
    assert serving.lists() == meanwhile[-1]
    serving.projector.catch_up()
    assert (serving.lists()["totals"], serving.lists()) == (4, meanwhile[-1])


def test_the_server_goes_on_with_the_new_lists(serving):
    serving.rebuild()
    serving.running.play(99)
    serving.projector.catch_up()
    assert (serving.lists()["playing"], serving.lists()["totals"]) == ([], 2)
    assert {unprojected(serving.parts.store, each) for each in serving.parts.projections} == {None}


def test_an_interrupted_rebuild_leaves_the_old_lists_and_can_be_run_again(serving):
    old = serving.lists()
    with pytest.raises(KeyboardInterrupt):
        serving.rebuild(interrupt)
    assert serving.lists() == old
    for _ in range(2):
        assert serving.rebuild() == (2, 0)
        assert (serving.lists(), serving.left_over()) == (old, [])


def test_a_rebuild_that_is_overtaken_gives_way_and_leaves_no_keys(serving):
    old = serving.lists()
    with pytest.raises(Busy):
        serving.rebuild(serving.rebuild)
    assert (serving.lists(), serving.left_over()) == (old, [])


def test_a_batch_that_the_server_ends_after_the_swap_leaves_no_keys(serving, monkeypatch):
    match_list = serving.parts.queries.match_list
    handle = match_list.handle

    def rebuild_first(stored, generation):
        monkeypatch.undo()
        serving.rebuild()
        handle(stored, generation)

    monkeypatch.setattr(match_list, "handle", rebuild_first)
    serving.start()
    while serving.projector.catch_up():
        pass
    assert (len(serving.lists()["playing"]), serving.left_over()) == (2, [])
