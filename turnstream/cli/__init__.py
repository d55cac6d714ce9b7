"""The `turnstream` command."""

import logging
import sys
from importlib import import_module
from typing import Any

import click

from domain.contract.refusal import Refusal
from domain.packs.source import BadPack
from turnstream.launcher.tuning import collect_seldom
from turnstream.logs import is_json, start_logging
from turnstream.settings import CannotRun
from turnstream.terminal import TextOnly

# Each is imported only when it is run: the web server must patch sockets before Redis's client loads.
_MODULES = {
    "serve": "serve",
    "demo": "serve",
    "api": "api",
    "worker": "serve",
    "rebuild": "store",
    "archive": "archive",
    "backup": "store",
    "restore": "store",
    "upgrade-check": "upgrade",
    "admin": "admin",
    "export": "exports",
    "verify": "exports",
    "import": "exports",
    "sql": "sql",
    "simulate": "simulate",
    "content": "content",
    "new-game": "games",
    "check-game": "games",
    "scenario": "scenario",
    "fit-chances": "chances",
    "tune": "tune",
}


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # They are not put back, since a traceback is printed after this returns.
        sys.stdout, sys.stderr = TextOnly(sys.stdout), TextOnly(sys.stderr)
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(import_module(f"{__name__}.{_MODULES[cmd_name]}")).values()
        return next(each for each in members if isinstance(each, click.Command) and each.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        collect_seldom()
        try:
            return super().invoke(ctx)
        except (Refusal, CannotRun, BadPack) as error:
            if is_json():
                logging.getLogger("turnstream").critical("%s", error)
                raise SystemExit(1) from error
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"show_default": True})
@click.version_option(package_name="turnstream")
def main() -> None:
    """Turnstream: board games by web, with every move on record."""
    start_logging()
