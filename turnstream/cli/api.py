"""`turnstream api`."""

import click

from events.packs.offered import OfferedPacks
from turnstream.cli.options import EVERYTHING, require_public_url, require_redis_url, with_settings
from turnstream.launcher.web import WebServer, address_of, listen, run_low_priority, with_store_checked
from turnstream.logs import announce
from turnstream.settings import Settings


@click.command()
@click.option("--listening-on", type=int, hidden=True)
@click.option("--low-priority-on", type=int, hidden=True)
@with_settings(*EVERYTHING)
def api(settings: Settings, listening_on: int | None, low_priority_on: int | None) -> None:
    """Run the web server alone, over an outside Redis."""
    require_redis_url(settings)
    require_public_url(settings)
    if low_priority_on is not None:
        run_low_priority(settings, low_priority_on)
        return
    if listening_on is None:
        for line in OfferedPacks(settings.content).check():
            click.echo(line)
        listener = listen(settings.host, settings.port)
        settings = with_store_checked(settings)
        announce(f"Listening on {address_of(listener)}")
        listening_on = listener.detach()
    WebServer(settings, listening_on).run()
