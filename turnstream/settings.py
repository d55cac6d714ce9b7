"""What an operator can set. Each setting is an option, and a TURNSTREAM_* variable."""

import os
from dataclasses import dataclass, fields
from pathlib import Path
from urllib.parse import unquote, urlsplit

from platformdirs import user_data_path

from turnstream.logs import LogFormat

_SIZES = ("max_memory", "player_quota", "address_quota")


class CannotRun(Exception):
    """Something that the operator must mend, said in one line."""


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    data_dir: Path = user_data_path("turnstream")  # noqa: RUF009 - a path never changes
    max_memory: int | None = None
    """In bytes. 0 is no limit, and None is half of the machine's memory."""
    archive_url: str | None = None
    archive_after: int = 7 * 24 * 3600
    player_quota: int | None = None
    address_quota: int | None = None
    redis_url: str | None = None
    queue_url: str | None = None
    replicas: int | None = None
    allow_unsynced_redis: bool = False
    store_copy: str | None = None
    """The copy id of the store that the parent process opened. Its children take no other."""
    web_processes: int = min(os.cpu_count() or 1, 4)
    bot_workers: int = 1
    public_url: str | None = None
    proxies: int = 0
    rate_limits: bool = True
    limit_factor: int = 1
    share_cpu: bool = True
    smtp_url: str | None = None
    mail_from: str | None = None
    private_webhooks: bool = False
    content: tuple[Path, ...] = ()
    log_format: LogFormat = "text"
    log_requests: bool = False

    @property
    def site(self) -> str:
        """The address for links that are sent to players."""
        return self.public_url or f"http://{self.host}:{self.port}"

    @property
    def sender(self) -> str:
        """Mail servers refuse a sender that is not the login's own, or whose domain does not exist."""
        login = unquote(urlsplit(self.smtp_url or "").username or "")
        host = urlsplit(self.public_url or "").hostname or ""
        domain = host.encode("idna").decode() if host[-1:].isalpha() and ":" not in host else "localhost"
        return self.mail_from or f"Turnstream <{login if '@' in login else f'turnstream@{domain}'}>"

    def environment(self) -> dict[str, str]:
        """The settings as a child process takes them. A command line would show passwords to other users."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values |= {name: f"{values[name] // 2**20}mb" for name in _SIZES if values[name]}
        values["content"] = os.pathsep.join(map(str, self.content))
        return {variable(name): str(value) for name, value in values.items() if value is not None}


def variable(name: str) -> str:
    return f"TURNSTREAM_{name.upper()}"
