"""A turn, in the order that it is played: dice, the move, an Event card, a probe, and a mission's end."""

from dataclasses import dataclass

from domain.contract.action import Action
from domain.contract.game import ROUND_LIMIT
from domain.games.black_hole_explorer import components as card
from domain.games.black_hole_explorer import events as fact
from domain.games.black_hole_explorer import mission_events as mission
from domain.games.black_hole_explorer import orbits, shipyard
from domain.games.black_hole_explorer.actions import BuildShip, Climb, Dock, Drop, Move, Stay
from domain.games.black_hole_explorer.components import Content, Effect, Part
from domain.games.black_hole_explorer.events import Events, Stop
from domain.games.black_hole_explorer.state import HOME_ORBIT, State, Status, Step
from domain.pieces import turn_order

NOBEL_PRIZE, WORMHOLE, ALL_OUT = "nobel_prize", "wormhole", "all_out"

FREE_DICE = 2
MOST_EXTRA_DICE = 2
DIE_COST = 1
MOST_RESULTS = 3
WORMHOLE_ROLL = (6, 6)
PROBE_SUCCEEDS_UP_TO = (6, 4, 2)
"""BH8: from the inner, middle and outer orbits of the Danger Zone."""
NOBEL_WINS_FROM = {1: 5, 2: 3, 3: 1}
"""BH11: the lowest die that wins, for each number of results."""


def probe_succeeds_up_to(content: Content, orbit: int) -> int:
    return PROBE_SUCCEEDS_UP_TO[content.innermost - orbit]


@dataclass(frozen=True)
class Rules:
    """Each method yields events up to the next choice, roll or draw. A forced step is not asked (BH30)."""

    content: Content
    round_limit: int

    # Turns

    def build(self, state: State, seat: int, design: BuildShip) -> Events:
        """BH21, BH28: play goes on once every ship is built."""
        yield shipyard.build(seat, design)
        if not state.seats(Status.FUNDED):
            yield from self.next_turn(state)

    def next_turn(self, state: State) -> Events:
        racing = state.seats(Status.FLYING)
        if not racing:
            yield mission.RaceEnded(ALL_OUT, None, state.round)  # BH27
            return
        seat, next_round = turn_order.next_turn(state.seat, state.round, racing) if state.round else (0, 1)
        if next_round <= self.round_limit:
            yield from self.start_turn(state, seat, next_round)
        else:
            yield mission.RaceEnded(ROUND_LIMIT, None, state.round)  # BH29

    def start_turn(self, state: State, seat: int, round_number: int) -> Events:
        yield fact.TurnStarted(seat, round_number)
        ship = state.ship
        if not ship.energy:  # BH6, BH24
            yield fact.DriftStarted(seat)
            yield orbits.drop(self.content, state, "no_energy")
        if ship.status is Status.FALLEN:
            return
        if ship.misses_turn:
            yield fact.TurnMissed(seat)
            yield from self.next_turn(state)
        elif not ship.energy:
            yield fact.DiceTaken(seat, FREE_DICE, energy_spent=0, adrift=True)

    # Moving

    def dice_choices(self, state: State) -> list[Action]:
        """BH4, BH22."""
        affordable = min(MOST_EXTRA_DICE, state.ship.energy // DIE_COST)
        moves: list[Action] = [Move(extra) for extra in range(affordable + 1)]
        return [Dock(), *moves] if orbits.may_dock(state.ship) else moves

    def take_dice(self, state: State, extra: int) -> Events:
        yield fact.DiceTaken(state.seat, FREE_DICE + extra, extra * DIE_COST, adrift=False)

    def move(self, state: State, dice: tuple[int, ...]) -> Events:
        yield fact.MoveRolled(state.seat, dice, sum(dice))
        yield from self.fly(state)

    def fly(self, state: State) -> Events:
        """Fly what is left of the move, as far as the zone if there is a choice to make there (BH23)."""
        ship, turn = state.ship, state.turn
        if not turn.squares_left:
            yield from self.after_moving(state)
            return
        orbit = self.content.orbit(ship.orbit)
        to_choice = orbits.squares_to_choice(self.content, ship)
        squares = min(turn.squares_left, to_choice)
        square = (ship.square + squares) % orbit.squares
        stop: Stop = "plain_square"
        if squares == to_choice:
            stop = "change_orbit_zone"
        elif square in orbit.event_squares and turn.card is None:  # BH7, BH31
            stop = "event_square"
        yield fact.ShipMoved(state.seat, ship.orbit, square, squares, stop)
        if stop == "plain_square":
            yield from self.after_moving(state)
        elif stop == "event_square" and not state.event_decks[orbit.zone]:
            yield fact.DeckRemade(orbit.zone)  # BH31

    def orbit_choices(self, state: State) -> list[Action]:
        """BH5, BH23, BH25."""
        ship = state.ship
        choices: list[Action] = [Dock(), Stay()] if orbits.may_dock(ship) else [Stay()]
        if orbits.lap_done(self.content, ship):
            choices.append(Drop())
            if ship.orbit != HOME_ORBIT and ship.energy >= orbits.CLIMB_COST:
                choices.append(Climb())
        return choices

    def stay(self, state: State) -> Events:
        yield fact.OrbitKept(state.seat, state.ship.orbit)
        yield from self.fly(state)

    def drop(self, state: State) -> Events:
        yield orbits.drop(self.content, state, "choice")
        if state.ship.status is not Status.FALLEN:
            yield from self.fly(state)

    def climb(self, state: State) -> Events:
        yield orbits.climb(self.content, state, "choice")
        if not orbits.may_dock(state.ship):  # BH25: else it is asked again, in its new orbit
            yield from self.fly(state)

    # Event cards

    def draw_card(self, state: State, card_id: str) -> Events:
        """BH7."""
        drawn = self.content.event_cards[card_id]
        needs_roll = drawn.hazard is not None and drawn.hazard.roll
        yield fact.CardDrawn(state.seat, drawn.zone, card_id, needs_roll)
        if not needs_roll:
            yield from self.carry_out_card(state, dice=())

    def carry_out_card(self, state: State, dice: tuple[int, ...]) -> Events:
        assert state.turn.card is not None
        drawn = self.content.event_cards[state.turn.card]
        effects = drawn.effects
        if hazard := drawn.hazard:  # BH32
            level = state.ship.count(hazard.defence)
            withstood = level + sum(dice) >= hazard.needs
            yield fact.HazardFaced(state.seat, drawn.id, hazard.defence, level, dice, hazard.needs, withstood)
            effects = () if withstood else effects
        for effect in effects:
            yield from self.take_effect(state, effect)
        if state.ship.status is not Status.FALLEN and state.step is not Step.RESULT_DRAW:
            yield from self.fly(state)

    def take_effect(self, state: State, effect: Effect) -> Events:
        """An effect does as much as it can, which may be nothing (BH33)."""
        seat, ship = state.seat, state.ship
        match effect:
            case card.ChangeEnergy(by):
                yield from self.change_energy(state, by)
            case card.Gain(part) if ship.count(part) < shipyard.MOST_OF_A_PART:
                yield fact.PartGained(seat, part)
                yield from self.change_energy(state, energy_in(part))
            case card.Lose(part) if ship.count(part):
                yield fact.PartLost(seat, part)
                yield from self.change_energy(state, -energy_in(part))
            case card.MissTurn():
                yield fact.ShipStalled(seat)
            case card.LoseResult() if ship.results:
                yield mission.ResultLost(seat, ship.results[-1])
            case card.GainResult() if len(ship.results) < MOST_RESULTS:
                yield mission.DiscoveryMade(seat)
            case card.Boost(squares):
                yield fact.ShipBoosted(seat, squares)
            case card.PullIn():
                yield orbits.drop(self.content, state, "card")
            case card.PushOut() if ship.orbit != HOME_ORBIT:
                yield orbits.climb(self.content, state, "card")

    def change_energy(self, state: State, by: int) -> Events:
        if change := max(by, -state.ship.energy):
            yield fact.EnergyChanged(state.seat, change)

    # Probes

    def after_moving(self, state: State) -> Events:
        """BH8: a launch comes last in the turn. BH26: there is one at most."""
        if state.turn.launch is None and orbits.may_launch(self.content, state.ship):
            yield mission.LaunchWindowOpened(state.seat, state.ship.orbit)
        else:
            yield from self.next_turn(state)

    def hold_probe(self, state: State) -> Events:
        yield mission.ProbeHeld(state.seat, state.ship.orbit)
        yield from self.next_turn(state)

    def launch_probe(self, state: State) -> Events:
        yield mission.ProbeLaunched(state.seat, state.ship.orbit, orbits.LAUNCH_COST)
        if state.ship.orbit == self.content.innermost:
            yield from self.resolve_probe(state, dice=())

    def resolve_probe(self, state: State, dice: tuple[int, ...]) -> Events:
        ship = state.ship
        succeeded = not dice or dice[0] <= probe_succeeds_up_to(self.content, ship.orbit)
        yield mission.ProbeResolved(state.seat, ship.orbit, dice, succeeded)
        if succeeded and len(ship.results) < MOST_RESULTS:  # BH34
            yield mission.DiscoveryMade(state.seat)
        else:
            yield from self.next_turn(state)

    def earn_result(self, state: State, card_id: str) -> Events:
        yield mission.ResultEarned(state.seat, card_id)
        yield from self.after_moving(state)

    # The end of a mission

    def seek_wormhole(self, state: State, dice: tuple[int, ...]) -> Events:
        """BH10."""
        if dice == WORMHOLE_ROLL:
            yield mission.WormholeFound(state.seat, dice)
            yield mission.RaceEnded(WORMHOLE, state.seat, state.round)
        else:
            yield mission.ShipLost(state.seat, dice, tuple(state.ship.results))

    def dock(self, state: State) -> Events:
        results = len(state.ship.results)
        yield mission.ShipDocked(state.seat, results)
        if results in (0, MOST_RESULTS):
            yield from self.try_for_nobel(state, dice=())

    def try_for_nobel(self, state: State, dice: tuple[int, ...]) -> Events:
        """BH11, BH27."""
        results = len(state.ship.results)
        if results == MOST_RESULTS or (results and dice[0] >= NOBEL_WINS_FROM[results]):
            yield mission.NobelWon(state.seat, results, dice)
            yield mission.RaceEnded(NOBEL_PRIZE, state.seat, state.round)
        else:
            yield mission.NobelMissed(state.seat, results, dice)
            yield from self.next_turn(state)


def energy_in(part: Part) -> int:
    """BH26: the energy that comes and goes with a part."""
    return shipyard.ENERGY_AN_ENGINE if part is Part.ENGINES else 0
