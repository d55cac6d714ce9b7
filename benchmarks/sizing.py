"""What one finished match of each game costs in Redis's memory, on its disk, in a backup and in the archive.

    python benchmarks/sizing.py

The standard bot plays every seat as a new guest would, with an Idempotency-Key on each command.
"""

import io
import secrets
import tempfile
import time
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import click

from domain.bots import choose
from domain.codec import to_data
from domain.plugins.registry import find_game, installed_games
from events.log.writer import Command
from events.store.backup import file as backup_file
from events.store.backup.taking import Backup
from turnstream.launcher.private_redis import PrivateRedis
from turnstream.launcher.supervisor import Supervisor
from turnstream.settings import Settings
from turnstream.wiring import Parts
from workers.chance import Roller


class Size(NamedTuple):
    memory: int
    disk: int
    backup: int


def play(parts: Parts, game: str, players: int, rng: Random) -> int:
    """Returns how many events the match took."""
    people = [parts.commands.players.create("Guest")[0].id for _ in range(players)]
    made = parts.commands.new_matches.create(Command.of(people[0]), game, ["me", *["open"] * (players - 1)])
    for person in people[1:]:
        parts.commands.matches.join(Command.of(person), made.id, made.invite)
    while (loaded := parts.loader.load(made.id)).record.status != "finished":
        if loaded.record.waits.on == "chance":
            Roller(parts.loader, parts.writer).roll_for(made.id)
            continue
        seat = next(iter(loaded.record.waits.questions))
        with loaded.match.table() as table:
            action = to_data(choose("standard", table, seat, rng, lambda _: False))
        command = Command.of(people[seat], "", secrets.token_hex(16), action)
        parts.commands.matches.act(command, made.id, seat, loaded.record.prompt_id(seat) or "", action)
    return loaded.record.version


def size_of(parts: Parts, folder: Path) -> Size:
    redis: Any = parts.store.redis
    for projection in parts.projections:
        while parts.projector(projection).catch_up():
            pass
    redis.bgrewriteaof()
    while redis.info("persistence")["aof_rewrite_in_progress"]:
        time.sleep(0.05)
    backup, file = Backup(redis, lambda things, _: things), io.BytesIO()
    backup_file.write(file, backup.header, backup)
    memory = sum(redis.memory_usage(key, samples=0) or 0 for key in set(redis.scan_iter("ts:*")))
    disk = max(part.stat().st_size for part in folder.glob("*/*.base.*"))
    return Size(memory, disk, file.tell())


@click.command()
@click.option("--matches", default=10, show_default=True, help="For each game.")
@click.option("--players", default=3, show_default=True)
@click.option("--game", "games", multiple=True, help="Default: all that are installed.")
def main(matches: int, players: int, games: tuple[str, ...]) -> None:
    click.echo(
        "| Game | Events | Memory, KB | Disk, KB | Backup, KB | Archived: file, KB |\n" + "| --- " * 6 + "|"
    )
    for game in map(find_game, games) if games else installed_games():
        seats, rng = min(max(players, game.min_players), game.max_players), Random(1)
        with tempfile.TemporaryDirectory() as name:
            private = PrivateRedis(Path(name))
            with private.claimed(), Supervisor() as supervisor:
                private.start(supervisor)
                parts = Parts.wire(Settings(redis_url=private.url))
                # The first match also stores the content pack and the game's totals.
                play(parts, game.id, seats, rng)
                before = size_of(parts, private.folder)
                events = sum(play(parts, game.id, seats, rng) for _ in range(matches))
                after = size_of(parts, private.folder)
                parts.store.archive.place.use(None, has_data_folder=True)
                archived = parts.housekeeper.archive(older_than=0)
        each = [events, *((new - old) / 1000 for old, new in zip(before, after, strict=True))]
        each.append(archived.size / archived.matches * matches / 1000)
        click.echo(f"| {game.name} | {' | '.join(f'{total / matches:,.0f}' for total in each)} |")


if __name__ == "__main__":
    main()
