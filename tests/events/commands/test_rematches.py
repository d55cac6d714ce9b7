from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from domain.match.outcome import unrated_so_far
from events.commands.new_matches import NewMatches
from events.log.writer import Command
from events.store import keys
from tests.support.store import StoredMatch, another_process
from tests.toys.gem_bids import GemOptions


def test_players_who_ask_at_once_meet_in_one_match(parts, monkeypatch):
    match = StoredMatch.start(parts, players=4, options={"rounds": 1}).play(99)
    entries, draft, all_have_found_none = match.entries(), NewMatches.draft, Barrier(4, timeout=30)

    def draft_together(*arguments):
        all_have_found_none.wait()
        return draft(*arguments)

    def ask(player):
        return another_process(parts).commands.rematches.join(player, match.id)

    monkeypatch.setattr(NewMatches, "draft", draft_together)
    with ThreadPoolExecutor(4) as pool:
        placed = list(pool.map(ask, match.people))
    (made,) = set(parts.log.match_ids()) - {match.id}
    record = parts.loader.load(made).record
    assert [(each.match, each.seat) for each in placed] == [(made, seat) for seat in (3, 0, 1, 2)]
    assert (record.status, record.terms.rematch_of, match.entries()) == ("playing", match.id, entries)


def test_a_rematch_that_a_backup_names_but_lacks_can_be_asked_for_again(parts):
    # A backup lists the matches first, so it lacks one that is made while it is being taken.
    match = StoredMatch.start(parts, options={"rounds": 1}).play(99)
    lost = parts.commands.rematches.join(match.people[0], match.id).match
    parts.store.redis.delete(*(parts.store.match_key(lost, kind) for kind in keys.OF_A_MATCH))
    restored = another_process(parts)
    assert restored.queries.matches.rematch_of(match.id) is None
    assert restored.loader.exists(restored.commands.rematches.join(match.people[0], match.id).match)


def test_a_rematch_and_a_fork_note_options_that_an_older_match_did_not(parts, monkeypatch):
    match = StoredMatch.start(parts, options={"rounds": 1}).roll()
    decision = match.record.version
    assert not match.play(99).record.terms.has_own_options
    monkeypatch.delattr(GemOptions, "make_a_standard_match")
    rematch = parts.commands.rematches.join(match.people[0], match.id).match
    fork = parts.commands.new_matches.fork(Command.of(match.people[0]), match.id, decision, ["me", "me"]).id
    assert unrated_so_far(parts.loader.load(rematch).record) == "own options"
    assert parts.loader.load(fork).record.terms.has_own_options
