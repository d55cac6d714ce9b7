"""The prompt for each question."""

from domain.games.high_frontier import actions as a
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.rules import (
    auction,
    dangers,
    earth_actions,
    flying,
    sequence,
    site_actions,
    trades,
)
from domain.games.high_frontier.state import STACK_NAMES, State, required
from domain.games.high_frontier.wording.labels import card_name
from domain.games.high_frontier.wording.phrases import card_names, goods, tanks_text
from domain.pieces.words import capitalised, counted, who


def prompt(content: Content, state: State) -> str:
    turn = state.turn
    seat, asked = sequence.question(state)
    match asked:
        case "turn":
            return _turn_prompt(content, state)
        case "move":
            move = required(turn.move)
            left = counted(move.acceleration - move.burns, "burn")
            can_go_on = any(isinstance(each, a.Enter) for each in flying.steps_of_move(content, state))
            return f"{STACK_NAMES[move.stack]} is under way, with {left} left. " + (
                "Go on, or stop." if can_go_on else "It can go no further."
            )
        case "hazard":
            place = content.map.name(state.active.stacks[required(turn.peril).stack].place)
            cost, has = dangers.TIGER_TEAM_COST, state.active.water
            lacking = f", but you have {has}" if has < cost else ""
            way_out = f"A tiger team avoids it for {cost} WT{lacking}."
            return f"A hazard at {place}: a roll of 1 wrecks the stack. {way_out}"
        case "auction":
            sale, fine = required(state.auction), auction.penalty_owed(content, state, seat)
            lead = "" if sale.leader is None else f" {who(sale.leader)} leads at {sale.price} WT."
            if auction.highest_bid(content, state, seat) < auction.lowest_bid(state, seat):
                penalty = f", with your penalty of {fine} WT" if fine else ""
                return f"You cannot afford to bid{penalty}.{lead}"
            return f"Bid for {card_names(content, sale.cards)}.{lead}" + (
                f" To bid, you first pay {fine} WT: 1 for each card that you have of those kinds."
                if fine
                else ""
            )
        case "offer":
            offer = required(turn.offer)
            gift = card_name(content, state, offer.card) if offer.card else tanks_text(offer.tanks)
            return f"{who(turn.seat)} offers you {gift}."
        case "terms":
            return f"Choose what you give {who(required(turn.trade).to)}, and what you ask for."
        case "trade":
            terms = required(turn.trade).terms
            given, asked_for = (goods(content, terms, giver) for giver in (turn.seat, seat))
            fee = f" You would also pay the bank {owed} WT." if (owed := trades.fees(terms, seat)) else ""
            return f"{who(turn.seat)} offers you {given} for {asked_for}.{fee}"
        case "token":
            again = ", and you draw again" if required(turn.award).draws > 1 else ""
            return f"Keep one VP token. The rest go back in the bag{again}."
        case "discard":
            return "Your claim moves science on: discard the top card of one deck."


def _turn_prompt(content: Content, state: State) -> str:
    """It names only what can be done."""
    on_earth = {type(each) for each in earth_actions.actions(content, state)}
    if a.SellCard in on_earth:
        price = earth_actions.SALE_PRICES[state.turn.cards_sold]
        return f"You may sell a card from your hand for {price} WT now, or go on with your turn."
    on_site = {type(each) for each in site_actions.actions(content, state)}
    in_space = {
        "fly": any(flying.departures(content, state)),
        "work at a site": bool(on_site - {a.RefuelAtFactory, a.Produce}),
        "produce a card": a.Produce in on_site,
    }
    if state.turn.earth_action is None:
        first = {"take income": True, "research": a.Research in on_earth, "boost": a.Boost in on_earth}
        also = f" You may also {_any_of(in_space)}." if any(in_space.values()) else ""
        return f"{capitalised(_any_of(first))}.{also}"
    rest = {"boost more": a.Boost in on_earth, **in_space, "trade": any(trades.openings(state))}
    return f"{capitalised(_any_of(rest | {'end your turn': True}))}."


def _any_of(possible: dict[str, bool]) -> str:
    *others, last = [words for words, is_possible in possible.items() if is_possible]
    return f"{', '.join(others)} or {last}" if others else last
