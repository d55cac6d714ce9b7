"""Opens 10,000 streams at once, ten to a match, and plays other matches. Then each must hear of a move."""

import socket
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from benchmarks.faults.tables import GAMES
from benchmarks.running import ROLES, Served, await_projections, descendants
from benchmarks.speed.race import drive
from benchmarks.speed.timing import Stopwatch
from events.log.writer import Command
from turnstream.launcher.tuning import allow_many_files

_MATCHES, _STREAMS_A_MATCH = 1000, 10


def measure(served: Served, quick: bool) -> dict[str, Any]:
    allow_many_files()
    without = _play(served)
    # The pages' streams come second, and the first kind stays open, so that no freed memory is used again.
    with ExitStack() as held:
        programs, hear = _hold(
            served, held, ["race"], "/api/v1/matches/{}/stream", b"MatchStarted", b"Resigned"
        )
        with_streams = _play(served)
        pages, hear_pages = _hold(served, held, GAMES, "/matches/{}/live", b'"patch"', b"resigns")
        programs["heard_the_next_move"], pages["heard_the_next_move"] = hear(), hear_pages()
    return {"programs": programs, "pages": pages, "play_without": without, "play_with": with_streams}


def _hold(
    served: Served, held: ExitStack, games: list[str], path: str, first: bytes, last: bytes
) -> tuple[dict[str, Any], Callable[[], int]]:
    """The memory counts all that the web processes grow by, and so their caches too."""
    commands, stopwatch, made = served.parts.commands, Stopwatch(served), []
    for number in range(_MATCHES):
        player, token = commands.players.create("Watcher")
        match = commands.new_matches.create(Command.of(player.id), games[number % len(games)], ["me", "me"])
        made.append((match.id, player.id, stopwatch.headers_for(token)))
    await_projections(served.parts)
    memory, began = _web_bytes(served), time.monotonic()
    streams = [
        held.enter_context(_open(served.port, path.format(match), headers))
        for match, _, headers in made
        for _ in range(_STREAMS_A_MATCH)
    ]
    opened = sum(_hears(stream, first) for stream in streams)

    def hear_a_move() -> int:
        for match, player, _ in made:
            commands.matches.resign(Command.of(player), match, 0)
        return sum(_hears(stream, last) for stream in streams)

    seconds, grown = time.monotonic() - began, _web_bytes(served) - memory
    return {"open": opened, "seconds_to_open": seconds, "kilobytes_each": grown / opened / 1000}, hear_a_move


def _play(served: Served) -> dict[str, Any]:
    return {
        "moves_a_second": drive("throughput", served.url)["moves_a_second"],
        **drive("latency", served.url),
    }


def _open(port: int, path: str, headers: dict[str, str]) -> socket.socket:
    stream = socket.create_connection(("127.0.0.1", port), timeout=60)
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    stream.sendall(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{lines}\r\n".encode())
    return stream


def _hears(stream: socket.socket, word: bytes) -> bool:
    heard = b""
    while word not in heard and (more := stream.recv(2**16)):
        heard += more
    return word in heard


def _web_bytes(served: Served) -> int:
    return sum(process.memory_info().rss for process in descendants(served.child, ROLES["web"]))
