"""Writes a backup into an empty store. Until it is done, a mark in the store keeps every server out."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any, NamedTuple

from redis import ResponseError

from events.store import keys
from events.store.archive.files import ArchiveUnavailable
from events.store.archive.place import Place
from events.store.backup.file import ArchivedFile, BadBackup, Piece, Reader, Record
from events.store.connection import REDIS_ERRORS
from events.store.format import FORMAT, UnusableStore, check_version
from events.store.identity import id_from
from events.store.leases import held_lease
from events.store.revocations import Revocation, parse

LEASE_SECONDS = 15

_LOG = re.compile(keys.LOG.regex)
_BYTES_A_TRIP = 2**20
_ADDING = {"string": "SET", "hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}


class Checked(NamedTuple):
    store_id: str | None
    revocations: list[Revocation]
    last_served: int
    """When a web server last ran on the store, or 0."""
    archived: int
    """How many of its matches are archived."""


def check(backup: Reader) -> Checked:
    """Reads it to its end, so that a bad one is refused before anything is written."""
    has_store, all_ours, store_id, revoked, last_served = False, True, None, [], 0
    archived = 0
    for piece in backup:
        if isinstance(piece, ArchivedFile):
            archived += 1
            continue
        if piece.key == keys.STORE().encode():
            has_store = True
            store_id = next((id_from(row[-1]) for row in piece.rows if row[:1] == [b"secret"]), None)
        elif piece.key == keys.REVOCATIONS().encode():
            revoked += parse(b"".join(row[-1] for row in piece.rows if row))
        elif piece.key == keys.LAST_HEARTBEAT().encode():
            with suppress(ValueError, IndexError):
                last_served = int(piece.rows[0][0])
        all_ours &= piece.key.startswith(keys.PREFIX.encode()) and bool(piece.rows) and all(piece.rows)
    if backup.header.store_format > FORMAT:
        raise BadBackup("is from a later Turnstream. Upgrade this one")
    if not (has_store and all_ours):
        raise BadBackup("is not a backup of a Turnstream store")
    return Checked(store_id, revoked, last_served, archived)


@contextmanager
def restoring(redis: Any) -> Iterator[None]:
    """Locks an empty store. After an error it is emptied again, or else stays marked as half restored."""
    check_version(redis)
    if not redis.exists(keys.RESTORING()):
        _check_empty(redis)
    # With no lease, what a killed restore left behind may be deleted.
    with held_lease(redis, keys.RESTORING_LEASE(), LEASE_SECONDS) as is_held:
        if not is_held:
            raise UnusableStore(
                f"Another restore is running here, or was less than {LEASE_SECONDS} seconds ago."
            )
        if redis.set(keys.RESTORING(), 1, nx=True):
            # A server may have started in between.
            try:
                _check_empty(redis)
            except UnusableStore:
                redis.delete(keys.RESTORING())
                raise
        else:
            _empty(redis)
        try:
            yield
        except BaseException as error:
            with suppress(*REDIS_ERRORS):
                _empty(redis)
                # After a lost connection a batch may still arrive, so the mark has to stay.
                if isinstance(error, ResponseError | BadBackup | ArchiveUnavailable):
                    redis.delete(keys.RESTORING())
            raise
        redis.delete(keys.RESTORING())


def write(redis: Any, pieces: Iterable[Record]) -> None:
    """Archived matches go straight to the archive, since they may not fit in Redis."""
    batch, size, archive, is_prepared = redis.pipeline(transaction=False), 0, Place(redis), False
    for piece in pieces:
        if isinstance(piece, ArchivedFile):
            if not is_prepared:
                archive.prepare()
                is_prepared = True
                # The feed will not lead to these.
                batch.hset(keys.FEED_STARTS(), 0, "0-1")
            archive.write(piece.match, piece.name, piece.data)
            continue
        for command in _commands(piece):
            batch.execute_command(*command)
        size += len(piece.key) + sum(map(len, chain.from_iterable(piece.rows)))
        if size > _BYTES_A_TRIP:
            batch.execute()
            size = 0
    batch.execute()


def _commands(piece: Piece) -> Iterator[tuple[object, ...]]:
    key = piece.key
    if piece.kind == "stream":
        yield from (("XADD", key, *row) for row in piece.rows)
    else:
        # A batch whose reply is lost is sent again, and must not double a list.
        yield from [("DEL", key)] if piece.kind == "list" else ()
        yield (_ADDING[piece.kind], key, *chain.from_iterable(piece.rows))
    if piece.expires:
        yield ("PEXPIREAT", key, piece.expires)
    if found := _LOG.fullmatch(key.decode(errors="replace")):
        # The feed is not backed up, but a projection that starts afresh finds its matches there.
        partition, match_id = found.groups()
        version = piece.rows[-1][0].partition(b"-")[0]
        yield ("XADD", keys.FEED(partition), "*", "match", match_id, "version", version)


def _data(redis: Any) -> Iterator[bytes]:
    return (
        key
        for key in redis.scan_iter(f"{keys.PREFIX}*", count=1000)
        if not key.startswith(keys.RESTORING().encode())
    )


def _check_empty(redis: Any) -> None:
    if any(_data(redis)):
        raise UnusableStore(
            "There is Turnstream data here already, and it was left alone. "
            "Restore into a new data folder or an empty Redis, before any server starts on it."
        )


def _empty(redis: Any) -> None:
    batch = redis.pipeline(transaction=False)
    for count, key in enumerate(_data(redis), 1):
        batch.unlink(key)
        if count % 1000 == 0:
            batch.execute()
    batch.execute()
