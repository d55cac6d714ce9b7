"""Sorts the viewer's legal actions onto the cards, stacks and decks that they belong to."""

from collections import defaultdict
from dataclasses import dataclass, field

from domain.contract.action import Action, Choice
from domain.contract.scene import Scene
from domain.games.high_frontier import actions as a
from domain.games.high_frontier.components import DECKS, SUPPORT_DECKS, DeckName, Side
from domain.games.high_frontier.state import STACK_NAMES
from domain.games.high_frontier.view import View
from domain.pieces.words import counted, listed

FUEL_ROWS: dict[type[Action], str] = {
    a.LoadFuel: "Load WT as fuel",
    a.RefuelAtFactory: "Fill from the factory",
    a.UnloadFuel: "Unload as WT",
    a.Jettison: "Jettison",
    a.Lighten: "Jettison down to mass",
}


@dataclass
class Desk:
    on_card: defaultdict[str, list[Choice]] = field(default_factory=lambda: defaultdict(list))
    site_work: list[Choice] = field(default_factory=list)
    by_hand: defaultdict[int, list[Choice]] = field(default_factory=lambda: defaultdict(list))
    """A stack's moves and landings, for flying without the planner."""
    fuel: defaultdict[int, defaultdict[str, list[Choice]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )
    on_space: dict[str, Choice] = field(default_factory=dict)
    on_deck: dict[str, Choice] = field(default_factory=dict)
    by_type: defaultdict[str, list[Choice]] = field(default_factory=lambda: defaultdict(list))


def sort_choices(scene: Scene[View]) -> Desk:
    desk = Desk()
    for choice in scene.choices:
        desk.by_type[choice.action.type_name()].append(choice)
        match action := choice.action:
            case a.Refuel() | a.ClaimSite() | a.BuildFactory() | a.BuildProject():
                desk.site_work.append(choice)
            case a.StartMove() | a.Land() | a.LiftOff() | a.Hop() | a.GroundMove():
                desk.by_hand[action.stack].append(choice)
            case (
                a.LoadFuel()
                | a.RefuelAtFactory()
                | a.UnloadFuel()
                | a.Jettison()
                | a.Lighten()
                | a.TransferFuel()
                | a.OfferFuel()
            ):
                desk.fuel[action.stack][_fuel_row(scene, action)].append(choice)
            case (
                a.SellCard()
                | a.Boost()
                | a.Produce()
                | a.TransferCard()
                | a.Decommission()
                | a.Discard()
                | a.OfferCard()
            ):
                desk.on_card[action.card].append(choice)
            case a.Enter(space):
                desk.on_space[space] = choice
            case a.DiscardTopCard(deck):
                desk.on_deck[deck] = choice
    return desk


def _fuel_row(scene: Scene[View], action: Action) -> str:
    match action:
        case a.TransferFuel(to_stack=number):
            return f"Pump to {STACK_NAMES[number]}"
        case a.OfferFuel(to_seat=seat):
            return f"Offer to {scene.names[seat]}"
    return FUEL_ROWS[type(action)]


@dataclass(frozen=True)
class Lot:
    """The top cards that the viewer has picked for an auction."""

    decks: tuple[DeckName, ...]

    @classmethod
    def picked(cls, scene: Scene[View]) -> "Lot":
        named = scene.picks.get("lot", "").split() if scene.actions(a.Research) else []
        return cls(tuple(deck for deck in DECKS if deck in named))

    @property
    def action(self) -> a.Research:
        return a.Research(self.decks[0], self.decks[1:])

    def toggled(self, deck: DeckName) -> str:
        """The pick after a click on a deck. A lot has room for one deck that is not a support."""
        kept = [other for other in self.decks if deck in SUPPORT_DECKS or other in SUPPORT_DECKS]
        return " ".join([other for other in kept if other != deck] + [deck] * (deck not in self.decks))


def abilities(side: Side) -> list[str]:
    """What a card does, in a few words each."""
    lines = []
    if thruster := side.thruster:
        steps = "steps" if thruster.consumption > 1 or not thruster.consumption else "step"
        lines += [f"Thrust {thruster.thrust}", f"{thruster.consumption} {steps} a burn"]
        if thruster.afterburner is not None:
            lines.append(f"Afterburner: {counted(thruster.afterburner, 'step')}")
    if side.isru is not None:
        lines.append(f"ISRU {side.isru}" + ", buggy" * side.buggy + ", raygun" * side.raygun)
    if side.output:
        lines.append(f"Gives grade {side.output}")
    if side.cooling:
        lines.append(f"Gives {side.cooling} cooling")
    return lines + ["Solar powered"] * side.solar


def wants(side: Side) -> str:
    return listed(
        [f"{deck} {grade}" for deck, grade in side.needs] + [f"cooling {side.heat}"] * bool(side.heat)
    )
