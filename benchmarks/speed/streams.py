"""Opens 10,000 streams in two bursts, ten to a match, and plays others. Then each must hear of a move."""

import socket
import time
from contextlib import ExitStack
from typing import Any

from benchmarks.faults.tables import GAMES
from benchmarks.running import ROLES, Served, await_projections, descendants
from benchmarks.speed.race import drive
from benchmarks.speed.timing import Stopwatch
from events.log.writer import Command
from turnstream.launcher.tuning import allow_many_files

_MATCHES, _QUICK_MATCHES, _STREAMS_A_MATCH = 1000, 300, 10


def of_programs(served: Served, quick: bool) -> dict[str, Any]:
    return _measure(served, quick, ["race"], "/api/v1/matches/{}/stream", (b"MatchStarted", b"Resigned"))


def of_pages(served: Served, quick: bool) -> dict[str, Any]:
    return _measure(served, quick, GAMES, "/matches/{}/live", (b'"patch"', b"resigns"))


def _measure(
    served: Served, quick: bool, games: list[str], path: str, words: tuple[bytes, bytes]
) -> dict[str, Any]:
    """The memory counts all that the web processes grow by, and so their caches of the matches too."""
    allow_many_files()
    commands, stopwatch, made = served.parts.commands, Stopwatch(served), []
    for number in range(_QUICK_MATCHES if quick else _MATCHES):
        player, token = commands.players.create("Watcher")
        match = commands.new_matches.create(Command.of(player.id), games[number % len(games)], ["me", "me"])
        made.append((match.id, player.id, stopwatch.headers_for(token)))
    await_projections(served.parts)
    without = _play(served)
    began = time.monotonic()
    with ExitStack() as held:
        streams, opened, sizes = [], 0, [_web_bytes(served)]
        for _half in range(2):
            more = [
                held.enter_context(_open(served.port, path.format(match), headers))
                for match, _, headers in made
                for _ in range(_STREAMS_A_MATCH // 2)
            ]
            opened += sum(_hears(stream, words[0]) for stream in more)
            streams += more
            sizes.append(_web_bytes(served))
        seconds = time.monotonic() - began
        with_streams = _play(served)
        for match_id, player_id, _ in made:
            commands.matches.resign(Command.of(player_id), match_id, 0)
        heard = sum(_hears(stream, words[1]) for stream in streams)
    if not opened == heard == len(streams):
        raise RuntimeError(f"Of {len(streams)} streams, {opened} opened and {heard} heard the next move.")
    return {
        "open": opened,
        "seconds_to_open": seconds,
        "kilobytes_each": (sizes[2] - sizes[0]) / len(streams) / 1000,
        "kilobytes_each_of_the_second_half": (sizes[2] - sizes[1]) / len(more) / 1000,
        "play_without": without,
        "play_with": with_streams,
    }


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
