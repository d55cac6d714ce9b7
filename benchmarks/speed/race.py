"""The race game on Turnstream and on boardgame.io, both driven by ../race/drive.js."""

import json
import os
import subprocess
import tempfile
from statistics import median
from typing import Any

from benchmarks.running import ROLES, ROOT, Served, descendants

_FOLDER = ROOT / "benchmarks/race"
_LATE_MOVE = 5000
_LATE = {"late_move": "move_ms", "late_rewind": "rewind_ms", "late_reconnect": "reconnect_bytes"}
_FLATFILE = "flatfile"


def drive(mode: str, target: str, *more: object) -> dict[str, Any]:
    """`target` is a Turnstream's address, or the store of a boardgame.io that is started for this."""
    with tempfile.TemporaryDirectory() as files:
        command = ["node", "drive.js", mode, files if target == _FLATFILE else target, *map(str, more)]
        environment = os.environ | {"NODE_ENV": "production"}
        done = subprocess.run(command, cwd=_FOLDER, env=environment, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def _cpu_shares(served: Served) -> dict[str, float]:
    """Where the CPU goes at 32 matches, in per cent."""

    def used() -> dict[str, float]:
        seconds = {
            role: sum(sum(process.cpu_times()[:2]) for process in descendants(served.child, words))
            for role, words in ROLES.items()
        }
        return seconds | {"clients": sum(os.times()[2:4])}

    before = used()
    drive("throughput", served.url)
    spent = {role: seconds - before[role] for role, seconds in used().items()}
    return {role: 100 * seconds / sum(spent.values()) for role, seconds in spent.items()}


def measure(served: Served, quick: bool) -> dict[str, Any]:
    sides = {"turnstream": served.url, "flatfile": _FLATFILE, "memory": "memory"}
    # The sides take turns, and each round gives a ratio, so that a slow spell of the machine falls on all.
    rounds = [
        {side: drive("throughput", target)["moves_a_second"] for side, target in sides.items()}
        for _ in range(1 if quick else 5)
    ]
    figures: dict[str, Any] = {}
    for side, target in sides.items():
        each_round = [each[side] for each in rounds]
        figures[side] = {"moves_a_second": median(each_round), "rounds": each_round}
        figures[side]["one_match"] = drive("latency", target)
        # FlatFile takes minutes to reach the late move.
        if not (quick and target == _FLATFILE):
            figures[side] |= drive("growth", target, _LATE_MOVE)

    figures["turnstream"]["cpu_per_cent"] = _cpu_shares(served)

    ratios = {
        "moves_vs_flatfile": median(each["turnstream"] / each["flatfile"] for each in rounds),
        "moves_vs_memory": median(each["turnstream"] / each["memory"] for each in rounds),
    }
    for ending, growth in {
        "": figures["turnstream"],
        "_after_undos": figures["turnstream"]["after_undos"],
    }.items():
        for name, figure in _LATE.items():
            ratios[name + ending] = growth[figure]["late"] / growth[figure]["early"]
    return figures | {"ratios": ratios}
