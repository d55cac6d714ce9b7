"""`turnstream serve` and `turnstream worker`."""

import os

import click

from events.due import DUE_KINDS
from turnstream.cli.options import EVERYTHING, require_redis_url, with_settings
from turnstream.launcher import serving
from turnstream.settings import Settings
from turnstream.wiring import Parts, queue_url
from workers.jobs import work
from workers.keeper import keep


@click.command()
@with_settings(*EVERYTHING)
def serve(settings: Settings) -> None:
    """Run everything: Redis, the web server and the workers."""
    serving.serve(settings)


@click.command()
@click.option(
    "--role", type=click.Choice([*DUE_KINDS, serving.KEEPER]), help="Run only this one. Default: all."
)
@with_settings(*EVERYTHING)
def worker(settings: Settings, role: str | None) -> None:
    """Run the workers alone, over an outside Redis."""
    require_redis_url(settings)
    if role is None:
        serving.run_workers(settings)
        return
    kind = next((kind for kind in DUE_KINDS if kind == role), None)
    parts = Parts.wire(settings, draining=kind, patience=20)
    if kind is None:
        keep(parts.engine, parts.queues, parts.projections)
        return
    if kind == "bot":
        # On a small machine, thinking must give way to dice and pages.
        os.nice(5)
    work(parts.crew(), kind, queue_url(settings))
