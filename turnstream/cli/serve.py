"""`turnstream serve`, `turnstream demo` and `turnstream worker`."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from events.packs.offered import OfferedPacks
from events.store import keys
from events.store.connection import REDIS_ERRORS
from events.store.erasing import ERASE_SECONDS, erase_from_disk
from turnstream.cli.options import EVERYTHING, FOLDER, require_public_url, require_redis_url, with_settings
from turnstream.demo import serve_demo
from turnstream.launcher import serving
from turnstream.launcher.tuning import finish_startup
from turnstream.settings import CannotRun, Settings
from turnstream.wiring import Parts, queue_check, queue_url
from workers.housekeeping import LOOK_SECONDS
from workers.jobs import wait_until_writable, work
from workers.keeper import in_background, run_keeper
from workers.priority import give_way
from workers.queues import ROLES


@click.command()
@with_settings(*EVERYTHING)
def serve(settings: Settings) -> None:
    """Run everything: Redis, the web server and the workers."""
    require_public_url(settings)
    for line in OfferedPacks(settings.content).check():
        click.echo(line)
    serving.serve(settings)


@click.command()
@click.option("--matches", type=click.IntRange(1), default=24, help="Of each game.")
@click.option(
    "--data-dir",
    "folder",
    type=FOLDER,
    help="A new or empty folder to keep the demo's data in. Default: a temporary one.",
)
@with_settings("host", "port")
def demo(settings: Settings, matches: int, folder: Path | None) -> None:
    """Serve finished bot matches of every game, to see replays and charts. Your own data is not touched."""
    serve_demo(settings.host, settings.port, matches, folder)


@click.command()
@click.option("--role", type=click.Choice([*ROLES, serving.KEEPER]), help="Run only this one. Default: all.")
@with_settings(*EVERYTHING)
def worker(settings: Settings, role: str | None) -> None:
    """Run the workers alone, over an outside Redis."""
    require_redis_url(settings)
    require_public_url(settings)
    if role is None:
        serving.run_workers(settings)
        return
    queued = next((each for each in ROLES if each == role), None)
    parts = Parts.wire(settings, role=queued, patience=20, serves=True)
    parts.start_checks()
    finish_startup()
    if queued is None:
        # For `admin reset-link`. A full Redis takes no write.
        with suppress(*REDIS_ERRORS):
            parts.store.redis.set(keys.SITE(), settings.site)
        in_background(partial(erase_from_disk, parts.store.redis), ERASE_SECONDS)
        in_background(parts.group_keeper.work)
        in_background(parts.housekeeper.work_if_due, LOOK_SECONDS)
        run_keeper(
            parts.sweep,
            parts.check_at_start,
            parts.rebuild_if_asked,
            parts.subscriber,
            parts.projector(),
            parts.absent_players.is_busy,
        )
        return
    if queued == "bot":
        # On a small machine, thinking must give way to dice and pages.
        give_way()
    wait_until_writable(parts.queues.redis)
    try:
        work(
            parts.worker_services(),
            queued,
            queue_url(settings),
            on_connect=queue_check(settings, parts.store),
        )
    except REDIS_ERRORS as error:
        raise CannotRun(f"The {queued} worker lost the use of Redis: {error}") from error
