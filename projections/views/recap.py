"""What has happened since a seat's last move, in a few lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from domain.contract.chance import Dice
from domain.contract.event import Event
from domain.contract.refusal import RulesError
from domain.match.engine_events import ActionTaken, ChanceResolved, EngineEvent
from domain.match.match import Match, rules_guard
from projections.render.sentences import joined
from projections.render.wording import isolated
from projections.views.history import MatchEvent, Move, latest_moves, once_a_move
from projections.views.reading import Reading

_SEATING = {"MatchCreated", "SeatTaken", "SeatLeft"}
_ACTIONS = {"ActionTaken", "ActionHidden"}
_MOST_DICE = 8
_MOST_MOVES = 200
"""It bounds a page's cost for a seat that orders or a stand-in have long played."""


class Line(NamedTuple):
    version: int
    seat: int | None
    text: str
    dice: tuple[tuple[int | str, int], ...]
    """Each face, with the die's number of sides."""
    marks: tuple[str, ...]
    is_own: bool
    """The viewer's own move, if it tells them nothing new."""
    is_stop: bool
    """Whether the board then waited for a player, and so can be shown."""
    is_earlier: bool = False
    """It came before the viewer's own move, in a phase that all play at once."""


@dataclass(frozen=True)
class Recap:
    title: str
    lines: list[Line]
    """Earliest first."""
    before: int | None
    """The position that they began from, unless the first is the viewer's own."""
    own_move: int | None = None
    """The version at which the seat's last move began, if it has made one."""

    @cached_property
    def stops(self) -> list[int]:
        return [*filter(None, [self.before]), *(line.version for line in self.lines if line.is_stop)]


def recap(reading: Reading, latest: Sequence[Move]) -> Recap:
    """`latest` is latest first. A spectator gets the last turn: all since another seat moved."""
    seat, match, is_scripted = reading.viewer.seat, reading.loaded.match, reading.record.terms.scenario
    standing = [move for move in latest if not (move.undone or (is_scripted and move.events[0].inherited))]
    acted = [(index, move.events[0].seat) for index, move in enumerate(standing) if _is_action(move)]
    own = next((index for index, _ in acted if _begins_own_move(match, standing[index:], seat)), None)
    if seat is None:
        start = next((index for index, actor in acted if actor != acted[0][1]), len(standing))
        start = max((index + 1 for index, _ in acted if index < start), default=start)
    elif own is None:
        inherited = (index for index, actor in acted if actor == seat and standing[index].events[0].inherited)
        start = next(inherited, len(standing) - 1) + 1
    else:
        start = own + 1
    # A seat that was busy with its own turn has not yet taken in those of the others.
    at_once = [] if own is None else _in_the_same_phase(standing[start:])
    beside = (_line(reading, move, seat) for move in by_turn(reading, at_once))
    lines = [line._replace(is_earlier=True) for line in beside if line.seat != seat]
    lines += _lines_since(reading, by_turn(reading, standing[:start]), seat)
    earlier = standing[start] if own is None and start < len(standing) else None
    title = "The last turn" if seat is None else "So far" if own is None else "Since your last move"
    own_move = None if own is None else standing[own].version
    return Recap(title, _told(lines), earlier.version if earlier else None, own_move)


def recap_with_moves(reading: Reading, count: int) -> tuple[Recap, list[Move]]:
    """With at least so many of the latest moves, and more if the seat's own is further back."""
    moves = latest_moves(reading, count)
    told = recap(reading, moves)
    is_cut_short = len(moves) == count and not moves[-1].events[0].inherited
    if is_cut_short and reading.viewer.seat is not None and told.own_move is None:
        more = latest_moves(reading, _MOST_MOVES)
        if (longer := recap(reading, more)).own_move is not None:
            return longer, more
    return told, moves


def _lines_since(reading: Reading, moves: Sequence[Move], seat: int | None) -> Iterator[Line]:
    """The seat's own steps up to the first with news have no text: one would be taken for the whole move."""
    with_news = (index for index, move in enumerate(moves) if _is_own(move, seat) and _news(reading, move))
    first_news = next(with_news, 0)
    for index, move in enumerate(moves):
        line = _line(reading, move, seat)
        yield line._replace(text="") if index < first_news and _is_own(move, seat) else line


def lines_of(reading: Reading, moves: Sequence[Move]) -> list[Line]:
    """`moves` is latest first."""
    return [line for move in by_turn(reading, moves) if (line := _line(reading, move, None)).text]


def by_turn(reading: Reading, latest: Sequence[Move]) -> list[Move]:
    """Earliest first. A move that runs on into news of the next player's turn is cut where that begins."""
    return [part for move in reversed(latest) for part in _parts(reading, move) or [move]]


@once_a_move
def _parts(reading: Reading, move: Move) -> list[Move]:
    """Empty, if it is not cut."""
    starts = list(_turn_starts(reading, move))
    return [
        Move(move.events[start:end], move.names, move.unreadable, move.notices[start:end], move.waits)
        for start, end in pairwise([0, *starts, len(move.events)] if starts else [])
    ]


def _turn_starts(reading: Reading, move: Move) -> Iterator[int]:
    """A turn starts with a routine event of another seat, whose news comes next."""
    news, seat = _news(reading, move), move.events[0].seat
    for index, event in enumerate(move.events):
        if seat is None:
            seat = event.seat
        elif event.seat not in (seat, None) and event not in news:
            following = next((each for each in news if each.seq > event.seq), None)
            if following and following.seat == event.seat:
                seat = event.seat
                yield index


def _is_action(move: Move) -> bool:
    return move.events[0].type in _ACTIONS


def _is_own(move: Move, seat: int | None) -> bool:
    first = move.notices[0]
    is_theirs = isinstance(first, ActionTaken) and first.seat == seat and not (first.bot or first.order)
    return is_theirs and not move.events[0].inherited


def _begins_own_move(match: Match, moves: Sequence[Move], seat: int | None) -> bool:
    """Whether the first of these does. They are latest first."""
    taken = moves[0].notices[0]
    before = next((move.notices[0] for move in moves[1:] if _is_action(move)), None)
    if not (_is_own(moves[0], seat) and isinstance(taken, ActionTaken)):
        return False
    return not match.continues_a_move(taken, before if isinstance(before, ActionTaken) else None)


def _told(lines: Sequence[Line]) -> list[Line]:
    """Those with a text. The others, such as a flight's steps, leave their marks to the seat's next line."""
    told, carried = [], dict[int | None, tuple[str, ...]]()
    for line in lines:
        earlier = carried.pop(line.seat, ())
        marks = tuple(dict.fromkeys((*earlier, *line.marks))) if earlier else line.marks
        if line.text:
            told.append(line if marks == line.marks else line._replace(marks=marks))
        elif line.seat is not None:
            carried[line.seat] = marks
    return told


def _in_the_same_phase(earlier: Sequence[Move]) -> list[Move]:
    """Those of the simultaneous phase that was open after them, if one was."""
    phase = next((move.waits.phase for move in earlier if move.waits.on == "seats"), None)
    within = list(takewhile(lambda move: move.waits.on == "chance" or move.waits.phase == phase, earlier))
    # The move that began the phase belongs to the one before.
    began = max((index for index, move in enumerate(within) if move.waits.phase), default=0)
    return within[:began]


def _has_surprise(move: Move, effects: Sequence[MatchEvent], seat: int | None) -> bool:
    """Such as the outcome of an auction that the seat's bid closed."""
    reveals = any(isinstance(each, Event) and each.reveals for each in move.notices)
    return reveals or any(event.seat != seat for event in effects)


def in_short(reading: Reading, move: Move) -> list[MatchEvent]:
    """The command's events, without the routine ones. An action always has some."""
    effects = _news(reading, move)
    if effects or not _is_action(move):
        return effects
    # A rival's choice is hidden, so its routine events tell more than "makes a choice".
    return move.effects if _is_hidden(move) else move.events[:1]


def _is_hidden(move: Move) -> bool:
    return move.events[0].type == "ActionHidden"


@once_a_move
def _news(reading: Reading, move: Move) -> list[MatchEvent]:
    routine = {kind.__name__ for kind in reading.loaded.match.installed.routine_events} | _SEATING
    return [event for event in move.effects if event.type not in routine]


@once_a_move
def _line(reading: Reading, move: Move, seat: int | None) -> Line:
    effects = _news(reading, move) if _is_hidden(move) else in_short(reading, move)
    dice, first = [], move.notices[0]
    has_numbered_dice = reading.loaded.match.installed.has_numbered_dice
    if has_numbered_dice and isinstance(first, ChanceResolved) and isinstance(first.asked, Dice):
        dice = [(face, first.asked.sides) for face in first.outcome[:_MOST_DICE]]
    text = joined([event.text for event in effects], [*map(isolated, move.names)])
    return Line(
        version=move.version,
        seat=next((event.seat for event in (*move.events[:1], *effects) if event.seat is not None), None),
        text=text + " (By order.)" * bool(text and move.events[0].by and move.events[0].by.order),
        dice=tuple(dice),
        marks=_marks(reading, move),
        is_own=_is_own(move, seat) and not _has_surprise(move, effects, seat),
        is_stop=move.events[-1].decision,
    )


def _marks(reading: Reading, move: Move) -> tuple[str, ...]:
    match = reading.loaded.match
    told = [each for each in move.notices if not isinstance(each, EngineEvent)]
    if match.missing or move.unreadable:
        return ()
    try:
        with rules_guard(match.record.id):
            keys = (str(key) for notice in told for key in match.game.marked_by(notice))
            return tuple(dict.fromkeys(key for key in keys if key and " " not in key))
    except RulesError:
        return ()
