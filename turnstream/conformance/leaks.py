"""Checks that changing a secret changes nothing that a rival receives.

`redraw` says what a seat cannot know. Two states are alike to a seat if the same random numbers
redraw them into the same state.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

from domain.codec import to_data
from domain.contract.action import Action
from domain.contract.chance import Dice, Draw, sample
from domain.contract.event import AnyEvent, Viewer
from domain.contract.game import Ask
from domain.contract.refusal import IllegalAction
from domain.match.play import read_action
from domain.match.secrecy import event_for
from domain.table import Table
from turnstream.conformance.broken import require, require_same
from turnstream.conformance.choices import asked_seats, mutants
from turnstream.conformance.replay import check_invariants

AnyTable = Table[Any]


def check_secrets(table: AnyTable, rng: Random) -> None:
    if not table.game.has_secrets:
        return
    for seat in [None, *range(table.game.players)]:
        twin = table.as_known_to(seat, rng)
        check_invariants(twin, "secrets", "After `redraw`")
        how = f"What `redraw` gives {_name(seat)} depends on a secret."
        require_same(_knowledge(twin, seat), _knowledge(table, seat), "secrets", how)
        require_same(_shown(twin, seat), _shown(table, seat), "secrets", f"{_name(seat)} is shown a secret.")
        if seat is not None and (actions := table.actions(seat)):
            _check_own_action(table, twin, seat, rng.choice(actions))
        for one, other in _parallel_steps(table, twin, rng):
            if _knowledge(one, seat) == _knowledge(other, seat) and not _reveals_to(one, seat):
                how = f"The events tell {_name(seat)} a secret."
                require_same(_received(one, seat), _received(other, seat), "secrets", how)


def _check_own_action(table: AnyTable, twin: AnyTable, seat: int, action: Action) -> None:
    one, other = _after(table, seat, action), _after(twin, seat, action)
    if (_knowledge(one, seat), _received(one, seat)) != (_knowledge(other, seat), _received(other, seat)):
        marked = any(event.reveals for event in one.events)
        require(marked, "secrets", f"{action} shows its seat a secret, but none of its events has `reveals`.")
    for mutant in mutants(action, action):
        how = f"The refusal of {mutant} tells a secret."
        require_same(_refusal(table, seat, mutant), _refusal(twin, seat, mutant), "secrets", how)


def _parallel_steps(table: AnyTable, twin: AnyTable, rng: Random) -> Iterator[tuple[AnyTable, AnyTable]]:
    """Pairs of outcomes: one action on two hidden states, and two actions on one."""
    waiting = table.waiting
    if isinstance(waiting, Draw) or (isinstance(waiting, Dice) and waiting.secret):
        pair = _after_chance(table, waiting, rng), _after_chance(table, waiting, rng)
        yield from [pair] if pair[0].state != pair[1].state else []
    for seat in asked_seats(table):
        action, another = rng.choices(table.actions(seat), k=2)
        played, otherwise = _after(table, seat, action), _after(table, seat, another)
        if played.state != otherwise.state:
            yield played, otherwise
        if action in twin.actions(seat):
            yield played, _after(twin, seat, action)


def _after(table: AnyTable, seat: int, action: Action) -> AnyTable:
    after = table.copy()
    after.act_unchecked(seat, action)
    return after


def _after_chance(table: AnyTable, chance: Dice | Draw, rng: Random) -> AnyTable:
    after = table.copy()
    after.resolve(chance, sample(chance, rng.randrange))
    return after


def _knowledge(table: AnyTable, seat: int | None) -> object:
    return table.as_known_to(seat, Random(0)).state


def _reveals_to(table: AnyTable, seat: int | None) -> bool:
    """An event may show a secret on purpose, though the state then forgets it."""
    return any(event.reveals and event.seen_by(Viewer(seat)) is event for event in table.events)


def _shown(table: AnyTable, seat: int | None) -> dict[str, object]:
    game, state, waiting = table.game, table.state, table.waiting
    shown = {"view": game.view(state, Viewer(seat)), "asked": waiting if isinstance(waiting, Ask) else None}
    if seat is not None and (actions := table.actions(seat)):
        shown["prompt"] = game.prompt(state, seat)
        shown["actions"] = [(action, game.label(state, seat, action)) for action in actions]
    return shown


def _received(table: AnyTable, seat: int | None) -> list[object]:
    def told(event: AnyEvent) -> object:
        notice = event_for(Viewer(seat), event)
        return type(notice).__name__, to_data(notice), notice.sentence(table.game.content)

    return [told(event) for event in table.events]


def _refusal(table: AnyTable, seat: int, data: object) -> str | None:
    try:
        table.check(seat, read_action(table.game, data))
    except IllegalAction as refusal:
        return str(refusal)
    return None


def _name(seat: int | None) -> str:
    return "a spectator" if seat is None else f"seat {seat}"
