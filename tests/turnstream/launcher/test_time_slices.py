import subprocess
import sys

import pytest

PROGRAM = """
import sys, gevent, gevent.socket
from turnstream.launcher.time_slices import start_time_slices

start_time_slices()
order = []
near, far = gevent.socket.socketpair()
long = "far.send(b'!')\\nfor _ in range(5_000_000): pass\\norder.append('long')"
names = {"__name__": sys.argv[1], "order": order, "far": far}
short = gevent.spawn(lambda: near.recv(1) and order.append("short"))
gevent.joinall([short, gevent.spawn(exec, long, names)])
print(*order)
"""


@pytest.mark.parametrize(("module", "order"), [("domain.games", "short long"), ("a_library", "long short")])
def test_a_short_request_passes_a_long_one_unless_that_is_in_a_library(module, order):
    done = subprocess.run([sys.executable, "-c", PROGRAM, module], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == order


PAUSES = """
import sys, gevent, gevent.socket
from types import SimpleNamespace
from turnstream.launcher import time_slices

work = []
time_slices.time = SimpleNamespace(perf_counter=lambda: len(work))
near, far = gevent.socket.socketpair()
gevent.spawn(lambda: work.append(near.recv(1)))
gevent.sleep(0.01)
gevent.sleep = lambda seconds: print("paused")
far.send(sys.argv[1].encode())
time_slices._let_others_run()
"""


@pytest.mark.parametrize(("sent_to_another", "said"), [("!", "paused"), ("", "")])
def test_a_long_request_pauses_only_if_another_had_work(sent_to_another, said):
    command = [sys.executable, "-c", PAUSES, sent_to_another]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip() == said
