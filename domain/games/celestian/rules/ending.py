"""The end of a match."""

from collections.abc import Iterable

from domain.games.celestian import events
from domain.games.celestian.events import Public
from domain.games.celestian.state import State
from domain.pieces.standings import leaders


def winners_at_the_limit(state: State) -> tuple[int, ...]:
    """CE27: most systems, then most ships."""
    return leaders({seat: (len(state.systems(seat)), len(state.fleet(seat))) for seat in state.survivors()})


def end(ending: type[events.Ending], state: State, winners: Iterable[int]) -> Public:
    seats = range(len(state.barons))
    systems = tuple(len(state.systems(seat)) for seat in seats)
    return ending(tuple(winners), systems, ships=tuple(len(state.fleet(seat)) for seat in seats))
