import subprocess
import sys

import pytest

PROGRAM = """
import sys, gevent
from turnstream.launcher.time_slices import start_time_slices

start_time_slices()
order = []
long = "for _ in range(5_000_000): pass\\norder.append('long')"
names = {"__name__": sys.argv[1], "order": order}
gevent.joinall([gevent.spawn(exec, long, names), gevent.spawn(order.append, "short")])
print(*order)
"""


@pytest.mark.parametrize(("module", "order"), [("domain.games", "short long"), ("a_library", "long short")])
def test_a_short_request_passes_a_long_one_unless_that_is_in_a_library(module, order):
    done = subprocess.run([sys.executable, "-c", PROGRAM, module], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == order
