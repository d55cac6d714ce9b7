"""The prompt for each question."""

from domain.games.high_frontier import actions as a
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.rules import auction, earth_actions, sequence
from domain.games.high_frontier.state import STACK_NAMES, State, required
from domain.games.high_frontier.wording.labels import card_name
from domain.games.high_frontier.wording.phrases import card_names, tanks_text
from domain.pieces.words import counted, who


def prompt(content: Content, state: State) -> str:
    turn = state.turn
    seat, asked = sequence.question(state)
    match asked:
        case "turn" if turn.earth_action is None:
            return (
                "Take income, research or boost. Fly and work your stacks in any order, then end your turn."
            )
        case "turn" if any(isinstance(each, a.SellCard) for each in earth_actions.actions(content, state)):
            price = earth_actions.SALE_PRICES[turn.cards_sold]
            return f"You may sell a card from your hand for {price} WT now. Then fly, or end your turn."
        case "turn":
            return "Fly and work your stacks, then end your turn."
        case "move":
            move = required(turn.move)
            left = counted(move.acceleration - move.burns, "burn")
            return f"{STACK_NAMES[move.stack]} is under way, with {left} left. Go on, or stop."
        case "hazard":
            place = content.map.name(state.active.stacks[required(turn.peril).stack].place)
            return f"A hazard at {place}: a roll of 1 wrecks the stack. A tiger team avoids the roll."
        case "auction":
            lot, fine = (
                card_names(content, required(state.auction).cards),
                auction.penalty_owed(content, state, seat),
            )
            return f"Bid for {lot}." + (f" Joining in costs you a penalty of {fine} WT." if fine else "")
        case "offer":
            offer = required(turn.offer)
            gift = card_name(content, state, offer.card) if offer.card else tanks_text(offer.tanks)
            return f"{who(turn.seat)} offers you {gift}."
        case "token":
            return "Keep one VP token. The other goes back in the bag."
        case "discard":
            return "Your claim moves science on: discard the top card of one deck."
