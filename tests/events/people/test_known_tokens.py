import pytest

from benchmarks.running import until
from events.people.known_tokens import KnownTokens
from events.people.players import token_id
from tests.support.store import another_process


@pytest.fixture
def here(parts):
    here = another_process(parts)
    here.subscriber.start()
    until("the subscription", lambda: here.subscriber.is_listening)
    yield here
    here.subscriber.close()


def counting_reads(players, monkeypatch):
    reads, read = [], players.owner_of
    monkeypatch.setattr(players, "owner_of", lambda token: reads.append(token) or read(token))
    return reads


def test_a_token_is_read_once_and_forgotten_when_another_process_revokes_it(parts, here, monkeypatch):
    monkeypatch.setattr("events.people.known_tokens._SECONDS", 1000)
    player, token = parts.commands.players.create("Ada")
    parts.commands.tokens.new_token(player.id, "Phone")
    known, reads = (
        KnownTokens(here.queries.players, here.subscriber, True),
        counting_reads(here.queries.players, monkeypatch),
    )
    assert ([known.owner_of(token) for _ in range(5)], len(reads)) == ([player.id] * 5, 1)
    parts.commands.tokens.revoke(player.id, token_id(token))
    assert until("the revocation", lambda: known.owner_of(token) is None, 20)


def test_nothing_is_remembered_where_messages_may_come_out_of_order(parts, here, monkeypatch):
    player, token = parts.commands.players.create("Ada")
    known, reads = (
        KnownTokens(here.queries.players, here.subscriber, False),
        counting_reads(here.queries.players, monkeypatch),
    )
    assert ([known.owner_of(token) for _ in range(5)], len(reads)) == ([player.id] * 5, 5)
