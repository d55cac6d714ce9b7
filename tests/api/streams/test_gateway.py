"""What a match's streams share is dropped when it changes."""

from contextlib import contextmanager
from threading import Event

import pytest

from api.streams.few_at_once import FewAtOnce
from tests.support.http import PATIENCE, ok, until
from tests.support.inside import Device, Inside


@pytest.fixture
def site(parts):
    inside = Inside(parts)
    with inside.parts.subscriber.watch("warm") as subscription:
        subscription.wait(PATIENCE)
    yield inside
    inside.parts.subscriber.close()


@contextmanager
def patches(site, seat):
    with Device(site.app, seat.person.token).get(f"/matches/{seat.match}/live") as stream:
        yield (chunk for chunk in stream.response if b'"patch"' in chunk)


def say(seat, text):
    ok(seat.person.post(f"/matches/{seat.match}/chat", {"text": text}))


def test_chat_that_comes_while_the_only_reader_is_behind_is_shown_with_the_next_move(site):
    ada, bo = site.match()
    with patches(site, ada) as sent:
        next(sent)
        say(bo, "First")
        assert b"First" in next(sent)
        followed = site.parts.gateway._matches[ada.match]
        until(lambda: not followed.is_running)
        [stream] = followed.streams
        stream.is_apart = True
        say(bo, "Second")
        until(lambda: stream.has_missed)
        stream.is_apart = False
        ok(bo.person.post(f"/matches/{bo.match}/resign", {"seat": bo.seat}))
        assert b"Second" in next(sent)


def test_a_move_does_not_wait_for_other_matches_heartbeats(site, monkeypatch):
    monkeypatch.setattr("api.streams.gateway.HEARTBEAT_SECONDS", 0.05)
    gateway, has_begun, may_end = site.parts.gateway, Event(), Event()
    gateway._serving, gateway._beating = FewAtOnce(1, 3600), FewAtOnce(1, 3600)
    (idle, _), (ada, bo) = site.match(), site.match()

    def slow_heartbeat():
        has_begun.set()
        may_end.wait(PATIENCE)
        may_end.set()
        return b":\n\n"

    with patches(site, idle) as quiet, patches(site, ada) as sent:
        next(quiet), next(sent)
        [stream] = gateway._matches[idle.match].streams
        stream.follower.heartbeat = slow_heartbeat
        assert has_begun.wait(PATIENCE)
        say(bo, "Hello")
        assert b"Hello" in next(sent)
        assert not may_end.is_set()
        may_end.set()


def test_a_new_name_reaches_the_pages_of_rivals(site):
    ada, bo = site.match()
    with patches(site, ada) as sent:
        next(sent)
        ok(bo.person.send("PATCH", "/me", {"name": "Robin"}))
        assert b"Robin" in next(sent)


def test_text_that_the_operator_removes_leaves_open_pages(site):
    ada, bo = site.match()
    with patches(site, ada) as sent:
        next(sent)
        say(bo, "Rude")
        assert b"Rude" in next(sent)
        site.parts.operator("root").remove_name(bo.person.id, with_texts=True)
        assert b"(erased)" in next(sent) or b"(erased)" in next(sent)
