"""Tries every route that a match has. They are read from the app, so that a new one is tried too."""

import json
import re
from urllib.parse import urlsplit

import httpx

from tests.support.http import PATIENCE, ok

_ENDLESS = ("/stream", "/live")
_HTML = {"Accept": "text/html"}


class Visitor:
    """A player, through the API and in a signed-in browser. Any answer of 500 or more fails the test."""

    def __init__(self, server, person):
        self.server, self.person = server, person
        self.browser = httpx.Client(base_url=server.url, headers=_HTML, timeout=PATIENCE, trust_env=False)
        link = urlsplit(ok(person.post("/me/resume-link", {}))["resume_link"]).path
        self.browser.post(link, data={"csrf_token": self._csrf_token(link)})
        self._csrf = self._csrf_token("/sign-in", "/games/celestian")

    def _csrf_token(self, *pages):
        text = "".join(self.browser.get(page).text for page in pages)
        return re.search(r'name="csrf_token" value="([^"]+)"', text)[1]

    def _paths(self, method):
        return sorted({rule.rule for rule in self.server.app.url_map.iter_rules() if method in rule.methods})

    def read(self, **ids):
        """The status of each GET route that takes just these ids, by its rule."""
        statuses = {}
        for rule in self._paths("GET"):
            if set(re.findall(r"<(.*?)>", rule)) == ids.keys() and not rule.endswith(_ENDLESS):
                path = re.sub(r"<(.*?)>", lambda name: ids[name[1]], rule)
                statuses[rule] = self.get(path).status_code
        return statuses

    def read_match(self, match, seat):
        statuses = self.read(match_id=match)
        version = self.get(f"/api/v1/matches/{match}").json()["version"]
        for query in (f"?seat={seat}", f"/undo?seat={seat}", f"?at={version // 2 + 1}", "/stats?undone=true"):
            self.get(f"/api/v1/matches/{match}{query}")
        for query in (f"/replay?at={version // 2 + 1}&open", f"/fork?at={version}"):
            self.get(f"/matches/{match}{query}")
        return statuses

    def get(self, path):
        return self._checked(self.browser.get(path))

    def command(self, match, name, as_form, **body):
        """Whether it was taken."""
        path = f"/matches/{match}/{name}"
        if not as_form:
            return self._checked(self.person.post(path, body)).is_success
        if "action" in body:
            body["plays"] = json.dumps([body.pop("action")])
        if name == "handovers":
            body["handed"] = body.pop("seat")
        form = {key: "yes" if value is True else value for key, value in body.items()}
        answer = self.browser.post(path.replace("/forks", "/fork"), data=form | {"csrf_token": self._csrf})
        return self._checked(answer).status_code == 303

    def command_names(self):
        prefix = "/api/v1/matches/<match_id>/"
        return {rule.rpartition("/")[2] for rule in self._paths("POST") if rule.startswith(prefix)}

    def _checked(self, answer):
        assert answer.status_code < 500, f"{answer.url}\n{self.server.log.read_text()[-3000:]}"
        return answer


def try_commands(ada, bo, seat, as_form):
    """Gives every command to a match that Ada hosts, in which she is to bid, and so ends it.

    `seat` is hers. Returns the names of the commands that were taken.
    """
    taken, tried = set(), set()

    def give(visitor, name, **body):
        tried.add(last := name.rpartition("/")[2])
        if visitor.command(seat.match, name, as_form, **body):
            taken.add(last)

    start = seat.view()
    give(
        ada,
        "actions",
        seat=0,
        prompt=(start["prompt"] or {"id": "0.1"})["id"],
        action={"type": "bid", "total": 9},
    )
    version = seat.view()["version"]
    give(ada, "retractions", seat=0, of=version)
    give(bo, "rewinds", seat=1, to=start["version"], version=version)
    proposal = (seat.view()["proposal"] or {"id": "1"})["id"]
    give(ada, f"rewinds/{proposal}/votes", seat=0, approve=True)
    for on in (True, False):
        give(ada, "pause", on=on)
        give(ada, "chat-switch", on=not on)
    give(bo, "chat", text="Still here?")
    give(bo, "join")
    give(bo, "leave", seat=1)
    give(ada, "handovers", seat=0, to="open")
    give(bo, "claims", seat=1)
    # Whichever comes first and is taken ends the match.
    endings = [("call-off", {"seat": 0}), ("resign", {"seat": 0}), ("abandon", {})]
    for name, body in reversed(endings) if as_form else endings:
        give(ada, name, **body)
    give(ada, "forks", at=start["version"], seats=["me", "open"])
    give(ada, "rematch")
    assert tried == ada.command_names()
    return taken
