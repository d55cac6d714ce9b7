"""Real tournaments of programs and bots, on a server that is killed as rounds are paired."""

import time
from collections import Counter
from contextlib import suppress
from itertools import combinations
from random import Random

import psutil
import pytest

from tests.support.http import Seat, ok, play_out, until
from tests.support.server import Server, is_alive


def kill(server, rng):
    """A keeper pairs within about a second of a round's end."""
    time.sleep(rng.random())
    everything = [psutil.Process(server.process.pid), *server.children()]
    for process in everything:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    server.process.wait()
    until(lambda: not any(map(is_alive, everything)))
    server.start()


def counted(server, view):
    """Each entrant's points and tie-breaks, from the matches' own results. Bots are counted by seat."""
    points, games = Counter(entrant for each in view["rounds"] for entrant in each["byes"]), []
    for table in (table for each in view["rounds"] for table in each["tables"]):
        match = server.spectator(table["match"]).view()
        one, other = (
            seat["player"] or name for seat, name in zip(match["seats"], table["players"], strict=True)
        )
        first, second = match["result"]["places"]
        outcome = 0.5 if first == second else float(first < second)
        games += [(one, other, outcome), (other, one, 1 - outcome)]
    for player, _, outcome in games:
        points[player] += outcome
    own = {
        each["player"]: [game[1:] for game in games if game[0] == each["player"]]
        for each in view["standings"]
    }
    return {
        player: (
            points[player],
            sum(points[rival] for rival, _ in met),
            sum(points[rival] * outcome for rival, outcome in met),
            sum(outcome == 1 for _, outcome in met),
        )
        for player, met in own.items()
    }


@pytest.mark.long
def test_a_swiss_of_33_and_a_round_robin_of_7(tmp_path):
    with Server(tmp_path, "--web-processes", "1") as server:
        host, rng, people, paths = server.person("Host"), Random(0), {}, []
        for kind, count in (("swiss", 32), ("round-robin", 6)):
            made = ok(host.post("/tournaments", {"game": "gem-bids", "format": kind, "table_size": 2}))
            paths.append(path := f"/tournaments/{made['id']}")
            for person in (server.person(f"Player {number}") for number in range(count)):
                people[person.id] = person
                ok(person.post(f"{path}/join", {"invite": made["invite"]}))
            ok(host.post(f"{path}/bots", {"bot": "bot:standard"}))
            ok(host.post(f"{path}/start", {}))
        for number in range(7):
            for path in paths[number == 6 :]:
                rounds = until(lambda path=path, number=number: ok(host.get(path))["rounds"][number:])
                for index, table in enumerate(rounds[0]["tables"]):
                    seats = [
                        Seat(people[each], table["match"], seat)
                        for seat, each in enumerate(table["players"])
                        if each in people
                    ]
                    play_out(seats, rng) if index == 0 else ok(rng.choice(seats).post("/resign"))
            if number == 2:
                kill(server, rng)
        until(lambda: {ok(host.get(path))["status"] for path in paths} == {"finished"})
        views = [ok(host.get(path)) for path in paths]
        for view in views:
            merits = counted(server, view)
            for each in view["standings"]:
                own = merits[each["player"]]
                assert (each["points"], each["buchholz"], each["sonneborn_berger"], each["wins"]) == own
                assert each["place"] == 1 + sum(other > own for other in merits.values())
        met = [
            [frozenset(table["players"]) for each in view["rounds"] for table in each["tables"]]
            for view in views
        ]
        assert [(len(each), len(set(each))) for each in met] == [(96, 96), (21, 21)]
        assert set(met[1]) == set(
            map(frozenset, combinations([each["player"] for each in views[1]["standings"]], 2))
        )
        assert len(set(server.parts.log.match_ids())) == 96 + 21
