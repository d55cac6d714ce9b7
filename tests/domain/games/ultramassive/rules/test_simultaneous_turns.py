"""UM27, as a property of seeded random matches with the standard pack."""

from itertools import product
from random import Random

import pytest

from domain.codec import clone
from domain.contract.game import Ask
from domain.games.ultramassive.actions import EndTurn
from domain.games.ultramassive.game import Ultramassive
from domain.table import Table

MATCHES = list(product([2, 3, 4], range(6)))


def phases(players, seed):
    """Each simultaneous phase of a random match: the table before, the seats' actions, the state after."""
    rng, table = Random(seed), Table.start(Ultramassive, players)
    while isinstance(waiting := table.settle(rng), Ask):
        if waiting.phase is None:
            (seat,) = waiting.questions
            table.act(seat, rng.choice(table.actions(seat)))
            continue
        # Spare counters bring anomalies and Empowered Effects into random play.
        for hole in table.state.holes:
            hole.counters += 1
        before, scripts = table.copy(), {seat: [] for seat in waiting.questions}
        for seat, script in scripts.items():
            while getattr(table.waiting, "phase", None) == waiting.phase and (legal := table.actions(seat)):
                script.append(rng.choice([action for action in legal if action != EndTurn()] or legal))
                table.act(seat, script[-1])
        yield before, scripts, clone(table.state)


def shuffled(scripts, rng):
    """The seats' actions in one random order that keeps each seat's own."""
    seats = [seat for seat, script in scripts.items() for _ in script]
    rng.shuffle(seats)
    remaining = {seat: iter(script) for seat, script in scripts.items()}
    return [(seat, next(remaining[seat])) for seat in seats]


@pytest.mark.parametrize(("players", "seed"), MATCHES)
def test_um27_any_interleaving_of_simultaneous_play_gives_the_same_state(players, seed):
    rng, checked = Random(seed), 0
    for before, scripts, after in phases(players, seed):
        for _ in range(8):
            table = before.copy()
            for seat, action in shuffled(scripts, rng):
                table.act(seat, action)
            assert table.state == after
        checked += 1
    assert checked == 12


@pytest.mark.parametrize(("players", "seed"), MATCHES)
def test_um27_an_action_changes_nothing_that_is_a_rivals(players, seed):
    def of_rivals(table, seat):
        state, rivals = table.state, [rival for rival in range(players) if rival != seat]
        return [(clone(state.holes[rival]), [*state.hands[rival]], table.actions(rival)) for rival in rivals]

    for table, scripts, _ in phases(players, seed):
        *open_phase, _closing = shuffled(scripts, Random(seed))
        for seat, action in open_phase:
            before = of_rivals(table, seat), clone(table.state.deck)
            table.act(seat, action)
            assert (of_rivals(table, seat), table.state.deck) == before


@pytest.mark.parametrize(("players", "seed"), MATCHES)
def test_um27_leaving_out_a_seats_last_events_is_as_if_it_had_not_acted(players, seed):
    rng = Random(seed)
    for before, scripts, _ in phases(players, seed):
        table, steps = before.copy(), shuffled(scripts, rng)[:-1]
        log = [table.act(seat, action) for seat, action in steps]
        for undone in {seat: index for index, (seat, _) in enumerate(steps)}.values():
            retracted, replayed = before.copy(), before.copy()
            for index, (seat, action) in enumerate(steps):
                if index != undone:
                    retracted.apply(log[index])
                    replayed.act(seat, action)
            assert retracted.state == replayed.state
