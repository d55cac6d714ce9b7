"""Opens 5,000 streams at once, ten to a match, and plays other matches. Then each must hear of a move."""

import socket
import time
from contextlib import ExitStack
from typing import Any

from benchmarks.running import ROLES, Served, await_projections, descendants
from benchmarks.speed.race import drive
from events.log.writer import Command
from turnstream.launcher.tuning import allow_many_files

_MATCHES, _STREAMS_A_MATCH = 500, 10


def measure(served: Served, quick: bool) -> dict[str, Any]:
    allow_many_files()
    parts = served.parts
    player, token = parts.commands.players.create("Watcher")
    made = [
        parts.commands.new_matches.create(Command.of(player.id), "race", ["me", "me"])
        for _ in range(_MATCHES)
    ]
    await_projections(served.parts)
    without, memory = _play(served), _web_bytes(served)
    with ExitStack() as held:
        began = time.monotonic()
        streams = [
            held.enter_context(_open(served.port, match.id, token))
            for match in made
            for _ in range(_STREAMS_A_MATCH)
        ]
        opened = sum(_hears(stream, b"MatchStarted") for stream in streams)
        figures = {
            "open": opened,
            "seconds_to_open": time.monotonic() - began,
            "kilobytes_each": (_web_bytes(served) - memory) / opened / 1000,
        }
        with_streams = _play(served)
        for match in made:
            parts.commands.matches.resign(Command.of(player.id), match.id, 0)
        figures["heard_the_next_move"] = sum(_hears(stream, b"Resigned") for stream in streams)
    return figures | {"play_without": without, "play_with": with_streams}


def _play(served: Served) -> dict[str, Any]:
    return {
        "moves_a_second": drive("throughput", served.url)["moves_a_second"],
        **drive("latency", served.url),
    }


def _open(port: int, match_id: str, token: str) -> socket.socket:
    stream = socket.create_connection(("127.0.0.1", port), timeout=30)
    headers = f"Host: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"
    stream.sendall(f"GET /api/v1/matches/{match_id}/stream HTTP/1.1\r\n{headers}\r\n".encode())
    return stream


def _hears(stream: socket.socket, word: bytes) -> bool:
    heard = b""
    while word not in heard and (more := stream.recv(2**16)):
        heard += more
    return word in heard


def _web_bytes(served: Served) -> int:
    return sum(process.memory_info().rss for process in descendants(served.child, ROLES["web"]))
