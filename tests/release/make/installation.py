"""A commit installed in a temporary folder, with its own locked packages and the oldest Redis we support."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import click

from tests.support.http import until
from tests.support.server import ENVIRONMENT, ROOT, Server

OLDEST_REDIS = "7.0"


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def oldest_redis(prefix):
    """Its folder. Redis cannot read the files of a later Redis, so a later one's fixtures would not open."""
    found = shutil.which("redis-server")
    if not (found and _is_oldest(found)):
        installer = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        if installer is None:
            raise click.ClickException(f"Put redis-server {OLDEST_REDIS} or micromamba on PATH.")
        wanted = ["--override-channels", "--channel", "conda-forge", f"redis-server={OLDEST_REDIS}"]
        output_of(installer, "create", "--yes", "--quiet", "--prefix", prefix, *wanted)
        found = prefix / "bin/redis-server"
    return Path(found).parent


def _is_oldest(redis):
    return f" v={OLDEST_REDIS}." in output_of(redis, "--version")


class Installation:
    def __init__(self, commit, scratch):
        self.scratch, self.source = scratch, scratch / "source"
        self.programs = self.source / ".venv/bin"
        path = f"{oldest_redis(scratch / 'redis')}{os.pathsep}{os.environ['PATH']}"
        self.environment = ENVIRONMENT | {"PYTHONPATH": "", "PATH": path}
        output_of("git", "archive", "--output", scratch / "source.tar", commit, cwd=ROOT)
        shutil.unpack_archive(scratch / "source.tar", self.source)
        output_of(self.source / "scripts/install", env=self.environment)

    def turnstream(self, *arguments):
        return self._run("turnstream", *arguments)

    def python(self, code):
        return self._run("python", "-c", code)

    @contextmanager
    def server(self, name, *arguments):
        """Its job queue has a Redis of its own, or RQ would write the socket's path into the data folder."""
        (folder := self.scratch / name).mkdir()
        socket = folder / "queue.sock"
        command = [
            "redis-server",
            "--port",
            "0",
            "--unixsocket",
            socket,
            "--save",
            "",
            "--logfile",
            "queue.log",
        ]
        with subprocess.Popen(command, env=self.environment, cwd=folder) as queue:
            try:
                until(socket.exists)
                with _ReleasedServer(self, folder, "--queue-url", f"unix://{socket}", *arguments) as server:
                    yield server
            finally:
                queue.terminate()

    def _run(self, program, *arguments):
        return output_of(self.programs / program, *arguments, env=self.environment, cwd=self.scratch)


class _ReleasedServer(Server):
    def __init__(self, installation, folder, *arguments):
        self._program = installation.programs / "turnstream"
        super().__init__(folder, *arguments, **installation.environment)

    def command(self):
        return [self._program, "serve", "--data-dir", self.folder]
