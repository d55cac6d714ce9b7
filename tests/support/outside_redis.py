"""Redis servers on loopback that Turnstream does not manage, and commands that are run in this process."""

from contextlib import suppress

from click.testing import CliRunner
from redis import RedisError

from benchmarks.faults.cluster import Node
from benchmarks.running import free_ports
from tests.support.http import until
from turnstream.cli import main

DURABLE = {"appendonly": "yes", "appendfsync": "always", "repl-diskless-sync-delay": 0}


def start_redis(supervisor, folder, **settings):
    node = Node(folder, *free_ports(1), **settings)
    supervisor.start(node.child)
    await_answer(node)
    return node


def await_answer(node):
    def answers():
        with suppress(RedisError):
            return node.client.info("server")

    until(answers)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def refused(*arguments):
    """The last line of the error."""
    done = run(*arguments)
    assert done.exit_code, done.output
    return done.stderr.splitlines()[-1]
