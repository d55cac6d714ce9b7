"""People at browsers of their own."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import expect

PATIENCE_MS = int(os.environ.get("BROWSER_PATIENCE_MS", 30_000))
# The headless shell has no window to build for each visitor, so it takes much less CPU.
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]

expect.set_options(timeout=PATIENCE_MS)


def launch(playwright):
    """The system's Chromium or, with none, the one that Playwright installed."""
    found = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    return playwright.chromium.launch(executable_path=found, args=[*QUIET, "--disable-gpu"])


class Visitors:
    """Opens pages in separate browser contexts, and keeps the errors of their scripts."""

    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.contexts, self.errors = [], []

    def open(self, path="/", person=None, width=1366, height=None, **options):
        """A page at this path, signed in as the person if one is given."""
        viewport = {"width": width, "height": height or (768 if width > 600 else 844)}
        context = self.browser.new_context(base_url=self.server.url, viewport=viewport, **options)
        context.set_default_timeout(PATIENCE_MS)
        self.contexts.append(context)
        if person:
            context.add_cookies([{**session_cookie(self.server, person), "url": self.server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))
        page.goto(path)
        return page

    def at(self, seat, **options):
        """The match's page, for a seat of the HTTP helpers."""
        page = self.open(f"/matches/{seat.match}", seat.person if seat.seat is not None else None, **options)
        idle(page)
        return page

    def close(self):
        for context in self.contexts:
            context.close()


def session_cookie(server, person):
    app = server.app
    value = app.session_interface.get_signing_serializer(app).dumps({"token": person.token})
    return {"name": app.config["SESSION_COOKIE_NAME"], "value": value}


def idle(page, state=""):
    """Wait until the page has drawn the outcome of the last click, and no roll is due."""
    page.wait_for_selector(f'#match[aria-busy="false"]:not([data-waiting="chance"]){state}', state="attached")


def await_turn(page):
    """Wait until this page's player is asked, or the match is over. Returns whether they are asked."""
    idle(page, ':is([data-status="finished"], :not([data-prompt=""]))')
    return page.get_attribute("#match", "data-status") != "finished"


def version(page):
    return int(page.get_attribute("#match", "data-version"))


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def screenshot(page, name):
    """Saved only when SCREENSHOTS names a folder."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
