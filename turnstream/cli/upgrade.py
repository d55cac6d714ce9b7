"""`turnstream upgrade-check`, for an operator who has installed new code and not yet started it."""

import logging

import click
from tqdm import tqdm

from domain.pieces.words import counted
from domain.plugins.registry import installed_games
from events.migrations import open_to_read
from events.store.archive.files import ArchiveUnavailable
from events.store.connection import REDIS_ERRORS
from events.store.format import UnusableStore
from turnstream.cli.options import with_settings
from turnstream.conformance.stored_matches import StoredMatches
from turnstream.launcher.serving import running_redis
from turnstream.settings import CannotRun, Settings
from turnstream.wiring import reach_redis


@click.command("upgrade-check")
@with_settings("data_dir", "redis_url")
def upgrade_check(settings: Settings) -> None:
    """Open every stored match with the installed code, and change nothing. The old server may be running.

    Exits with 1, naming each match that would not open or go on.
    """
    # Why a game does not load is logged here. Each match's own fault is printed once, below.
    installed_games()
    logging.getLogger("domain").setLevel(logging.CRITICAL)
    with running_redis(settings) as url, reach_redis(url, patience=5) as redis:
        try:
            stored = StoredMatches(open_to_read(redis))
            findings = [stored.examine(each) for each in tqdm(stored.ids(), unit="match", disable=None)]
        except ArchiveUnavailable as error:
            raise CannotRun(f"The check was cut short. {error.cause}") from error
        except UnusableStore as error:
            raise CannotRun(str(error)) from error
        except REDIS_ERRORS as error:
            raise CannotRun(f"The check was cut short. Redis failed: {error}") from error
    changing, failing = (
        [each for each in findings if each.new_rules],
        [each for each in findings if each.fault],
    )
    for each in (*changing, *failing):
        click.echo(f"{each.match} ({each.game}): {each.fault or each.new_rules}")
    outcome = (
        f"{len(failing) or 'None'} would fail to open or go on. {len(changing) or 'None'} will get new rules."
    )
    click.echo(f"Checked {counted(len(findings), 'match', 'matches')}, and changed nothing. {outcome}")
    if failing:
        raise SystemExit(1)
