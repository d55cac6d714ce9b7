"""Which children `serve` and `worker` run, and the store that the other commands use."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

import urllib3
from redis import ResponseError
from redis.exceptions import OutOfMemoryError
from urllib3.exceptions import HTTPError

from events.commands.revoking_again import revoke_again
from events.store.archive.files import ArchiveUnavailable
from turnstream.launcher.data_folder import FolderInUse
from turnstream.launcher.memory import default_memory_limit
from turnstream.launcher.private_redis import PrivateRedis
from turnstream.launcher.supervisor import Child, Supervisor
from turnstream.launcher.web import address_of, listen
from turnstream.logs import announce
from turnstream.settings import CannotRun, Settings
from turnstream.wiring import Parts, kept_to_its_store, use_archive
from workers.queues import ROLES

KEEPER = "keeper"
_TURNSTREAM = (sys.executable, "-P", "-m", "turnstream")


def serve(settings: Settings) -> None:
    with ExitStack() as stack:
        limit = default_memory_limit() if settings.max_memory is None else settings.max_memory
        private = None if settings.redis_url else PrivateRedis(settings.data_dir, limit)
        is_new = private and not private.data.has_data
        if private:
            private.data.check_fit_for_a_store()
            stack.enter_context(private.claimed())
        listener = stack.enter_context(listen(settings.host, settings.port))
        if not private:
            settings = kept_to_its_store(settings)
        supervisor = stack.enter_context(Supervisor())
        supervisor.stop_on_signals()
        if private:
            private.start(supervisor)
        if supervisor.stopping.is_set():
            return
        if private:
            settings = _opened_for_serving(private, settings)
            if is_new:
                announce(f"A new, empty store was made in {private.folder}.")
        command = [*_TURNSTREAM, "api", "--listening-on", str(listener.fileno())]
        web = Child("web server", command, settings.environment(), [listener.fileno()])
        address = address_of(listener)
        supervisor.start(web)
        while not supervisor.stopping.is_set() and not _answers(address):
            if web.has_exited:
                raise CannotRun("The web server did not start.")
        # Started second, so that on a small machine the first page comes sooner.
        supervisor.start(*workers(replace(settings, public_url=settings.public_url or address)))
        if settings.host in ("0.0.0.0", "::") and not settings.public_url:
            announce("Others open this machine's own address. Give it as --public-url, for links in notices.")
        announce(f"Turnstream is ready. Open {address}")
        supervisor.run()


def run_workers(settings: Settings) -> None:
    settings = kept_to_its_store(settings)
    with Supervisor() as supervisor:
        supervisor.stop_on_signals()
        supervisor.start(*workers(settings))
        supervisor.run()


def workers(settings: Settings) -> list[Child]:
    roles = [*ROLES, *["bot"] * (settings.bot_workers - 1), KEEPER]
    return [
        Child(f"{role} worker", [*_TURNSTREAM, "worker", "--role", role], settings.environment())
        for role in roles
    ]


def _opened_for_serving(private: PrivateRedis, settings: Settings) -> Settings:
    # The launcher sets how its Redis syncs, and on a full disk makes it read-only and unsynced.
    settings = replace(settings, redis_url=private.url, allow_unsynced_redis=True)
    parts = Parts.wire(settings, serves=True)
    with suppress(ResponseError):
        use_archive(parts.store.redis, settings.archive_url, has_data_folder=True, serves=True)
    with parts.store.redis as redis, suppress(ResponseError, OSError):
        # Redis lacks some if its file was cut at a damaged byte.
        revoke_again(parts.store, parts.commands.accounts, private.data.revocations())
        private.data.keep_records(redis)
    return replace(settings, store_copy=parts.store.guard.copy)


@contextmanager
def opened(settings: Settings) -> Iterator[Parts]:
    """The store for a command, which neither makes nor migrates one."""
    with running_redis(settings) as url:
        parts = Parts.wire(replace(settings, redis_url=url), sets_up=False)
        # A read-only Redis cannot record it, and has no need to.
        with suppress(ResponseError):
            use_archive(parts.store.redis, settings.archive_url, has_data_folder=not settings.redis_url)
        try:
            yield parts
        except ArchiveUnavailable as error:
            raise CannotRun(error.cause) from error
        except OutOfMemoryError as error:
            advice = (
                "Run `turnstream archive --older-than 0`, remove matches or raise its limit, and try again."
            )
            raise CannotRun(f"Redis is full. {advice}") from error


@contextmanager
def running_redis(settings: Settings, create: bool = False) -> Iterator[str]:
    """The address of --redis-url, or of the data folder's Redis, which is started if no server runs it."""
    if settings.redis_url:
        yield settings.redis_url
        return
    private = PrivateRedis(settings.data_dir)
    if not create and not private.data.has_data:
        advice = "Pass --data-dir or --redis-url. `turnstream serve` makes a new store."
        raise CannotRun(f"There is no Turnstream data in {private.folder}. {advice}")
    with ExitStack() as stack:
        # A command stops the Redis that it started, so no other may be using it.
        stack.enter_context(private.data.one_command_at_a_time())
        try:
            stack.enter_context(private.claimed())
        except FolderInUse:
            stack.close()
        else:
            private.start(stack.enter_context(Supervisor()))
        yield private.url


def _answers(address: str) -> bool:
    with suppress(HTTPError), urllib3.connection_from_url(address, timeout=0.5, retries=False) as pool:
        return pool.request("GET", "/healthz").status == 200
    return False
