"""Which children `serve` and `worker` run, and the store that the other commands use."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

import urllib3
from urllib3.exceptions import HTTPError

from events.store.format import durability_warnings
from turnstream.launcher.private_redis import FolderInUse, PrivateRedis
from turnstream.launcher.supervisor import Child, Supervisor
from turnstream.launcher.web import address_of, listen
from turnstream.logs import announce, warn
from turnstream.settings import CannotRun, Settings
from turnstream.wiring import Parts, check_queue, reach_store
from workers.queues import ROLES

KEEPER = "keeper"
_TURNSTREAM = (sys.executable, "-P", "-m", "turnstream")


def serve(settings: Settings) -> None:
    with ExitStack() as stack:
        private = None if settings.redis_url else PrivateRedis(settings.data_dir, settings.max_memory)
        if private:
            stack.enter_context(private.claimed())
        listener = stack.enter_context(listen(settings.host, settings.port))
        supervisor = stack.enter_context(Supervisor())
        supervisor.stop_on_signals()
        if private:
            private.start(supervisor)
            settings = replace(settings, redis_url=private.url)
        if supervisor.stopping.is_set():
            return
        if private:
            reach_store(settings, patience=5).redis.close()
        else:
            warn_of_weak_store(settings)
        command = [*_TURNSTREAM, "api", "--listening-on", str(listener.fileno())]
        web = Child("web server", command, settings.environment(), [listener.fileno()])
        address = address_of(listener)
        supervisor.start(web, *workers(replace(settings, public_url=settings.public_url or address)))
        while not supervisor.stopping.is_set() and not _answers(address):
            if web.has_exited:
                raise CannotRun("The web server did not start.")
        if settings.host in ("0.0.0.0", "::") and not settings.public_url:
            announce("Others open this machine's own address. Give it as --public-url, for links in notices.")
        announce(f"Turnstream is ready. Open {address}")
        supervisor.run()


def run_workers(settings: Settings) -> None:
    warn_of_weak_store(settings)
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


def warn_of_weak_store(settings: Settings) -> None:
    store = reach_store(settings, patience=5)
    check_queue(settings, store)
    with store.redis as redis:
        for warning in durability_warnings(redis):
            warn(warning)


@contextmanager
def opened(settings: Settings, create: bool = False) -> Iterator[Parts]:
    """The store for a command."""
    with running_redis(settings, create) as url:
        yield Parts.wire(replace(settings, redis_url=url))


@contextmanager
def running_redis(settings: Settings, create: bool = False) -> Iterator[str]:
    """The address of --redis-url, or of the data folder's Redis, which is started if no server runs it."""
    with ExitStack() as stack:
        if not settings.redis_url:
            private = PrivateRedis(settings.data_dir)
            if not create and not (private.folder / "lock").exists():
                raise CannotRun(
                    f"There is no Turnstream data in {private.folder}. Pass --data-dir or --redis-url."
                )
            with suppress(FolderInUse):
                stack.enter_context(private.claimed())
                private.start(stack.enter_context(Supervisor()))
        yield settings.redis_url or private.url


def _answers(address: str) -> bool:
    with suppress(HTTPError), urllib3.connection_from_url(address, timeout=0.5, retries=False) as pool:
        return pool.request("GET", "/healthz").status == 200
    return False
