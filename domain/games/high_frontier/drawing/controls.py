"""Sorts the viewer's legal actions onto the cards, stacks and decks that they belong to."""

from collections import defaultdict
from dataclasses import dataclass, field

from domain.contract.action import Action, Choice
from domain.contract.scene import Scene
from domain.games.high_frontier import actions as a
from domain.games.high_frontier.components.cards import DECKS, SUPPORT_DECKS, DeckName
from domain.games.high_frontier.state import STACK_NAMES
from domain.games.high_frontier.view import View

FUEL_ROWS: dict[type[Action], str] = {
    a.LoadFuel: "Load WT as fuel",
    a.RefuelAtFactory: "Fill from the factory",
    a.UnloadFuel: "Unload as WT",
    a.Jettison: "Jettison",
    a.Lighten: "Jettison down to mass",
}


@dataclass
class Controls:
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


def sort_choices(scene: Scene[View]) -> Controls:
    controls = Controls()
    for choice in scene.choices:
        controls.by_type[choice.action.type_name()].append(choice)
        match action := choice.action:
            case a.Refuel() | a.ClaimSite() | a.BuildFactory() | a.BuildProject():
                controls.site_work.append(choice)
            case a.StartMove() | a.Land() | a.LiftOff() | a.Hop() | a.GroundMove():
                controls.by_hand[action.stack].append(choice)
            case (
                a.LoadFuel()
                | a.RefuelAtFactory()
                | a.UnloadFuel()
                | a.Jettison()
                | a.Lighten()
                | a.TransferFuel()
                | a.OfferFuel()
            ):
                controls.fuel[action.stack][_fuel_row(scene, action)].append(choice)
            case (
                a.SellCard()
                | a.Boost()
                | a.Produce()
                | a.TransferCard()
                | a.Decommission()
                | a.Discard()
                | a.OfferCard()
            ):
                controls.on_card[action.card].append(choice)
            case a.Enter(space):
                controls.on_space[space] = choice
            case a.DiscardTopCard(deck):
                controls.on_deck[deck] = choice
    return controls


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
