import subprocess
import sys

PROGRAM = """
import os
from turnstream.launcher.who_plays import WhoPlays

playing = WhoPlays()
playing.note("alone")
child = os.fork()
mistakes = 0
for _ in range(400_000):
    playing.note("alone")
    mistakes += playing.other_than("alone")
if child:
    mistakes += os.wait()[1]
    playing.note("another")
    print(mistakes, playing.other_than("alone"))
else:
    os._exit(bool(mistakes))
"""


def test_one_address_that_plays_through_two_processes_is_never_taken_for_two():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["0", "True"]
