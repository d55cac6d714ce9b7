"""Run by a checkout's own Python, today's or the release's. It answers each line of JSON with another.

["cookie", TOKEN] gives what that player's browser holds. ["move", MATCH] gives the standard bot's seat and
action, and the match's version, or null at the end.
"""

import json
import sys
import time
from random import Random

from domain.bots import choose
from domain.codec import to_data
from turnstream.settings import Settings
from turnstream.wiring import Parts

parts, rng = Parts.wire(Settings(redis_url=sys.argv[1])), Random(1)
app, is_release = parts.app(), hasattr(parts, "engine")


def cookie(token: str) -> tuple[str, str]:
    signed = app.session_interface.get_signing_serializer(app).dumps({"token": token})
    return app.config["SESSION_COOKIE_NAME"], signed


def move(match_id: str) -> tuple[int, object, int] | None:
    while True:
        loaded = (parts.engine if is_release else parts).loader.load(match_id)
        record = loaded.ledger if is_release else loaded.record
        if record.status == "finished":
            return None
        if record.waits.on == "seats":
            seat = next(iter(record.waits.questions))
            with loaded.match.table() as table:
                return seat, to_data(choose("standard", table, seat, rng, lambda _: False)), record.version
        time.sleep(0.02)


for line in sys.stdin:
    what, argument = json.loads(line)
    print(json.dumps({"cookie": cookie, "move": move}[what](argument)), flush=True)
