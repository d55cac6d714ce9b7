"""`turnstream admin`: the operator's tools."""

import click

from events.store import keys
from events.store.text import text_of
from turnstream.cli.options import STORE, with_settings
from turnstream.launcher.serving import opened
from turnstream.settings import CannotRun, Settings


@click.group()
def admin() -> None:
    """The operator's tools."""


@admin.command("reset-link")
@click.argument("login")
@with_settings(*STORE, "public_url")
def reset_link(settings: Settings, login: str) -> None:
    """Print a link with which LOGIN can choose a new password. It works once, within an hour."""
    with opened(settings) as parts:
        account = parts.queries.accounts.with_login(login)
        if account is None:
            raise CannotRun(f"Nobody has the login {login[:70]!r}.")
        site = settings.public_url or text_of(parts.store.redis.get(keys.SITE()) or b"") or settings.site
        click.echo(f"{site}/reset/{parts.queries.accounts.link(account, 'reset')}")
