"""The settings as command-line options."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from turnstream.settings import Settings, variable

_OPTIONS: dict[str, tuple[click.ParamType[Any], str]] = {
    "host": (click.STRING, "The address to listen on. 0.0.0.0 lets other machines in."),
    "port": (click.IntRange(0, 65535), "0 takes any free port."),
    "web_processes": (click.IntRange(1), "Processes that answer requests."),
    "bot_workers": (click.IntRange(1), "Bots that can think at once."),
    "data_dir": (click.Path(path_type=Path), "Where the private Redis keeps its files."),
    "redis_url": (click.STRING, "An outside Redis, in place of the private one."),
    "queue_url": (click.STRING, "A Redis for the job queues, if not the store's."),
}

STORE = ("data_dir", "redis_url", "queue_url")
EVERYTHING = tuple(_OPTIONS)


def with_settings(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command these options, and hands them to it as one `settings` argument."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**arguments: Any) -> None:
            command(Settings(**{name: arguments.pop(name) for name in names}), **arguments)

        decorated: Callable[..., None] = run
        for name in reversed(names):
            kind, text = _OPTIONS[name]
            decorated = click.option(
                f"--{name.replace('_', '-')}",
                type=kind,
                default=getattr(Settings, name),
                envvar=variable(name),
                help=text,
                show_default=True,
                show_envvar=True,
            )(decorated)
        return decorated

    return decorate


def require_redis_url(settings: Settings) -> None:
    if not settings.redis_url:
        raise click.UsageError("A single role needs --redis-url. `turnstream serve` runs a Redis of its own.")
