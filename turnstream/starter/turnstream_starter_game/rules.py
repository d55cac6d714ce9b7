"""The rules. They ask for dice and yield events; the engine does the rolling, storing, hiding and undoing."""

from collections.abc import Iterator

from turnstream import Action, Ask, Dice, Event, Result, clockwise, leaders

from . import events
from .actions import Roll, Stand
from .components import Content
from .state import State

Events = Iterator[Event[State, Content]]


def waiting(state: State, rounds: int) -> Ask | Dice | Result:
    if state.rounds_played == rounds:
        return Result(leaders([(own,) for own in state.points]), "points", tuple(state.points))
    for seat, hand in enumerate(state.hands):
        if hand.secret is None:
            return Dice("the secret die", seat, secret=True)
    if state.rolling is not None:
        return Dice("an open die", state.rolling)
    return Ask({still_to_play(state)[0]: "roll or stand"})


def still_to_play(state: State) -> list[int]:
    order = clockwise(state.rounds_played, len(state.hands))
    return [seat for seat in order if not state.hands[seat].standing]


def legal_actions(content: Content, state: State, seat: int) -> list[Action]:
    # Only open dice count here, or a forced stand would give the secret die away.
    return [Roll(), Stand()] if sum(state.hands[seat].dice) < content.target else [Stand()]


def act(content: Content, state: State, seat: int, action: Action, rounds: int) -> Events:
    match action:
        case Roll():
            yield events.DieTaken(seat)
        case Stand():
            yield events.Stood(seat)
            if not still_to_play(state):
                yield from showdown(content, state, rounds)


def rolled(dice: Dice, face: int) -> Events:
    assert dice.seat is not None
    yield (events.SecretRolled if dice.secret else events.DieRolled)(dice.seat, face)


def showdown(content: Content, state: State, rounds: int) -> Events:
    totals = tuple(hand.total for hand in state.hands)
    not_over = {seat: (total,) for seat, total in enumerate(totals) if total <= content.target}
    yield events.CupsLifted(totals, leaders(not_over))
    if state.rounds_played < rounds:
        yield events.RoundBegan(state.rounds_played + 1)
