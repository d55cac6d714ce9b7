"""A game's rules and one state, played in place with no log. For tests, searches and simulations."""

from collections.abc import Iterable
from random import Random
from typing import Any, Generic, Self

from domain.action import Action
from domain.chance import Dice, Draw, Outcome, sample
from domain.codec import clone
from domain.content import check_players, options_of, standard_content
from domain.event import AnyEvent, StateT
from domain.game import Ask, Game, Result
from domain.refusal import IllegalAction


class Table(Generic[StateT]):
    def __init__(self, game: Game[StateT, Any, Any, Any], state: StateT) -> None:
        self.game = game
        self.state = state
        self.events: list[AnyEvent] = []

    @classmethod
    def start(cls, game: type[Game[StateT, Any, Any, Any]], players: int, **options: object) -> Self:
        """A table that is set up, with the game's standard content."""
        check_players(game, players)
        rules = game(players, standard_content(game), options_of(game, options))
        table = cls(rules, rules.blank_state())
        table.apply(rules.set_up(table.state))
        return table

    def copy(self) -> Self:
        return type(self)(self.game, clone(self.state))

    def as_known_to(self, seat: int | None, rng: Random) -> Self:
        """A copy in which all that the seat cannot see is drawn anew."""
        table = self.copy()
        self.game.redraw(table.state, seat, rng)
        return table

    @property
    def waiting(self) -> Ask | Dice | Draw | Result:
        return self.game.waiting(self.state)

    def actions(self, seat: int) -> list[Action]:
        """The seat's legal actions: none, if it is not asked."""
        waiting = self.waiting
        asked = isinstance(waiting, Ask) and seat in waiting.questions
        return list(self.game.actions(self.state, seat)) if asked else []

    def apply(self, events: Iterable[AnyEvent]) -> list[AnyEvent]:
        """Apply each event before asking for the next, so that the rules see its effect."""
        first = len(self.events)
        for event in events:
            event.apply(self.state)
            self.events.append(event)
        return self.events[first:]

    def check(self, seat: int, action: Action) -> None:
        legal = self.actions(seat)
        if not legal:
            raise IllegalAction("It is not this seat's turn.")
        if action.without_text() not in legal:
            raise IllegalAction(self.game.why_not(self.state, seat, action))

    def act(self, seat: int, action: Action) -> list[AnyEvent]:
        self.check(seat, action)
        return self.act_unchecked(seat, action)

    def act_unchecked(self, seat: int, action: Action) -> list[AnyEvent]:
        """Play an action that is known to be listed."""
        return self.apply(self.game.act(self.state, seat, action))

    def roll(self, *faces: int) -> list[AnyEvent]:
        """Answer the dice that are due with these faces."""
        dice = self.waiting
        if not isinstance(dice, Dice) or len(faces) != dice.count:
            raise ValueError(f"The table waits for {dice}, not for the faces {faces}")
        return self.apply(self.game.rolled(self.state, dice, faces))

    def draw(self, *items: str) -> list[AnyEvent]:
        """Answer the draw that is due with these items."""
        draw = self.waiting
        if not isinstance(draw, Draw) or len(items) != draw.count or not set(items) <= set(draw.items):
            raise ValueError(f"The table waits for {draw}, not for the items {items}")
        return self.apply(self.game.drawn(self.state, draw, items))

    def resolve(self, chance: Dice | Draw, outcome: Outcome) -> list[AnyEvent]:
        if isinstance(chance, Dice):
            return self.apply(self.game.rolled(self.state, chance, tuple(map(int, outcome))))
        return self.apply(self.game.drawn(self.state, chance, tuple(map(str, outcome))))

    def settle(self, rng: Random) -> Ask | Result:
        """Resolve chance at random until a seat is asked or the match is over."""
        while isinstance(waiting := self.waiting, Dice | Draw):
            self.resolve(waiting, sample(waiting, rng.randrange))
        return waiting
