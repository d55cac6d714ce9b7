"""The game contract. A subclass is a game; an instance is that game's rules for one match."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, ClassVar, Generic, Literal, TypeVar, get_args, get_origin

from msgspec import Struct
from msgspec.structs import astuple

from domain.contract.action import Action
from domain.contract.chance import Chance, Dice, Draw
from domain.contract.event import ContentT, Event, Notice, StateT, Viewer
from domain.contract.order import Order
from domain.contract.scene import Scene, ViewT
from domain.contract.upcasting import Upcaster
from domain.contract.weights import Weights

ROUND_LIMIT = "round_limit"
"""The ending that simulations count as `ended_by_limit`."""


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    """A game's options. Give each a default, and a title and limits through msgspec.Meta."""

    schema_version: ClassVar[int] = 1
    upcasters: ClassVar[Mapping[int, Upcaster]] = {}

    def make_a_standard_match(self) -> bool:
        """Only such a match is rated, and counted in the game's figures."""
        return self == type(self)()


class Ask(Struct, frozen=True):
    """The seats that must decide, each with a short name for its question.

    Seats that decide at once share a `phase`, named differently from the one before it. While the
    phase lasts, actions of different seats must commute, and a seat may take back its own.
    """

    questions: dict[int, str]
    phase: str | None = None


Finish = Literal["win", "shared", "loss"]


class Result(Struct, frozen=True):
    winners: tuple[int, ...]
    reason: str
    scores: tuple[int, ...]

    def finish_of(self, seat: int) -> Finish:
        """In every figure, a win is first place alone."""
        return "loss" if seat not in self.winners else "shared" if len(self.winners) > 1 else "win"


OptionsT = TypeVar("OptionsT", bound=Options)
BaseT = TypeVar("BaseT")


class Game(ABC, Generic[StateT, ContentT, OptionsT, ViewT]):
    """`set_up`, `act`, `rolled` and `drawn` yield events, and never change the state themselves.

    The engine applies each event as it is yielded, so the next line already sees its effect.
    """

    id: ClassVar[str]
    name: ClassVar[str]
    summary: ClassVar[str]
    credit: ClassVar[str] = ""
    min_players: ClassVar[int]
    max_players: ClassVar[int]
    has_secrets: ClassVar[bool] = True
    rules_version: ClassVar[int] = 1
    endings: ClassVar[Mapping[str, str]]
    """Each `Result.reason`, with a sentence that explains it."""
    tie_break: ClassVar[str] = ""
    """A sentence for an ending at which the winner's score is level with a loser's."""
    event_types: ClassVar[Sequence[type[Event[Any, Any]]]]
    action_types: ClassVar[Sequence[type[Action]]]
    routine_events: ClassVar[tuple[type[Notice[Any]], ...]] = ()
    """Those that "Since your last move" leaves out, such as the start of a turn."""
    headline_events: ClassVar[tuple[type[Notice[Any]], ...]] = ()
    """Those that sum up a player's turn, where "Since your last move" has no room for all of it."""
    continuing_actions: ClassVar[tuple[type[Action] | tuple[type[Action], type[Action]], ...]] = ()
    """Those that carry on the seat's last action, as a flight's steps do. To Undo, all are one move.

    In a pair, the second does so only straight after the first.
    """
    card_events: ClassVar[Mapping[type[Event[Any, Any]], str]] = {}
    """Those in which a `seat` plays a card, each with the field that has its id. For balance reports."""
    has_numbered_dice: ClassVar[bool] = True
    """False if its dice show symbols, so that a roll is not pictured as pips."""
    turns_ahead: ClassVar[int] = 2
    """How often play comes back to the strong bot before it trusts `prospects`. With 0, as its turn ends."""
    weights: Weights = Weights()
    """For `rate` to read. The strong bot plays on a copy of the game that has tuned ones."""

    # Set from the subclass's type arguments.
    state_type: ClassVar[type[Any]]
    content_type: ClassVar[type[Any]]
    options_type: ClassVar[type[Options]]
    view_type: ClassVar[type[Any]]
    folder: ClassVar[Path]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in cls.__dict__.get("__orig_bases__", ()):
            if get_origin(base) is Game:
                cls.state_type, cls.content_type, cls.options_type, cls.view_type = get_args(base)
                cls.folder = Path(inspect.getfile(cls)).parent

    def __init__(self, players: int, content: ContentT, options: OptionsT) -> None:
        self.players = players
        self.content = content
        self.options = options

    # The rules

    @abstractmethod
    def blank_state(self) -> StateT:
        """The state before set-up. Everything else comes from the events of `set_up`."""

    @abstractmethod
    def set_up(self, state: StateT) -> Iterator[Event[StateT, ContentT]]: ...

    @abstractmethod
    def waiting(self, state: StateT) -> Ask | Chance | Result:
        """What the match waits for, or its result."""

    @abstractmethod
    def actions(self, state: StateT, seat: int) -> Sequence[Action]:
        """Every legal action of a seat that is asked, in a fixed order."""

    @abstractmethod
    def act(self, state: StateT, seat: int, action: Action) -> Iterator[Event[StateT, ContentT]]:
        """The effects of a legal action, up to the next thing to wait for."""

    def rolled(self, state: StateT, dice: Dice, faces: tuple[int, ...]) -> Iterator[Event[StateT, ContentT]]:
        raise NotImplementedError(f"{self.name} asks for dice, so it must define rolled()")

    def drawn(self, state: StateT, draw: Draw, items: tuple[str, ...]) -> Iterator[Event[StateT, ContentT]]:
        raise NotImplementedError(f"{self.name} asks for a draw, so it must define drawn()")

    # What players are shown

    @abstractmethod
    def prompt(self, state: StateT, seat: int) -> str:
        """The question, in words, for a seat that is asked."""

    @abstractmethod
    def label(self, state: StateT, seat: int, action: Action) -> str:
        """The words on a legal action's button."""

    @abstractmethod
    def why_not(self, state: StateT, seat: int, action: Action) -> str:
        """The rule that forbids an unlisted action. Its fields may hold any value of their type."""

    @abstractmethod
    def view(self, state: StateT, viewer: Viewer) -> ViewT:
        """The board, built up from what the viewer may see."""

    def draw(self, scene: Scene[ViewT]) -> Mapping[str, object]:
        """More variables for the board's template, such as coordinates."""
        return {}

    def marked_by(self, notice: Notice[ContentT]) -> Iterable[str]:
        """The keys of the pieces and places that an event, or its cover, is about. By default, its texts."""
        values = astuple(notice)
        items = (item for value in values for item in (value if isinstance(value, tuple | list) else [value]))
        return [item for item in items if isinstance(item, str)]

    def is_headline(self, notice: Notice[ContentT]) -> bool:
        """For a game in which it depends on an event's fields, and not on its type alone."""
        return isinstance(notice, self.headline_events)

    def sum_up(self, notices: Sequence[Notice[ContentT]]) -> Iterable[str]:
        """Sentences for one seat's headlines, or for those of no seat. A phone may cut off the last."""
        return [each.sentence(self.content) for each in notices]

    def orders(self, state: StateT, seat: int) -> Iterable[Order]:
        """The standing orders that the seat may leave, asked or not. The first that applies acts."""
        return ()

    # For bots, checks and charts

    @abstractmethod
    def scores(self, state: StateT) -> Sequence[int]:
        """Each seat's score or progress so far."""

    def faults(self, state: StateT) -> Iterable[str]:
        """Each invariant that the state breaks, in words."""
        return ()

    def redraw(self, state: StateT, seat: int | None, rng: Random) -> None:
        """Draw anew, in place, all that the seat (None: a spectator) cannot see.

        The outcome must depend only on what the seat knows and on `rng`: sort before shuffling.
        """
        if self.has_secrets:
            raise NotImplementedError(f"{self.name} has secrets, so it must define redraw()")

    def rate(self, state: StateT, seat: int, actions: Sequence[Action]) -> Sequence[float]:
        """The game's heuristic: how good each action looks. The standard bot takes the best.

        The strong bot spends no time on one that is rated `-math.inf`.
        """
        return [0.0] * len(actions)

    def prospects(self, state: StateT) -> Sequence[float]:
        """Each seat's rough chance of winning, from 0 to 1. It guides the strong bot's search."""
        scores = self.scores(state)
        lowest = min(scores)
        leads = [score - lowest + 1 for score in scores]
        return [lead / sum(leads) for lead in leads]

    def tally(self, events: Sequence[Event[StateT, ContentT]], result: Result) -> Iterable[str]:
        """Names of things that happened in a finished match, such as cards used, for simulations to count."""
        return ()

    def expected_tallies(self) -> Iterable[str]:
        """The tallies that balanced content should show at least once."""
        return ()


AnyGame = Game[Any, Any, Any, Any]


def defined_in(base: type[BaseT], *modules: ModuleType) -> tuple[type[BaseT], ...]:
    """The subclasses of `base` that these modules define, except those that others inherit from."""
    found = [
        member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, base) and member.__module__ == module.__name__
    ]
    bases = {ancestor for member in found for ancestor in member.__mro__[1:]}
    return tuple(member for member in found if member not in bases)
