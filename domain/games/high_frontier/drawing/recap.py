"""What "Since your last move" leaves out, what it takes as one move, and what it marks on the board."""

from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from domain.contract.action import Action
from domain.contract.event import Notice
from domain.games.high_frontier import actions as a
from domain.games.high_frontier.components.cards import Part
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.events import earth_actions, flying, free_actions, site_actions, trades
from domain.games.high_frontier.state import Term

ROUTINE = (
    earth_actions.DeckStocked,
    earth_actions.BagFilled,
    earth_actions.TopCardTurned,
    earth_actions.TurnBegan,
    earth_actions.StandingBidHidden,
    flying.SpaceEntered,
    flying.DangerMet,
    flying.HazardRisked,
    free_actions.StackCreated,
    free_actions.CardTransferred,
    free_actions.FuelTransferred,
    site_actions.ClaimAttempted,
    site_actions.TopCardDiscarded,
    site_actions.DiscardWaived,
    site_actions.TokensDrawnUnseen,
    site_actions.TokenKeptUnseen,
    trades.TradeBegun,
    trades.TermAdded,
)

# One press plays a turn of a route, with its fuelling, or a whole offer of a trade.
_SETTING_OUT = (a.Lighten, a.StartMove, a.Land, a.LiftOff, a.Hop, a.GroundMove)
_NEXT_IN_A_ROUTE: dict[type[Action], tuple[type[Action], ...]] = {
    a.LoadFuel: _SETTING_OUT,
    a.RefuelAtFactory: _SETTING_OUT,
    a.Lighten: _SETTING_OUT,
    a.LiftOff: (a.Lighten, a.StartMove),
    a.EndMove: (a.Lighten, a.Land),
    a.Land: (a.Lighten, a.GroundMove),
    a.Hop: (a.Lighten, a.GroundMove),
    a.GroundMove: (a.Lighten, a.LiftOff, a.Hop),
}
CONTINUING: tuple[type[Action] | tuple[type[Action], type[Action]], ...] = (
    *(a.Enter, a.EndMove, a.TradeCard, a.TradeWater, a.TradeFuel, a.SendTrade),
    *((first, then) for first, following in _NEXT_IN_A_ROUTE.items() for then in following),
)
_Flight = flying.MoveBegan | flying.SpaceEntered | flying.SurfaceFlight | flying.GroundCrossed


def rocket_key(seat: int, number: int) -> str:
    return f"rocket-{seat}-{number}"


def trail_key(seat: int, number: int) -> str:
    """The board's script joins up the places of the lines that have this key."""
    return f"trail-{seat}-{number}"


def _headline_keys(notice: Notice[Content]) -> Iterator[str]:
    """The board shows a headline for as long as its key is marked."""
    match notice:
        case earth_actions.AuctionWon():
            yield "news-sale"
        case site_actions.SiteClaimed() | site_actions.FactoryBuilt() | site_actions.ProjectBuilt():
            yield f"news-{notice.site}"


def keys_of(notice: Notice[Content], texts: Iterable[str]) -> Iterator[str]:
    """Its texts are the ids of cards and places. This adds its stack, and the cards of its parts."""
    if isinstance(notice, earth_actions.DeckStocked):
        return
    yield from texts
    yield from _headline_keys(notice)
    if isinstance(notice, _Flight):
        yield trail_key(notice.seat, notice.stack)
    fields = asdict(notice)
    if fields.get("stack"):
        yield rocket_key(fields["seat"], fields["stack"])
    for value in fields.values():
        for item in value if type(value) is tuple else [value]:
            part = item.part if isinstance(item, Term) else item
            if isinstance(part, Part):
                yield part.card
