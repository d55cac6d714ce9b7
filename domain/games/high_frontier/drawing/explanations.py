"""What the pieces say of themselves when they are pointed at or tapped."""

from functools import lru_cache

from domain.games.high_frontier.components.cards import Part
from domain.games.high_frontier.components.map import Site, Space
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.drawing.card_text import wants
from domain.games.high_frontier.rules.dangers import TIGER_TEAM_COST
from domain.games.high_frontier.rules.earth_actions import INCOME

TERMS = {
    "map": "The Solar System. Press a place to plan a route there.",
    "research": "The cards that can be auctioned.",
    "trade": "Swap cards, WT or fuel with a rival.",
    "factories": "Everyone's factories. The round that brings them to this number is the last.",
    "water": "WT are tanks of water: your money on Earth, and fuel once loaded into a stack.",
    "stack": "A stack is a group of cards in space. With a thruster and fuel, it is a rocket.",
    "token": "Victory points (VP) for a claim or a factory. Rivals see them only at the end.",
    "dry": "The mass of the stack's cards.",
    "fuel": "Tanks of fuel. They are spent in steps, and a lighter stack gets more steps from a tank.",
    "wet": "Cards and fuel together. A heavier stack accelerates less.",
    "acceleration": "How many burns it can enter in a move. To land, it must be above the site's size.",
    "strip": "Cards in white and fuel in blue. The figure under the bar's end is added to the thrust.",
    "income": f"Take {INCOME} WT, then sell cards if you like. It takes the place of research or a boost.",
    "boost": "Lift cards from your hand into orbit, for their mass in WT.",
    "route": "Fuel is spent in steps. Dots on the map are the part for later turns.",
    "safe": "Plan only routes with no risk of a wreck or of radiation damage.",
}
_JOBS = {
    "thruster": "A thruster flies a stack.",
    "robonaut": "A robonaut claims a site, and becomes a factory with a refinery.",
    "refinery": "A refinery becomes a factory with a robonaut, on your claim.",
    "generator": "A generator powers every card in its stack that asks for its grade or less.",
    "reactor": "A reactor powers every card in its stack that asks for its grade or less.",
    "radiator": "A radiator cools the cards in its stack.",
    "crew": "A crew can fly, land and claim, and scores if left at your factory.",
}
_SPACES = {
    "burn": "A burn: entering it costs fuel.",
    "hohmann": "A crossing: turning here costs two burns.",
    "lagrange": "Free to enter, and to turn at.",
}
_RISKS = {
    "hazard": f"Hazard: pay {TIGER_TEAM_COST} WT, or be wrecked on a roll of 1.",
    "belt": "Radiation: a roll may send cards of low hardness back to your hand.",
}


@lru_cache(maxsize=512)
def of_card(content: Content, card: str, black: bool) -> str:
    side, kind = content.side(Part(card, black)), content.kind[card]
    told = [_JOBS[kind]]
    if side.thruster and kind != "crew":
        told.append("More thrust lands on bigger sites, and fewer steps a burn save fuel.")
    if side.isru is not None:
        told.append(f"ISRU {side.isru}: it works on sites with {side.isru} or more drops.")
    if side.buggy:
        told.append("Its buggy rolls twice for a claim.")
    if side.raygun:
        told.append("Its raygun claims from orbit.")
    if side.solar:
        told.append("Solar thrust fades away from the Sun.")
    if wants(side):
        told.append(f"It needs {wants(side)} in its stack.")
    return " ".join(told)


def of_space(space: Space) -> str:
    return " ".join([_SPACES[space.kind], *([_RISKS[space.risk]] if space.risk else [])])


def of_site(site: Site, is_free: bool) -> str:
    """Short, since on a phone it shows beside the route to the site."""
    claim = f", and a claim ISRU {site.hydration} at most" if is_free else ""
    return f"Landing takes acceleration {site.size + 1}{claim}."
