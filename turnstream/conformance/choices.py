"""Checks the lists of legal actions."""

from collections.abc import Iterator
from itertools import combinations
from random import Random
from typing import Any

from domain.codec import to_data
from domain.contract.action import Action
from domain.contract.game import Ask
from domain.contract.refusal import IllegalAction
from domain.match.play import read_action
from domain.table import Table
from turnstream.conformance.broken import Broken, require, require_same
from turnstream.conformance.replay import check_invariants
from turnstream.simulation.recording import Recording

MOST_ACTIONS = 500


def asked_seats(table: Table[Any]) -> list[int]:
    waiting = table.waiting
    return list(waiting.questions) if isinstance(waiting, Ask) else []


def check_not_stalled(table: Table[Any]) -> None:
    waiting = table.waiting
    if isinstance(waiting, Ask):
        require(waiting.questions, "stalls", "The match waits for nobody, and has no result.")
        require(
            len(waiting.questions) == 1 or waiting.phase, "commuting", "Seats asked at once need a phase."
        )
        for seat, question in waiting.questions.items():
            require(table.actions(seat), "stalls", f"Seat {seat} is asked {question!r}, and has no action.")


def check_actions(recording: Recording, table: Table[Any], rng: Random) -> None:
    for seat in asked_seats(table):
        actions = table.actions(seat)
        require(
            len(actions) <= MOST_ACTIONS, "actions", f"{len(actions)} actions are listed. Split the move."
        )
        require(len(set(actions)) == len(actions), "actions", "An action is listed twice.")
        for action in actions:
            _check_accepted(table, seat, action)
        listed = [to_data(action) for action in actions]
        for mutant in mutants(rng.choice(actions), rng.choice(actions)):
            if mutant not in listed:
                _check_refused(recording, seat, mutant)


def check_commuting(table: Table[Any], rng: Random) -> None:
    for seats in combinations(asked_seats(table), 2):
        first, second = [(seat, rng.choice(table.actions(seat))) for seat in seats]
        one_way, other_way = _both(table, first, second), _both(table, second, first)
        if one_way and other_way:
            how = f"The order of {first} and {second} matters."
            require_same(one_way.state, other_way.state, "commuting", how)


def mutants(action: Action, other: Action) -> Iterator[dict[str, Any]]:
    data = to_data(action)
    yield data | {"no_such_field": 1}
    yield data | {"type": "no_such_type"}
    yield data | to_data(other) | {"type": data["type"]}
    for name in data.keys() - {"type", *action.text_fields()}:
        yield from (data | {name: value} for value in _near(data[name]))


def _near(value: object) -> list[object]:
    match value:
        case bool():
            return [not value]
        case int():
            return [value + 1, value - 1, -7, 10**6]
        case str():
            return ["", "no such thing"]
        case [first, *rest]:
            return [rest, [first, first, *rest], *([near, *rest] for near in _near(first))]
        case _:
            return [-7, "no such thing", ["no such thing"], [-7]]


def _check_accepted(table: Table[Any], seat: int, action: Action) -> None:
    trial = table.copy()
    try:
        same = read_action(table.game, to_data(action)) == action
        trial.act_unchecked(seat, action)
    except Exception as error:
        raise Broken("actions", f"{action} is listed, but playing it raised {error!r}") from error
    require(same, "actions", f"{action} is another action after a trip through JSON.")
    check_invariants(trial, "actions", f"{action} is listed, but breaks an invariant")
    check_not_stalled(trial)


def _check_refused(recording: Recording, seat: int, mutant: dict[str, Any]) -> None:
    try:
        recording.decide(seat, mutant)
    except IllegalAction as refusal:
        require(str(refusal).strip(), "actions", f"{mutant} is refused with no reason.")
    else:
        raise Broken("actions", f"{mutant} is not listed, but was accepted.")


def _both(table: Table[Any], first: tuple[int, Action], second: tuple[int, Action]) -> Table[Any] | None:
    """The table after both actions. None if a roll or draw comes between them."""
    together, phase = table.copy(), getattr(table.waiting, "phase", None)
    together.act_unchecked(*first)
    if not isinstance(together.waiting, Ask):
        return None
    seat, action = second
    require(action in together.actions(seat), "commuting", f"{first} makes {second} illegal.")
    events = together.act_unchecked(*second)
    if getattr(together.waiting, "phase", None) == phase:
        retracted, alone = table.copy(), table.copy()
        retracted.apply(events)
        alone.act_unchecked(*second)
        require_same(retracted.state, alone.state, "commuting", f"Retracting {first} would disturb {second}.")
    return together
