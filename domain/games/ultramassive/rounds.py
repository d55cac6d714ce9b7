"""A round: new cards, the snake draft, the gains, the turns. Then who has won."""

from collections.abc import Iterator

from domain.contract.chance import Draw
from domain.contract.event import Event
from domain.contract.game import Result
from domain.games.ultramassive import turn
from domain.games.ultramassive.components import DRAFT_SETS, HAND_SIZE, Content
from domain.games.ultramassive.round_events import (
    CardsDrawn,
    DiscardsReshuffled,
    DraftDealt,
    DraftEnded,
    OptionDrafted,
    RivalsSupplied,
    RoundBegan,
    RoundEnded,
    TurnsBegan,
)
from domain.games.ultramassive.state import ROUNDS, State
from domain.pieces.standings import leaders
from domain.pieces.turn_order import clockwise

Events = Iterator[Event[State, Content]]


def begin_round(content: Content, state: State, starter: int) -> Events:
    yield RoundBegan(state.round + 1, starter)
    for hole in state.holes:
        yield from turn.rewards(content, hole, "round")
        yield from turn.grow(content, hole)
    yield from restock(state)


# The deal


def next_draw(content: Content, state: State) -> Draw:
    """UM25, UM26. Hands are filled in seat order. Then both draft sets come from the whole pool."""
    for seat, hand in enumerate(state.hands):
        if len(hand) < HAND_SIZE:
            return state.deck.draw("a hand", seat, HAND_SIZE - len(hand))
    return Draw("the draft", content.draft_pool, count=DRAFT_SETS * (len(state.holes) + 1))


def deal(state: State, draw: Draw, items: tuple[str, ...]) -> Events:
    if draw.seat is None:
        each = len(items) // DRAFT_SETS
        yield DraftDealt((items[:each], items[each:]))
    else:
        yield CardsDrawn(draw.seat, items)
        yield from restock(state)


def restock(state: State) -> Events:
    """UM26."""
    if not state.deck and any(len(hand) < HAND_SIZE for hand in state.hands):
        yield DiscardsReshuffled(len(state.deck.discards))


# The draft


def draft_order(starter: int, players: int) -> list[tuple[int, int]]:
    """UM7. Each pick, as its set and its seat."""
    order = clockwise(starter, players)
    return [(0, seat) for seat in order] + [(1, seat) for seat in reversed(order)]


def picks_left(state: State) -> list[tuple[int, int]]:
    made = sum(offer.taken_by is not None for offers in state.draft for offer in offers)
    return draft_order(state.starter, len(state.holes))[made:]


def open_options(state: State) -> dict[str, int]:
    """What the next pick may take, each with a place in the set where it lies."""
    draft_set, _ = picks_left(state)[0]
    places: dict[str, int] = {}
    for place, offer in enumerate(state.draft[draft_set]):
        if offer.taken_by is None:
            places.setdefault(offer.option, place)
    return places


def draft(content: Content, state: State, option_id: str) -> Events:
    """UM8, UM25."""
    option = content.option[option_id]
    draft_set, seat = picks_left(state)[0]
    yield OptionDrafted(seat, draft_set, open_options(state)[option_id], option_id, option.resources)
    if option.rivals_gain:
        yield RivalsSupplied(seat, tuple(clockwise(seat, len(state.holes))[1:]), option.rivals_gain)
    if not picks_left(state):
        yield DraftEnded()
        for hole in state.holes:
            yield from turn.settle(content, hole)


# The simultaneous phases


def close_phase(content: Content, state: State) -> Events:
    """UM9, UM10, UM20. Move on, if no seat has anything left to do."""
    if state.step == "gain" and not any(hole.pending for hole in state.holes):
        yield TurnsBegan()
    elif state.step == "turns" and not any(hole.in_turn for hole in state.holes):
        masses = tuple(hole.mass for hole in state.holes)
        discarded = tuple(play.card for hole in state.holes for play in hole.plays)
        last = state.round == ROUNDS
        yield RoundEnded(state.round, masses, discarded, last)
        if not last:
            yield from begin_round(content, state, (state.starter + 1) % len(state.holes))


def result(state: State) -> Result:
    """UM20."""
    masses = tuple(hole.mass for hole in state.holes)
    winners = leaders([(hole.mass, hole.counters) for hole in state.holes])
    if masses.count(max(masses)) == 1:
        return Result(winners, "most_mass", masses)
    return Result(winners, "most_counters" if len(winners) == 1 else "shared_win", masses)
