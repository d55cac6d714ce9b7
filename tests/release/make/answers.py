"""Asks a release all that its people can read, and keeps the answers."""

import time

from tests.release.make.matches import GAMES
from tests.support.http import ok, until

PAGE = 1000


def record_answers(club):
    time.sleep(2)  # The metrics may be a second old.
    until(lambda: _projections_have_caught_up(club.server))
    answers = []
    for name, path in _questions(club):
        response = (club.people[name] if name else club.server.nobody).send("GET", path)
        assert response.status_code in (200, 401, 403, 404), response.text
        answers.append({"by": name, "path": path, "status": response.status_code, "answer": response.json()})
    return answers


def _projections_have_caught_up(server):
    metrics = server.http.get("/metrics").text.splitlines()
    lags = [float(line.split()[-1]) for line in metrics if line.startswith("turnstream_projection_lag")]
    return lags and not any(lags)


def _questions(club):
    """Who asks, and for what path."""
    for status in ("open", "playing", "finished"):
        yield None, f"/matches?status={status}&limit=200"
    for game in GAMES:
        yield None, f"/games/{game}/leaderboard"
        yield None, f"/games/{game}/stats"
    for name, person in club.people.items():
        yield None, f"/players/{person.id}/stats"
        for path in ("/me", "/me/tokens", "/me/matches?limit=200", "/me/groups"):
            yield name, path
    for group in ok(club.people["Teacher"].get("/me/groups"))["groups"]:
        yield "Teacher", f"/groups/{group['id']}"
    for name in club.matches:
        yield from _about_a_match(club, name)


def _about_a_match(club, name):
    match = club.matches[name]
    path = f"/matches/{match['id']}"
    yield None, path
    yield match["host"], path
    yield match["host"], f"{path}?at={match['version'] // 2 + 1}"
    yield match["host"], f"{path}/chat"
    for after in range(0, match["version"], PAGE):
        yield match["host"], f"{path}/events?after={after}&limit={PAGE}"
    for seat in club.seats(name):
        who = seat.person.name
        yield who, f"{path}?seat={seat.seat}"
        yield who, f"{path}/undo?seat={seat.seat}"
        yield who, f"{path}/notes"
        yield who, f"{path}/seen"
        if match["status"] == "playing":
            yield who, f"{path}/events?seat={seat.seat}&limit={PAGE}"
