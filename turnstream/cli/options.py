"""The settings as command-line options."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, get_args
from urllib.parse import quote, urlsplit

import click

from turnstream.logs import LogFormat, log_crashes, start_logging
from turnstream.settings import Settings, variable

FOLDER = click.Path(file_okay=False, path_type=Path)


def _url_of(*schemes: str) -> Callable[[str], str]:
    def url(typed: str) -> str:
        with suppress(ValueError):
            parts = urlsplit(typed)
            if parts.scheme in schemes and parts.hostname and parts.port != 0:
                return typed.rstrip("/")
        raise click.BadParameter(f"it must be {' or '.join(f'{scheme}://HOST' for scheme in schemes)}")

    return url


def smtp_url(typed: str) -> str:
    """The login runs to the last @, so that a password may hold / ? # or @ as it is."""
    scheme, _, rest = typed.partition("://")
    login, at, host = rest.rpartition("@")
    return _url_of("smtp", "smtp+starttls", "smtps")(f"{scheme}://{quote(login, safe=':%')}{at}{host}")


def size(typed: str) -> str:
    if found := re.fullmatch(r"([1-9][0-9]{0,6}) ?([mg])(i?b)?", typed.strip().lower()):
        return f"{found[1]}{found[2]}b"
    raise click.BadParameter("it must be a whole number of mb or gb, such as 500mb")


# A type may be a function, whose name is then shown in the help.
_OPTIONS: dict[str, tuple[Callable[[str], object], str]] = {
    "host": (click.STRING, "The address to listen on. 0.0.0.0 lets other machines in."),
    "port": (click.IntRange(0, 65535), "0 takes any free port."),
    "web_processes": (click.IntRange(1), "Processes that answer requests."),
    "bot_workers": (click.IntRange(1), "Bots that can think at once."),
    "public_url": (
        _url_of("http", "https"),
        "The address that players use, for the links in notices and invites.",
    ),
    "proxies": (
        click.IntRange(0),
        "How many reverse proxies stand in front, whose X-Forwarded headers to trust.",
    ),
    "rate_limits": (click.BOOL, "`off` lifts them, for load tests."),
    "smtp_url": (
        smtp_url,
        "Such as smtp+starttls://USER:PASSWORD@HOST. With none, no mail is sent.",
    ),
    "mail_from": (click.STRING, "The sender of mail."),
    "private_webhooks": (click.BOOL, "`on` lets webhooks reach private and loopback addresses."),
    "content": (
        click.Path(path_type=Path),
        "A content pack to offer for new matches, or a folder of them. It may be given several times.",
    ),
    "log_format": (click.Choice(get_args(LogFormat)), "`json` writes the log as one object a line."),
    "log_requests": (click.BOOL, "`on` logs each request's route, status, time and address."),
    "data_dir": (click.Path(path_type=Path), "Where the private Redis keeps its files."),
    "max_memory": (size, "Such as 2gb. Past it, the private Redis refuses commands. Default: no limit."),
    "redis_url": (
        click.STRING,
        "An outside Redis or a node of a Redis Cluster, in place of the private one.",
    ),
    "queue_url": (click.STRING, "A Redis for the job queues, if not the store's. A cluster needs one."),
    "replicas": (
        click.IntRange(0),
        "How many replicas must have a command before it is acknowledged. Default: 1, if Redis has any.",
    ),
}

STORE = ("data_dir", "redis_url", "queue_url")
EVERYTHING = tuple(_OPTIONS)


def with_settings(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command these options, and hands them to it as one `settings` argument."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**arguments: Any) -> None:
            settings = Settings(**{name: arguments.pop(name) for name in names})
            if "log_format" in names:
                start_logging(settings.log_format)
                log_crashes()
            command(settings, **arguments)

        decorated: Callable[..., None] = run
        for name in reversed(names):
            kind, text = _OPTIONS[name]
            decorated = click.option(
                f"--{name.replace('_', '-')}",
                type=kind,
                default=getattr(Settings, name),
                multiple=isinstance(getattr(Settings, name), tuple),
                envvar=variable(name),
                help=text,
                show_envvar=True,
            )(decorated)
        return decorated

    return decorate


def require_redis_url(settings: Settings) -> None:
    if not settings.redis_url:
        raise click.UsageError("A single role needs --redis-url. `turnstream serve` runs a Redis of its own.")
