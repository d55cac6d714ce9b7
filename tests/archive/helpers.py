from dataclasses import replace

from events.store import keys
from tests.support.http import play_out
from turnstream.wiring import Parts


def restarted(parts, **settings):
    """Another process, which has opened no file."""
    return Parts(replace(parts.settings, **settings), replace(parts.store), parts.queues.redis)


def finished(site, **terms):
    play_out(seats := site.match(visibility="public", **terms))
    return seats


def archive(parts):
    return restarted(parts).housekeeper.archive(older_than=0)


def in_redis(parts, match_id):
    """The kinds of key that name the match."""
    found = [key.decode() for key in parts.store.redis.keys(f"*{match_id}*")]
    return {kind for kind in keys.OF_A_MATCH if parts.store.match_key(match_id, kind) in found} | {
        key for key in found if not key.startswith("ts:{") or "usage" in key
    }
