"""A real `turnstream serve`, with its own Redis and workers."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import httpx
import psutil

from events.log.writer import Command
from tests.support.addresses import FromOwnAddress
from tests.support.http import PATIENCE, Site, until
from turnstream.launcher.private_redis import PrivateRedis
from turnstream.launcher.supervisor import die_with_parent
from turnstream.settings import Settings
from turnstream.wiring import Parts

ROOT = Path(__file__).parents[2]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("TURNSTREAM_")} | {
    "PYTHONPATH": f"{ROOT}:{ROOT / 'tests/toys/installed'}",
    "TURNSTREAM_WEB_PROCESSES": "1",
}
TURNSTREAM = [sys.executable, "-m", "turnstream"]


def turnstream(*arguments, **options):
    command = [*TURNSTREAM, *map(str, arguments)]
    options.setdefault("env", ENVIRONMENT)
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, **options)


class Server(Site):
    def __init__(self, folder, *arguments, **environment):
        self.folder, self.log, self.port = folder / "data", folder / "serve.log", 0
        self._arguments, self._environment = arguments, ENVIRONMENT | environment
        self.start()
        self.transport, url = FromOwnAddress(), f"http://127.0.0.1:{self.port}"
        super().__init__(
            httpx.Client(base_url=url, transport=self.transport, timeout=PATIENCE, trust_env=False)
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        self.stop()

    def command(self):
        return [*TURNSTREAM, "serve", "--data-dir", self.folder]

    def start(self):
        """Again on the same port, after a stop."""
        command = [*self.command(), "--port", str(self.port), *self._arguments]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, env=self._environment, stdout=log, stderr=log, preexec_fn=die_with_parent
            )

        def port():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"Open http://127.0.0.1:(\d+)", self.log.read_text())

        self.port = int(until(port, 120)[1])

    def stop(self):
        self.process.terminate()
        self.process.wait(PATIENCE)

    def children(self, containing=""):
        found = psutil.Process(self.process.pid).children(recursive=True)
        return [child for child in found if is_alive(child) and containing in " ".join(child.cmdline())]

    @cached_property
    def parts(self):
        """The same store, from inside this process."""
        return Parts.wire(Settings(redis_url=PrivateRedis(self.folder).url))

    @cached_property
    def app(self):
        return self.parts.app()

    def seeded_match(self, host, game, seats, seed, **terms):
        """A match whose dice a test can foresee, if all who join give the same entropy each time."""
        new_matches = replace(self.parts.commands.new_matches, new_seed=lambda: seed)
        return new_matches.create(Command.of(host.id), game, seats, **{"entropy": "", **terms})


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE and process.is_running()
    except psutil.NoSuchProcess:
        return False
