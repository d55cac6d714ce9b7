"""Makes Redis rewrite its files after an account is deleted, since they keep all that was written."""

import logging
import time
from typing import Any

from redis import ResponseError

from events.store import keys
from events.store.connection import servers
from events.store.leases import delete_if_same

logger = logging.getLogger(__name__)

ERASE_SECONDS = 60
"""A rewrite forks Redis and writes all of it, so deletions wait to share one."""


def erase_from_disk(redis: Any) -> None:
    asked = redis.get(keys.ERASED_ON_DISK())
    if asked is None:
        return
    try:
        written = [write_afresh(server) for server in servers(redis)]
    except ResponseError as error:
        if str(error).startswith("unknown command") or error.status_code == "NOPERM":
            logger.warning(
                "An account was deleted, but stays in Redis's files until Redis rewrites them. "
                "Let this user run BGREWRITEAOF and BGSAVE."
            )
        else:
            raise
    else:
        if not all(written):
            logger.error(
                "Redis failed to rewrite its files, which still hold a deleted account. Is the disk full?"
            )
            return
    delete_if_same(redis, keys.ERASED_ON_DISK(), asked)


def write_afresh(server: Any) -> bool:
    """Returns whether it succeeded. Redis makes again any of its files that is gone, and their folder."""
    # A rewrite that is under way may have begun before the deletion.
    before = _when_idle(server)
    if before.get("aof_enabled"):
        server.bgrewriteaof()
        if _when_idle(server)["aof_last_bgrewrite_status"] != "ok":
            return False
    began_from_snapshot = not before.get("aof_enabled") and before.get("rdb_last_load_keys_loaded")
    if began_from_snapshot or before.get("rdb_saves") or _saves_snapshots(server):
        server.bgsave()
        return bool(_when_idle(server)["rdb_last_bgsave_status"] == "ok")
    return True


def _saves_snapshots(server: Any) -> bool:
    try:
        return bool(server.config_get("save").get("save"))
    except ResponseError:
        return True


def _when_idle(server: Any) -> dict[str, Any]:
    busy = ("aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress")
    while any(map((info := server.info("persistence")).get, busy)):
        time.sleep(0.05)
    return dict(info)
