"""What a viewer is shown. Secrets are named one by one, and only for the seat that holds them."""

from fractions import Fraction

from msgspec import Struct

from domain.codec import clone
from domain.event import Viewer
from domain.games.high_frontier.actions import ClaimSite, Land, LiftOff, StartMove
from domain.games.high_frontier.components import DECKS, Content, DeckName, Part
from domain.games.high_frontier.rig import lack, rig_of
from domain.games.high_frontier.rules import auction, flight, loads, sites, tokens
from domain.games.high_frontier.state import Claim, Feat, Move, Offer, Peril, Stack, State, Turn


class EngineView(Struct):
    thruster: str
    afterburn: bool
    acceleration: int


class Hindrance(Struct, frozen=True):
    """Why a stack cannot do something, such as "land on Vesta"."""

    deed: str
    reason: str


class StackView(Struct):
    number: int
    place: str
    parts: tuple[Part, ...]
    dry_mass: int
    fuel: Fraction
    steps: int
    has_moved: bool
    has_landed: bool
    engines: list[EngineView]
    hindrances: list[Hindrance]


class PlayerView(Struct):
    water: int
    hand: list[str]
    stacks: list[StackView]
    open_points: int
    token_count: int
    tokens: list[int] | None


class DeckView(Struct):
    name: DeckName
    top: str | None
    unseen: int
    bottom: list[str]


class AuctionView(Struct):
    cards: tuple[str, ...]
    leader: int | None
    bids: dict[int, int]
    passed: list[int]
    speaking: int | None
    standing: dict[int, int | None]
    """The seats that left a standing bid, each with its limit if the viewer may see it."""


class AwardView(Struct):
    feat: Feat
    site: str
    drawn_count: int
    drawn: list[int] | None


class View(Struct):
    round: int
    seat_to_play: int
    has_ended: bool
    factories: int
    factories_to_end: int
    bag: int
    players: list[PlayerView]
    decks: list[DeckView]
    claims: dict[str, Claim]
    closed_sites: list[str]
    earth_action: str | None
    move: Move | None
    peril: Peril | None
    offer: Offer | None
    auction: AuctionView | None
    award: AwardView | None


def view_of(content: Content, state: State, viewer: Viewer) -> View:
    turn = state.turn
    return View(
        round=state.round,
        seat_to_play=turn.seat,
        has_ended=state.ending is not None,
        factories=state.factories,
        factories_to_end=tokens.FACTORIES_TO_END[len(state.players)],
        bag=len(state.bag),
        players=[_player(content, state, seat, viewer) for seat in range(len(state.players))],
        decks=[
            DeckView(name, deck.top, len(deck.pile.undrawn), list(deck.pile.bottom))
            for name in DECKS
            if (deck := state.decks.get(name))
        ],
        claims={site: clone(claim) for site, claim in state.claims.items()},
        closed_sites=list(state.closed_sites),
        earth_action=turn.earth_action,
        move=turn.move and clone(turn.move),
        peril=turn.peril,
        offer=turn.offer,
        auction=_auction(state, viewer),
        award=_award(turn, viewer),
    )


def _player(content: Content, state: State, seat: int, viewer: Viewer) -> PlayerView:
    player = state.players[seat]
    return PlayerView(
        water=player.water,
        hand=list(player.hand),
        stacks=[_stack(content, state, seat, number) for number in sorted(player.stacks)],
        open_points=tokens.open_points(state, seat),
        token_count=len(player.tokens),
        tokens=list(player.tokens) if viewer.sees(seat) else None,
    )


def _auction(state: State, viewer: Viewer) -> AuctionView | None:
    sale = state.auction
    if sale is None:
        return None
    standing = {seat: limit if viewer.sees(seat) else None for seat, limit in sale.limits.items()}
    return AuctionView(
        sale.cards, sale.leader, dict(sale.bids), list(sale.passed), auction.bidder(state), standing
    )


def _award(turn: Turn, viewer: Viewer) -> AwardView | None:
    award = turn.award
    if award is None:
        return None
    drawn = list(award.drawn) if viewer.sees(turn.seat) else None
    return AwardView(award.feat, award.site, len(award.drawn), drawn)


def _stack(content: Content, state: State, seat: int, number: int) -> StackView:
    stack = state.players[seat].stacks[number]
    rig = rig_of(content, stack.parts)
    return StackView(
        number=number,
        place=stack.place,
        parts=stack.parts,
        dry_mass=rig.dry_mass,
        fuel=stack.fuel,
        steps=loads.steps_left(content, stack),
        has_moved=state.turn.has_moved(stack),
        has_landed=state.turn.has_landed(stack),
        engines=[
            EngineView(engine.card, engine.afterburn, flight.acceleration(content, stack, engine))
            for engine in rig.engines
        ],
        hindrances=_hindrances(content, state, seat, number, stack),
    )


def _hindrances(content: Content, state: State, seat: int, number: int, stack: Stack) -> list[Hindrance]:
    """Why the stack cannot move, land, lift off or claim where it is, and which of its cards do not work."""
    chart, rig = content.map, rig_of(content, stack.parts)
    found = [
        Hindrance("use a card", reason)
        for part in stack.parts
        if (reason := lack(content, part, stack.parts))
    ]
    if seat == state.turn.seat and state.turn.is_moving(number):
        return found
    strongest_first = sorted(rig.engines, key=lambda engine: -flight.acceleration(content, stack, engine))
    lit = [(engine.card, engine.afterburn) for engine in strongest_first]
    flights: dict[str, list[flight.Departure]]
    if stack.place in chart.site:
        flights = {"lift off": [LiftOff(number, *each) for each in lit]}
    else:
        flights = {"move": [StartMove(number, *each) for each in lit]}
        for site in chart.below[stack.place]:
            flights[f"land on {chart.name(site)}"] = [Land(number, site, *each) for each in lit]
    for deed, ways in flights.items():
        reasons = [flight.against_departure(content, state.turn, stack, way) for way in ways]
        found += _unless_allowed(deed, reasons, "It has no working thruster.")
    if (
        not any(each.deed == "move" for each in found)
        and stack.place in chart.space
        and (reason := _cannot_burn(content, stack))
    ):
        found.append(Hindrance("enter a burn", reason))
    best_first = sorted(rig.prospectors, key=lambda prospector: prospector.isru)
    for site in [stack.place] if stack.place in chart.site else chart.below[stack.place]:
        if site not in state.claims or state.claims[site].seat != seat:
            reasons = [
                sites.objection(content, state, seat, ClaimSite(site, each.card)) for each in best_first
            ]
            found += _unless_allowed(
                f"claim {chart.name(site)}", reasons, "It has no working robonaut or crew."
            )
    return found


def _unless_allowed(deed: str, reasons: list[str | None], with_no_means: str) -> list[Hindrance]:
    return [] if None in reasons else [Hindrance(deed, next(filter(None, reasons), with_no_means))]


def _cannot_burn(content: Content, stack: Stack) -> str | None:
    able = [
        each for each in rig_of(content, stack.parts).engines if flight.acceleration(content, stack, each)
    ]
    if not able:
        return "Its acceleration is 0. It is too heavy, or too far from the Sun."
    held = loads.steps_left(content, stack)
    return (
        None
        if any(each.lighting_steps + each.consumption <= held for each in able)
        else "It has too little fuel."
    )
