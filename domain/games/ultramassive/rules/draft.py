"""The draft: who picks when, and what a pick gives."""

from domain.games.ultramassive.components.pack import Content
from domain.games.ultramassive.events.base import Events
from domain.games.ultramassive.events.whole_table import DraftEnded, OptionDrafted, RivalsSupplied
from domain.games.ultramassive.rules import gaining
from domain.games.ultramassive.state import State
from domain.pieces.turn_order import clockwise


def draft_order(starter: int, players: int) -> list[tuple[int, int]]:
    """UM7: each pick, as (set, seat). The first set goes clockwise, and the second the other way."""
    order = clockwise(starter, players)
    return [(0, seat) for seat in order] + [(1, seat) for seat in reversed(order)]


def picks_left(state: State) -> list[tuple[int, int]]:
    made = sum(offer.taken_by is not None for offers in state.draft for offer in offers)
    return draft_order(state.starter, len(state.holes))[made:]


def open_options(state: State) -> dict[str, int]:
    """The options that the next pick may take, each with its position in the set."""
    draft_set, _ = picks_left(state)[0]
    places: dict[str, int] = {}
    for place, offer in enumerate(state.draft[draft_set]):
        if offer.taken_by is None:
            places.setdefault(offer.option, place)
    return places


def pick(content: Content, state: State, option_id: str) -> Events:
    """UM8, UM25: a pick may also give rivals something. All is gained once the draft is over."""
    option = content.option[option_id]
    draft_set, seat = picks_left(state)[0]
    yield OptionDrafted(seat, draft_set, open_options(state)[option_id], option_id, option.resources)
    if option.rivals_gain:
        yield RivalsSupplied(seat, tuple(clockwise(seat, len(state.holes))[1:]), option.rivals_gain)
    if not picks_left(state):
        yield DraftEnded()
        for hole in state.holes:
            yield from gaining.settle(content, hole)
