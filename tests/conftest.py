import pytest
from playwright.sync_api import sync_playwright

pytest.register_assert_rewrite("tests.support")

from tests.support.browser import Visitors, launch  # noqa: E402
from tests.support.server import Server  # noqa: E402


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all the tests that do it no harm."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    """A server to stop, kill or empty."""
    with Server(tmp_path) as running:
        yield running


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
