"""The settings as command-line options."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, get_args
from urllib.parse import quote, urlsplit

import click
from click.core import ParameterSource

from turnstream.logs import LogFormat, log_crashes, start_logging
from turnstream.settings import Settings, variable


class NamedPath(click.Path):
    """Refuses -, which elsewhere means standard input or output."""

    def __init__(self, **checks: Any) -> None:
        super().__init__(path_type=Path, **checks)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "-":
            self.fail(f"give a {self.name}, since standard input or output cannot be used here.", param, ctx)
        return super().convert(value, param, ctx)


FOLDER = NamedPath(file_okay=False)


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


def size(typed: str) -> int:
    if found := re.fullmatch(r"([1-9][0-9]{0,6}) ?([mg])(i?b)?", typed.strip().lower()):
        return int(found[1]) << {"m": 20, "g": 30}[found[2]]
    raise click.BadParameter("it must be a whole number of mb or gb, such as 500mb")


def seconds(typed: str) -> int:
    if re.fullmatch("[0-9]{1,10}", str(typed)):
        return int(typed)
    raise click.BadParameter("it must be a whole number of seconds, such as 86400 for a day")


def limit(typed: str) -> int:
    return 0 if typed == "0" else size(typed)


def place(typed: str) -> str:
    """A folder is made absolute, since the store records it for every process."""
    return typed.rstrip("/") if "://" in typed else str(Path(typed).expanduser().absolute())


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
    "rate_limits": (click.BOOL, "`off` lifts them and the quotas, for load tests."),
    "limit_factor": (click.IntRange(1, 10**6), "Raises each limit on rates and open streams so many times."),
    "share_cpu": (
        click.BOOL,
        "`off` never serves the costliest address from a second, low-priority process.",
    ),
    "smtp_url": (
        smtp_url,
        "Such as smtp+starttls://USER:PASSWORD@HOST. With none, no mail is sent.",
    ),
    "mail_from": (
        click.STRING,
        "The sender. Default: the login, if an address, else one at the public host.",
    ),
    "private_webhooks": (click.BOOL, "`on` lets webhooks reach private and loopback addresses."),
    "content": (
        click.Path(path_type=Path),
        "A content pack to offer for new matches, or a folder of them. It may be given several times.",
    ),
    "log_format": (click.Choice(get_args(LogFormat)), "`json` writes the log as one object a line."),
    "log_requests": (click.BOOL, "`on` logs each request's route, status, time and address."),
    "data_dir": (NamedPath(), "Where the private Redis keeps its files."),
    "max_memory": (
        limit,
        "Of the private Redis, such as 2gb. 0 is none. Default: half of the machine's memory.",
    ),
    "archive_url": (
        place,
        "Where finished matches go: a folder, or such as s3://BUCKET/PATH. The store remembers it. "
        "Default: `archive` in the data folder, and none for an outside Redis.",
    ),
    "archive_after": (seconds, "Seconds from a match's end until it leaves Redis for the archive."),
    "player_quota": (size, "What Redis may hold for one player. Default: 1/16 of its limit, up to 256mb."),
    "address_quota": (size, "The same for all who signed up at one address. Default: 1/4, up to 1gb."),
    "redis_url": (
        click.STRING,
        "An outside Redis or a node of a Redis Cluster, in place of the private one.",
    ),
    "queue_url": (click.STRING, "A Redis for the job queues, if not the store's. A cluster needs one."),
    "replicas": (
        click.IntRange(0),
        "How many must have a command before it is acknowledged. Default: 1, once Redis has had any.",
    ),
    "allow_unsynced_redis": (
        click.BOOL,
        "`on` serves over an outside Redis that does not sync each write, or will not say. "
        "A crash can then lose moves.",
    ),
    "store_copy": (click.STRING, ""),
}

_MAY_HOLD_PASSWORDS = ("redis_url", "queue_url", "smtp_url", "archive_url")
STORE = ("data_dir", "redis_url", "queue_url", "archive_url")
EVERYTHING = tuple(_OPTIONS)


def with_settings(
    *names: str, folder_with_url: bool = False
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command these options, and hands them to it as one `settings` argument.

    With `folder_with_url`, the command has a use for --data-dir beside --redis-url.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**arguments: Any) -> None:
            if _is_typed("data_dir"):
                if not _is_typed("redis_url"):
                    arguments["redis_url"] = None
                elif not folder_with_url:
                    raise click.UsageError("--data-dir and --redis-url each name a store. Give only one.")
            _hide_passwords(arguments)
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
                hidden=not text,
                show_envvar=True,
            )(decorated)
        return decorated

    return decorate


def _is_typed(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) == ParameterSource.COMMANDLINE


def _hide_passwords(arguments: dict[str, Any]) -> None:
    """Starts this process afresh with each address that may hold a password in its variable.

    Every user of the machine can read a command line.
    """
    # A folder that stayed on the command line would win over the address.
    movable = (*_MAY_HOLD_PASSWORDS, "data_dir") if _is_typed("redis_url") else _MAY_HOLD_PASSWORDS
    words, moved, command_line = iter(sys.orig_argv), {}, []
    for word in words:
        option, equals, value = word.partition("=")
        name = option.removeprefix("--").replace("-", "_")
        if option.startswith("--") and name in movable and name in arguments:
            moved[variable(name)] = value if equals else next(words, "")
        else:
            command_line.append(word)
    if any(re.search("@|password=", value) for value in moved.values()):
        os.execve(sys.executable, [sys.executable, *command_line[1:]], os.environ | moved)


def require_public_url(settings: Settings) -> None:
    if settings.public_url:
        return
    if settings.proxies:
        cause = "Behind a proxy"
    elif settings.smtp_url and settings.host in ("0.0.0.0", "::"):
        cause = f"With mail and --host {settings.host}"
    else:
        return
    raise click.UsageError(
        f"{cause}, give --public-url: the address that players open. Links in notices would lead nowhere."
    )


def require_redis_url(settings: Settings) -> None:
    if not settings.redis_url:
        raise click.UsageError("A single role needs --redis-url. `turnstream serve` runs a Redis of its own.")
