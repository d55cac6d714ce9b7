"""What a viewer sees, and `redraw`, which guesses what a seat cannot."""

from fractions import Fraction
from random import Random

from msgspec import Struct

from domain.codec import clone
from domain.contract.event import Viewer
from domain.games.high_frontier.components.cards import DECKS, DeckName, Part
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.rules import auction, ending, flying
from domain.games.high_frontier.rules.rockets import capabilities_of
from domain.games.high_frontier.rules.stacks import steps_left
from domain.games.high_frontier.state import (
    Claim,
    Feat,
    GiftOffer,
    MoveUnderWay,
    Peril,
    PlayerState,
    Sale,
    Stack,
    State,
    Trade,
    Turn,
    Wreck,
)
from domain.games.high_frontier.wording.blocked_actions import BlockedAction, blocked_actions


class EngineView(Struct):
    thruster: str
    afterburn: bool
    acceleration: int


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
    hindrances: list[BlockedAction]


class PlayerView(Struct):
    water: int
    hand: list[str]
    stacks: list[StackView]
    open_points: int
    token_count: int
    tokens: list[int] | None

    def holdings(self) -> PlayerState:
        """Its WT, cards and fuel, in the form that the rules take."""
        stacks = {each.number: Stack(each.place, each.parts, each.fuel) for each in self.stacks}
        return PlayerState(self.water, hand=self.hand, stacks=stacks)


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
    round_limit: int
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
    move: MoveUnderWay | None
    peril: Peril | None
    offer: GiftOffer | None
    auction: AuctionView | None
    award: AwardView | None
    trade: Trade | None
    has_traded: bool
    """Whether an offer was begun this turn."""
    sale: Sale | None
    """This turn's auction, once it is over."""
    wrecks: list[Wreck]
    """The stacks that were lost this turn."""


def view_of(content: Content, state: State, viewer: Viewer, round_limit: int) -> View:
    turn = state.turn
    return View(
        round=state.round,
        round_limit=round_limit,
        seat_to_play=turn.seat,
        has_ended=state.ending is not None,
        factories=state.factories,
        factories_to_end=ending.FACTORIES_TO_END[len(state.players)],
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
        trade=turn.trade,
        has_traded=bool(turn.trades_begun),
        sale=turn.sale,
        wrecks=list(turn.wrecks),
    )


def _player(content: Content, state: State, seat: int, viewer: Viewer) -> PlayerView:
    player = state.players[seat]
    return PlayerView(
        water=player.water,
        hand=list(player.hand),
        stacks=[_stack(content, state, seat, number) for number in sorted(player.stacks)],
        open_points=ending.open_points(state, seat),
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
    capabilities = capabilities_of(content, stack.parts)
    return StackView(
        number=number,
        place=stack.place,
        parts=stack.parts,
        dry_mass=capabilities.dry_mass,
        fuel=stack.fuel,
        steps=steps_left(content, stack),
        has_moved=state.turn.has_moved(stack),
        has_landed=state.turn.has_landed(stack),
        engines=[
            EngineView(engine.card, engine.afterburn, flying.acceleration(content, stack, engine))
            for engine in capabilities.engines
        ],
        hindrances=blocked_actions(content, state, seat, number, stack),
    )


def redraw(content: Content, state: State, seat: int | None, rng: Random) -> None:
    """Rivals' tokens go back into the bag and are drawn again. Their standing bids are guessed."""
    unseen = [player.tokens for owner, player in enumerate(state.players) if owner != seat and player.tokens]
    if state.turn.award and state.turn.seat != seat:
        unseen.append(state.turn.award.drawn)
    if unseen:
        bag = sorted(state.bag.undrawn + [str(token) for held in unseen for token in held])
        for held in unseen:
            held[:] = [int(bag.pop(int(rng.random() * len(bag)))) for _ in held]
        state.bag.undrawn = bag
    if sale := state.auction:
        for owner in sorted(sale.limits.keys() - {seat}):
            sale.limits[owner] = rng.randint(sale.bids[owner], auction.highest_bid(content, state, owner))
