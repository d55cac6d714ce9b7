"""Prompts, labels, refusals and the text of cards."""

from domain.contract.action import Action
from domain.games.black_hole_explorer import components as card
from domain.games.black_hole_explorer.actions import (
    BuildShip,
    Climb,
    Dock,
    Drop,
    HoldProbe,
    LaunchProbe,
    Move,
    Stay,
)
from domain.games.black_hole_explorer.components import Content, Effect, EventCard, Zone
from domain.games.black_hole_explorer.events.flight import ONE_PART
from domain.games.black_hole_explorer.rules import building, orbits
from domain.games.black_hole_explorer.rules.building import MOST_OF_A_PART
from domain.games.black_hole_explorer.rules.dice import DIE_COST, FREE_DICE, MOST_EXTRA_DICE
from domain.games.black_hole_explorer.rules.event_cards import energy_in
from domain.games.black_hole_explorer.rules.home import SURE_RESULTS
from domain.games.black_hole_explorer.rules.probes import probe_succeeds_up_to
from domain.games.black_hole_explorer.state import HOME_ORBIT, Ship, State, StepName
from domain.pieces.words import capitalised, counted, listed


def probe_odds(content: Content, orbit: int) -> str:
    up_to = probe_succeeds_up_to(content, orbit)
    return "always succeeds" if up_to == 6 else f"succeeds on 1 to {up_to}"


def prompt(content: Content, state: State, seat: int) -> str:
    ship = state.ships[seat]
    if state.step is StepName.SHIPYARD:
        return f"Build {'a new' if state.round else 'your'} ship with ${ship.funding} million."
    if state.step is StepName.CHOOSE_LAUNCH:
        return f"Launch a probe? From orbit {ship.orbit} it {probe_odds(content, ship.orbit)}."
    if orbits.may_dock(ship) and not ship.results:
        return "Dock at home, or fly on? With no result, docking puts you out."
    if orbits.may_dock(ship):
        risk = " If you miss the prize, you are out." if len(ship.results) < SURE_RESULTS else ""
        return f"Dock at home, or fly on?{risk}"
    if state.step is StepName.CHOOSE_DICE:
        return f"Roll to move. Extra dice cost energy, and you have {ship.energy}."
    left = state.turn.squares_left
    then = f", then fly {counted(left, 'more square')}" if left else ""
    return f"Lap done! Choose your orbit{then}."


def label(content: Content, ship: Ship, action: Action) -> str:
    match action:
        case BuildShip(probes, shielding, hull, engines):
            return (
                f"Build: {counted(probes, 'probe')}, {shielding} shielding, {hull} hull, "
                f"{counted(engines, 'engine')}"
            )
        case Move(extra):
            return f"Roll {FREE_DICE + extra} dice" + (f" ({extra * DIE_COST} energy)" if extra else "")
        case Stay():
            return f"Stay in orbit {ship.orbit}"
        case Drop() if ship.orbit == content.innermost:
            return "Dive into the black hole"
        case Drop():
            return f"Drop to orbit {ship.orbit + 1}"
        case Climb():
            return f"Climb to orbit {ship.orbit - 1} ({orbits.CLIMB_COST} energy)"
        case Dock():
            return "Dock at home"
        case LaunchProbe():
            return f"Launch a probe ({orbits.LAUNCH_COST} energy)"
        case _:
            return "Hold the probe"


def why_not(content: Content, state: State, seat: int, action: Action) -> str:
    ship = state.ships[seat]
    match action:
        case BuildShip() if state.step is StepName.SHIPYARD and (flaw := building.flaw(action, ship.funding)):
            return flaw
        case BuildShip():
            return "You build a new ship only after losing one to the black hole (BH10)."
        case _ if state.step is StepName.SHIPYARD:
            return "Build your ship first (BH21)."
        case Move(extra):
            return _why_not_move(state, extra)
        case Dock() if ship.probes:
            return "A ship goes home only when it has no probes aboard (BH9)."
        case Dock():
            return "A ship docks from the CHANGE ORBIT zone of orbit 1 (BH25)."
        case LaunchProbe() | HoldProbe():
            return _why_not_launch(content, ship)
        case _:
            return _why_not_change_orbit(content, state, action)


def _why_not_move(state: State, extra: int) -> str:
    if state.step is not StepName.CHOOSE_DICE:
        return "You roll once a turn, and buy extra dice before the roll (BH22)."
    if not 0 <= extra <= MOST_EXTRA_DICE:
        return f"You may buy from 0 to {MOST_EXTRA_DICE} extra dice (BH4)."
    return f"Each extra die costs {DIE_COST} energy, and you have {state.ship.energy} (BH4)."


def _why_not_launch(content: Content, ship: Ship) -> str:
    if not ship.probes:
        return "You have no probe aboard (BH8)."
    if content.orbit(ship.orbit).zone is not Zone.DANGER:
        return "Probes are launched only from the Danger Zone (BH8)."
    if ship.energy < orbits.LAUNCH_COST:
        return f"A launch costs {orbits.LAUNCH_COST} energy, and you have none (BH8)."
    return "A probe is launched last in the turn, after the move and any Event card (BH8)."


def _why_not_change_orbit(content: Content, state: State, action: Action) -> str:
    if state.step is not StepName.CHOOSE_ORBIT:
        return "You choose an orbit only when a move brings you to the CHANGE ORBIT zone (BH5)."
    if not orbits.lap_done(content, state.ship):
        return "You must fly a full lap of this orbit before you leave it (BH5)."
    if isinstance(action, Drop):
        return "With a result aboard and no probe left, your ship must go home (BH9)."
    if state.ship.orbit == HOME_ORBIT:
        return "Orbit 1 is the outermost, so you cannot climb from it (BH20)."
    return f"Climbing costs {orbits.CLIMB_COST} energy, and you have none (BH5)."


def card_text(event: EventCard) -> str:
    """What a card does. It is made from the card's data, so the two cannot disagree."""
    effects = listed(map(_effect_text, event.effects))
    if (hazard := event.hazard) is None:
        gains_part = any(isinstance(effect, card.Gain) for effect in event.effects)
        return f"{capitalised(effects)}." + f" A ship holds {MOST_OF_A_PART} of a part at most." * gains_part
    if hazard.roll:
        return f"Roll a die and add your {hazard.defence}. Under {hazard.needs}: {effects}."
    return f"Unless your {hazard.defence} is {hazard.needs} or more, {effects}."


def _effect_text(effect: Effect) -> str:
    match effect:
        case card.ChangeEnergy(by):
            return f"{'gain' if by > 0 else 'lose'} {abs(by)} energy"
        case card.Gain(part) | card.Lose(part):
            whole = ONE_PART[part] + (f" with its {energy_in(part)} energy" if energy_in(part) else "")
            return f"gain {whole}" if isinstance(effect, card.Gain) else f"lose {whole} (if you have one)"
        case card.MissTurn():
            return "miss a turn"
        case card.LoseResult():
            return "lose your newest result (if you have one)"
        case card.GainResult():
            return "take a Probe Result card"
        case card.Boost(squares):
            return f"fly {counted(squares, 'more square')}"
        case card.PullIn():
            return "drop one orbit"
        case card.PushOut():
            return "climb one orbit for free"
