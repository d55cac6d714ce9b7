"""The site in this process, with no workers, so that nothing is stored but what a request stores."""

import html
import re

import httpx

from tests.support.http import Site
from tests.support.store import another_process, roll_all


class Inside(Site):
    """A command's dice are rolled before it is answered."""

    def __init__(self, parts):
        # No worker runs, so no mail is sent there.
        self.parts = another_process(parts, smtp_url="smtp://127.0.0.1:9", rate_limits=False)
        self.app = self.parts.app()
        transport, hooks = httpx.WSGITransport(self.app), {"response": [self._roll]}
        super().__init__(httpx.Client(transport=transport, base_url="http://inside", event_hooks=hooks))

    def _roll(self, response):
        found = re.match(r"/api/v1/matches/(\w+)", response.url.path)
        if found and response.is_success and response.request.method == "POST":
            roll_all(self.parts, found[1])

    def project(self):
        projector = self.parts.projector()
        while projector.catch_up():
            pass

    def writes(self):
        """How many changes Redis has made."""
        return self.parts.store.redis.info("persistence")["rdb_changes_since_last_save"]


class Device:
    """A browser with no scripts."""

    def __init__(self, app, token=None):
        self.client = app.test_client()
        self.client.environ_base["HTTP_ACCEPT"] = "text/html"
        self.csrf = re.search(r'"csrf_token" value="([^"]+)"', self.client.get("/reset").text)[1]
        if token:
            with self.client.session_transaction() as session:
                session["token"] = token

    def get(self, path):
        return self.client.get(path)

    def post(self, path, **fields):
        return self.client.post(path, data={"csrf_token": self.csrf, **fields})

    def link(self, path, words):
        return html.unescape(re.search(rf'href="([^"]+)"[^>]*>{words}<', self.get(path).text)[1])

    def form(self, path):
        """The hidden fields of the page's forms."""
        return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', self.get(path).text))

    @property
    def token(self):
        with self.client.session_transaction() as session:
            return session.get("token")

    def copy(self):
        """Another browser with this one's cookie as it is now."""
        other, name = Device(self.client.application), self.client.application.config["SESSION_COOKIE_NAME"]
        other.client.set_cookie(name, self.client.get_cookie(name).value)
        other.csrf = self.csrf
        return other
