import logging

import pytest
from playwright.sync_api import sync_playwright

from events.store.connection import connect
from tests.support.browser import Visitors, launch
from tests.support.days import passing
from tests.support.plug_ins import Bluff
from tests.support.receivers import Mailbox
from tests.support.server import Server
from tests.support.templates import share_compiled_templates
from turnstream.launcher.private_redis import PrivateRedis
from turnstream.launcher.supervisor import Supervisor
from turnstream.launcher.tuning import collect_seldom
from turnstream.settings import Settings
from turnstream.wiring import Parts

collect_seldom()
share_compiled_templates()


@pytest.fixture(autouse=True)
def own_log_levels():
    """Some commands quiet the rules' logs, and tests run them in this process."""
    yield
    for name in ("domain", "domain.match"):
        logging.getLogger(name).setLevel(logging.NOTSET)


@pytest.fixture(scope="session")
def mailbox():
    with Mailbox() as running:
        yield running


@pytest.fixture(scope="session")
def server(tmp_path_factory, mailbox):
    """One server, with rate limits and two web processes, for all the tests that do it no harm."""
    options = ["--web-processes", "2", "--smtp-url", mailbox.url, "--private-webhooks", "on"]
    # Tests play far faster than people, and a stream that is moved would upset those that count bytes.
    options += ["--share-cpu", "off"]
    with Server(tmp_path_factory.mktemp("server"), *options) as running:
        yield running


@pytest.fixture(autouse=True)
def own_address(request):
    """No test uses up the next one's share of the limits by address."""
    if "server" in request.fixturenames:
        request.getfixturevalue("server").transport.use_next_address()


@pytest.fixture
def own_server(tmp_path):
    """A server to stop, kill or empty."""
    with Server(tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    private = PrivateRedis(tmp_path_factory.mktemp("redis"))
    with private.claimed(), Supervisor() as supervisor:
        private.start(supervisor)
        yield private.url


@pytest.fixture
def parts(redis_url):
    """An empty store in a real Redis, with no workers."""
    with connect(redis_url) as redis:
        redis.flushall()
    wired = Parts.wire(Settings(redis_url=redis_url))
    yield wired
    wired.subscriber.close()


@pytest.fixture
def bluff(tmp_path, monkeypatch):
    """The tutorial's game, installed in this process for one test."""
    (site := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(site)
    yield (plug_in := Bluff(site))
    plug_in.import_again()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visitors(browser, server):
    opened = Visitors(browser, server)
    yield opened
    opened.close()
    assert opened.errors == []


@pytest.fixture
def days(parts, monkeypatch):
    """The time stands still, until the test lets it pass."""
    with passing(parts, monkeypatch) as time:
        yield time
