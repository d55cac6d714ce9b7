import subprocess
import sys

PROGRAM = """
import mmap
import os
from turnstream.launcher.who_plays import WhoPlays

fresh = [WhoPlays() for _ in range(20_000)]
playing, reached = WhoPlays(), memoryview(mmap.mmap(-1, 8)).cast("I")
child = os.fork()
own = int(not child)
# The first write to each changes its address, so the two processes make it in step.
for number, each in enumerate(fresh, 1):
    reached[own] = number
    for _ in range(2000):
        if reached[1 - own] >= number:
            break
    each.note("alone")
    each.note("alone")
mistakes = 0
for _ in range(200_000):
    playing.note("alone")
    mistakes += playing.other_than("alone")
if child:
    mistakes += os.wait()[1] + sum(each.other_than("alone") for each in fresh)
    playing.note("another")
    print(mistakes, playing.other_than("alone"))
else:
    os._exit(bool(mistakes))
"""


def test_one_address_that_plays_through_two_processes_is_never_taken_for_two():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["0", "True"]
