import re

from events.store import keys
from tests.events.store.test_backup import furnish
from tests.support.server import ROOT


def test_no_other_source_file_names_a_key():
    sources = [
        path
        for folder in ("turnstream", "api", "workers", "projections", "events", "domain")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".lua")
    ]
    naming = [path for path in sources if re.search(r"""["'](ts|rq):""", path.read_text())]
    assert naming == [ROOT / "events/store/keys.py"]


def test_every_key_of_a_store_in_use_is_declared(parts):
    match = furnish(parts)
    for projection in parts.projections:
        parts.projector(projection).catch_up()
    stored = {key.decode() for key in parts.store.redis.keys(f"{keys.PREFIX}*")}
    declared = [key.regex for key in keys.ALL if key not in (keys.CACHE, keys.PROJECTION)]
    assert parts.store.match_key(match.id, keys.LOG) in stored
    assert [key for key in stored if not re.fullmatch("|".join(declared), key)] == []


def test_a_login_that_reads_like_a_cache_key_is_still_backed_up():
    assert not keys.can_be_made_again(keys.LOGIN("ts:cache:x"))
    assert keys.can_be_made_again(keys.SNAPSHOTS("match", "code"))
