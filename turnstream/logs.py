"""The log, on standard error: text for a terminal, or a JSON object a line. Neither holds a secret."""

import logging
import re
import sys
import threading
from types import TracebackType
from typing import Any, Literal

from pythonjsonlogger.json import JsonFormatter

from turnstream.terminal import as_text

LogFormat = Literal["text", "json"]

HIDDEN = "[hidden]"

_TEXT_LINE = "%(asctime)s %(levelname)s %(name)s: %(message)s"
_SECRET_PARTS = [
    # The web server quotes a request that it cannot parse, which may be part of a body.
    re.compile(r"(Invalid request from ip=\S+ [A-Za-z ]+).*", re.DOTALL),
    re.compile(r"(\w://)[^\s/]+(?=@)"),
    # A webhook's path is its secret.
    re.compile(r"(https?://[^\s/]+/)[^\s'\")]+"),
    re.compile(r"(?i)(\bBearer |\b(?:invite|password)=)[^\s'\"&]+"),
]
# Tokens, invites, signed links, cookies, seeds and webhook secrets are all this long. Ids are shorter.
_LONG_WORD = re.compile(r"[A-Za-z0-9_-]{24,}")
_NAME_IN_CODE = re.compile(r"(?:[a-z0-9]{0,20}[_-])+[a-z0-9]{0,20}|[A-Z]*_[A-Z_]*|_?(?:[A-Z][a-z]{2,})+")
_LONGEST_NAME = 80

_operator = logging.getLogger("turnstream")


def without_secrets(text: str) -> str:
    """Our own messages name no secret, but a library's, or an exception's, may quote a request."""
    for part in _SECRET_PARTS:
        text = part.sub(rf"\1{HIDDEN}", text)
    return _LONG_WORD.sub(lambda word: word[0] if _is_name(word[0]) else HIDDEN, text)


def _is_name(word: str) -> bool:
    return len(word) <= _LONGEST_NAME and bool(_NAME_IN_CODE.fullmatch(word))


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Indented, so that quoted text cannot pass for a record of its own.
        return as_text(without_secrets(super().format(record))).replace("\n", "\n  ")


class _Json(JsonFormatter):
    def __init__(self) -> None:
        names = {"levelname": "level", "name": "logger", "exc_info": "traceback"}
        super().__init__(["levelname", "name", "process", "message"], rename_fields=names, timestamp="time")

    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        log_data["time"] = log_data["time"].isoformat(timespec="milliseconds")
        return {
            name: value if isinstance(value, int | float | None) else without_secrets(str(value))
            for name, value in log_data.items()
        }


_handler = logging.StreamHandler()


def start_logging(log_format: LogFormat = "text") -> None:
    """It may be called again, once the settings are known."""
    _handler.setFormatter(_Json() if log_format == "json" else _Text(_TEXT_LINE))
    logging.basicConfig(level=logging.WARNING, handlers=[_handler])
    _operator.setLevel(logging.INFO)


def log_crashes() -> None:
    """For a server's processes, whose every line must be in the log's format, and as free of secrets."""

    def crashed(kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        if error and not isinstance(error, SystemExit):
            _operator.critical("An error was not handled.", exc_info=(kind, error, trace))

    sys.excepthook = crashed
    threading.excepthook = lambda crash: crashed(crash.exc_type, crash.exc_value, crash.exc_traceback)
    logging.captureWarnings(True)


def is_json() -> bool:
    return isinstance(_handler.formatter, _Json)


def announce(news: str) -> None:
    """A plain line for whoever started the server, or a record if a program reads the log."""
    if is_json():
        _operator.info(news)
    else:
        print(news, flush=True)
