"""What is done about each way in which a webhook can answer, or fail to."""

import socket
import threading
from contextlib import closing, contextmanager, suppress
from email.utils import formatdate
from itertools import count

import pytest
from freezegun import freeze_time

from events.people.outbox import Message
from events.store import clock, keys
from tests.api.test_accounts import site_of
from tests.support.http import ok, until
from tests.support.receivers import Hook
from tests.support.store import StoredMatch, another_process
from tests.workers.test_notices import send_to
from workers import jobs
from workers.notices import webhook
from workers.notices.delivery import RETRY_SECONDS
from workers.notices.failures import NotNow
from workers.notices.senders import THREADS
from workers.notices.webhook import LONGEST_WAIT_SECONDS, Webhooks, user_agent


class Hooked:
    """A player with a webhook."""

    def __init__(self, parts, hook):
        self.parts, self.hook, self._numbers = another_process(parts, private_webhooks=True), hook, count()
        self.match, self.site = StoredMatch.start(parts), site_of(parts, private_webhooks=True)
        self.person = self.site.person("Cy")
        self.save()

    def save(self):
        return ok(self.person.send("PATCH", "/me", {"webhook": self.hook.url}))

    def add(self, player=None):
        message = Message(
            player or self.person.id, "webhook", "paused", str(next(self._numbers)), self.match.id
        )
        self.parts.outbox.add(message)

    def send(self, new=0):
        """How many posts there have been."""
        for _ in range(new):
            self.add()
        for message in self.parts.outbox.claim_due(60_000):
            self.parts.worker_services().delivery.deliver(message)
        return len(self.hook.posts)

    @property
    def problem(self):
        return ok(self.person.get("/me"))["webhook_problem"]


@pytest.fixture
def hooked(parts):
    with Hook() as hook:
        yield Hooked(parts, hook)


@pytest.fixture
def time():
    with freeze_time("2030-01-01", ignore=["asyncio", "selectors"]) as frozen:
        yield frozen


def test_a_webhook_that_hangs_delays_only_its_own_notices(hooked, monkeypatch):
    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 60)
    parts, other = hooked.parts, hooked.match.people[0]
    hooked.hook.may_answer.clear()
    for _ in range(THREADS["webhook"] + 1):
        hooked.add()
    services = parts.worker_services()
    jobs._services.set(services)
    with Hook() as quick, closing(services.senders):
        parts.commands.accounts.set_webhook(other, quick.url)
        hooked.add(other)
        hooked.add(other)
        for message in sorted(parts.outbox.claim_due(60_000), key=lambda each: each.player == other):
            jobs.deliver(message.key)
        until(lambda: len(quick.posts) == 2 and hooked.hook.posts)
        assert len(hooked.hook.posts) == 1
        hooked.hook.may_answer.set()
        until(lambda: not parts.store.redis.exists(keys.OUTBOX()))
    assert len(hooked.hook.posts) == THREADS["webhook"] + 1


def test_after_a_404_nothing_is_posted_until_the_webhook_is_saved_again(hooked, time):
    hooked.hook.status = 404
    assert hooked.send(new=3) == 1
    time.tick(10**5)
    assert hooked.send(new=1) == 1
    assert hooked.problem == (
        "A notice was given up on 2030-01-01 00:00 UTC: the webhook answered 404. "
        "No more are posted until you save the webhook again."
    )
    assert hooked.problem in account_page(hooked)
    hooked.save()
    assert (hooked.problem, hooked.send(new=1)) == (None, 2)


def account_page(hooked):
    browser = hooked.parts.app().test_client()
    with browser.session_transaction() as session:
        session["token"] = hooked.person.token
    return browser.get("/me").text


@pytest.mark.parametrize("status", [301, 400])
def test_another_lasting_refusal_ends_only_that_notice(hooked, time, status):
    hooked.hook.status = status
    hooked.send(new=1)
    time.tick(10**5)
    assert (hooked.send(), hooked.problem.endswith(f"answered {status}.")) == (1, True)
    hooked.hook.status = 204
    assert (hooked.send(new=1), hooked.problem) == (2, None)


@pytest.mark.parametrize(
    ("status", "asked", "seconds"),
    [
        (429, "2", 2),
        (503, formatdate(1893456000 + 900, usegmt=True), 900),
        (429, "9" * 30, LONGEST_WAIT_SECONDS),
    ],
)
def test_retry_after_holds_back_all_of_that_webhooks_notices(hooked, time, status, asked, seconds):
    hooked.hook.status, hooked.hook.headers = status, {"Retry-After": asked}
    assert hooked.send(new=2) == 1
    hooked.hook.status = 204
    time.tick(seconds - 1)
    assert hooked.send(new=1) == 1
    time.tick(1)
    assert (hooked.send(), hooked.problem) == (4, None)


def test_a_new_webhook_does_not_wait_for_the_old_one(hooked):
    hooked.hook.status, hooked.hook.headers = 429, {"Retry-After": "9000"}
    hooked.send(new=1)
    hooked.save()
    assert hooked.send(new=1) == 2


def test_a_retry_after_that_means_nothing_leaves_our_own_schedule(hooked, time):
    hooked.hook.status, hooked.hook.headers = 429, {"Retry-After": "9" * 5000}
    hooked.send(new=1)
    ((_, due),) = hooked.parts.store.redis.zrange(keys.OUTBOX(), 0, -1, withscores=True)
    assert due == clock.now() + RETRY_SECONDS[0] * 1000


def test_a_post_names_its_sender_and_to_discord_in_discords_form(hooked):
    hooked.send(new=1)
    own = hooked.hook.posts[0][1]["User-Agent"]
    name, version = own.split("/")
    assert name == "Turnstream"
    assert user_agent("discord.com", "https://site/x") == f"DiscordBot (https://site, {version}) {own}"


@contextmanager
def endless(start, repeated, pause=0):
    """The address of a server whose answer goes on until the client hangs up, or for 2,000 pieces."""
    stopped, sent = threading.Event(), []

    def answer():
        with suppress(OSError), listener.accept()[0] as client:
            client.recv(2**16)
            client.sendall(start)
            while len(sent) < 2000 and not stopped.wait(pause):
                sent.append(client.sendall(repeated))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=answer)).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        stopped.set()
        thread.join()
    assert len(sent) < 2000


@pytest.mark.parametrize(
    ("start", "repeated", "pause"),
    [
        (b"HTTP/1.1 500 Slow\r\nX: ", b"x", 0.01),
        (b"", b"HTTP/1.1 100 Continue\r\n\r\n", 0.01),
        (b"HTTP/1.1 200 OK\r\n", b"X: y\r\n" * 2**14, 0),
        (b"HTTP/1.1 200 OK\r\nX: ", b"x" * 2**16, 0),
        (b"HTTP/1.1 500 Long\r\n\r\n", b"x" * 2**16, 0),
    ],
    ids=["trickle", "continues", "headers", "header", "body"],
)
def test_an_answer_without_end_is_cut_off(monkeypatch, start, repeated, pause):
    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 0.2)
    with endless(start, repeated, pause) as url, pytest.raises(NotNow):
        send_to(Webhooks(allow_private=True), url)
