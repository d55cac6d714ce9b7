"""The rules. They ask for dice and yield events; the engine does the rolling, storing, hiding and undoing."""

from collections.abc import Iterator, Sequence
from random import Random

from turnstream import Action, Ask, Dice, Event, Game, Result, Viewer, clockwise, defined_in, leaders

from . import events
from .state import Content, Hand, MatchOptions, SeatView, State, View

Events = Iterator[Event[State, Content]]


class Roll(Action, frozen=True):
    pass


class Stand(Action, frozen=True):
    pass


class Rules(Game[State, Content, MatchOptions, View]):
    id = "starter-game"
    name = "Starter Game"
    summary = "Roll as near to the target as you dare, with one die that only you can see."
    min_players, max_players = 2, 4
    endings = {"points": "The last round is over, and the most points win."}
    event_types = defined_in(Event, events)
    action_types = (Roll, Stand)

    # The rules

    def blank_state(self) -> State:
        return State([Hand(None, []) for _ in range(self.players)], [0] * self.players)

    def set_up(self, state: State) -> Events:
        yield events.RoundBegan(1)

    def waiting(self, state: State) -> Ask | Dice | Result:
        if state.rounds_played == self.options.rounds:
            return Result(leaders([(own,) for own in state.points]), "points", tuple(state.points))
        for seat, hand in enumerate(state.hands):
            if hand.secret is None:
                return Dice("the secret die", seat, secret=True)
        if state.rolling is not None:
            return Dice("an open die", state.rolling)
        return Ask({self.still_to_play(state)[0]: "roll or stand"})

    def still_to_play(self, state: State) -> list[int]:
        order = clockwise(state.rounds_played, self.players)
        return [seat for seat in order if not state.hands[seat].standing]

    def actions(self, state: State, seat: int) -> Sequence[Action]:
        # Only open dice count here, or a forced stand would give the secret die away.
        return [Roll(), Stand()] if sum(state.hands[seat].dice) < self.content.target else [Stand()]

    def act(self, state: State, seat: int, action: Action) -> Events:
        match action:
            case Roll():
                yield events.DieTaken(seat)
            case Stand():
                yield events.Stood(seat)
                if not self.still_to_play(state):
                    yield from self.showdown(state)

    def rolled(self, state: State, dice: Dice, faces: tuple[int, ...]) -> Events:
        assert dice.seat is not None
        yield (events.SecretRolled if dice.secret else events.DieRolled)(dice.seat, faces[0])

    def showdown(self, state: State) -> Events:
        totals = tuple(hand.total for hand in state.hands)
        not_over = {seat: (total,) for seat, total in enumerate(totals) if total <= self.content.target}
        yield events.CupsLifted(totals, leaders(not_over))
        if state.rounds_played < self.options.rounds:
            yield events.RoundBegan(state.rounds_played + 1)

    # What players are shown

    def prompt(self, state: State, seat: int) -> str:
        return f"You have {state.hands[seat].total}, and the target is {self.content.target}."

    def label(self, state: State, seat: int, action: Action) -> str:
        return "Roll another die" if action == Roll() else "Stand"

    def why_not(self, state: State, seat: int, action: Action) -> str:
        return f"You may not roll once your open dice make {self.content.target}."

    def view(self, state: State, viewer: Viewer) -> View:
        seats = [
            SeatView(
                Hand(hand.secret if viewer.sees(seat) else None, list(hand.dice), hand.standing),
                state.points[seat],
                state.last_totals[seat] if state.last_totals else None,
            )
            for seat, hand in enumerate(state.hands)
        ]
        rounds, turn = self.options.rounds, next(iter(self.still_to_play(state)), None)
        return View(min(state.rounds_played + 1, rounds), rounds, turn, seats)

    # For bots, checks and charts

    def scores(self, state: State) -> Sequence[int]:
        return list(state.points)

    def faults(self, state: State) -> Iterator[str]:
        if max(state.points) > state.rounds_played:
            yield "A seat has more points than rounds were played."

    def redraw(self, state: State, seat: int | None, rng: Random) -> None:
        for owner, hand in enumerate(state.hands):
            if owner != seat and hand.secret is not None:
                hand.secret = rng.randint(1, 6)

    def rate(self, state: State, seat: int, actions: Sequence[Action]) -> Sequence[float]:
        """Roll while most faces are safe, or while a rival who stands is surely ahead."""
        total, target = state.hands[seat].total, self.content.target
        shown = [sum(hand.dice) for hand in state.hands if hand.standing]
        wanted = Roll() if target - total > 3 or any(total <= each < target for each in shown) else Stand()
        return [float(action == wanted) for action in actions]
