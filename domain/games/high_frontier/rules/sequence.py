"""The order of play: what the table waits for, and which module's rules answer it."""

from collections.abc import Iterator
from typing import Literal

from domain.contract.action import Action
from domain.contract.chance import Dice, Draw
from domain.contract.game import ROUND_LIMIT
from domain.games.high_frontier.actions import DiscardTopCard, EndTurn, Enter, KeepToken
from domain.games.high_frontier.components import DECKS, Content
from domain.games.high_frontier.events.base import Events
from domain.games.high_frontier.events.earth import (
    BagFilled,
    CrewAssigned,
    DeckStocked,
    LastRoundEnded,
    TopCardTurned,
    TurnBegan,
)
from domain.games.high_frontier.events.sites import TopCardDiscarded
from domain.games.high_frontier.rules import (
    auction,
    dangers,
    earth,
    flight,
    free,
    gifts,
    loads,
    sites,
    tokens,
)
from domain.games.high_frontier.state import State, due
from domain.pieces.turn_order import next_turn

STARTING_WATER = 4
CREWS, TOP_CARD, TOKENS = "the crews", "a deck's top card", "VP tokens"

Question = Literal["turn", "move", "hazard", "auction", "offer", "token", "discard"]

OUT_OF_PLACE: dict[Question, str] = {
    "turn": "That answers a question that is not being asked.",
    "move": "During a move you can only go on, stop, or take free actions.",
    "hazard": "Face the hazard first: hire a tiger team, or roll.",
    "auction": "During an auction you can only bid or pass.",
    "offer": "Accept the offer or refuse it.",
    "token": "Keep one of the VP tokens that you drew.",
    "discard": "Your claim discards the top card of a deck that has one.",
}


def set_up(content: Content) -> Events:
    for deck in DECKS:
        yield DeckStocked(deck, tuple(card.id for card in content.cards if card.deck == deck))
    yield BagFilled(content.tokens)


def chance_due(content: Content, state: State) -> Dice | Draw | None:
    turn = state.turn
    if not state.round:
        return Draw(CREWS, tuple(crew.id for crew in content.crews), count=len(state.players))
    for deck in state.decks.values():
        if deck.top is None and deck.pile:
            return deck.pile.draw(TOP_CARD)
    if turn.peril and turn.peril.step != "tiger team":
        return Dice("a hazard" if turn.peril.step == "hazard roll" else "radiation", turn.seat)
    if turn.survey:
        return Dice("a claim", turn.seat)
    if turn.award and not turn.award.drawn:
        return state.bag.draw(TOKENS, turn.seat, turn.award.choice)
    return None


def question(state: State) -> tuple[int, Question]:
    """Who is asked what, once no chance is due."""
    turn = state.turn
    if state.auction:
        return due(auction.bidder(state)), "auction"
    if turn.offer:
        return turn.offer.to, "offer"
    if turn.peril:
        return turn.seat, "hazard"
    if turn.award:
        return turn.seat, "token"
    if turn.discard_due:
        return turn.seat, "discard"
    return turn.seat, "move" if turn.move else "turn"


def drawn(content: Content, state: State, draw: Draw, items: tuple[str, ...]) -> Events:
    if draw.purpose == CREWS:
        for seat, crew in enumerate(items):
            yield CrewAssigned(seat, crew, STARTING_WATER)
        yield TurnBegan(0, 1)
    elif draw.purpose == TOP_CARD:
        yield TopCardTurned(content.card[items[0]].deck, items[0])
    else:
        yield from tokens.drawn(state, tuple(map(int, items)))


def rolled(content: Content, state: State, die: int) -> Events:
    peril = state.turn.peril
    if peril is None:
        return sites.claim_rolled(content, state, die)
    if peril.step == "hazard roll":
        return dangers.hazard_rolled(state, die)
    return dangers.radiation_rolled(content, state, die)


def actions(content: Content, state: State) -> list[Action]:
    seat, asked = question(state)
    match asked:
        case "turn":
            return [
                *earth.actions(content, state),
                *flight.departures(content, state),
                *sites.actions(content, state),
                *_free_actions(content, state),
                EndTurn(),
            ]
        case "move":
            return [*flight.steps_of_move(content, state), *_free_actions(content, state)]
        case "hazard":
            return dangers.actions(state)
        case "auction":
            return auction.actions(content, state, seat)
        case "offer":
            return gifts.answers(content, state)
        case "token":
            return [KeepToken(value) for value in sorted(set(due(state.turn.award).drawn), reverse=True)]
        case "discard":
            return [DiscardTopCard(name) for name in DECKS if state.decks[name].top]


def _free_actions(content: Content, state: State) -> Iterator[Action]:
    if state.turn.free_actions < free.FREE_ACTIONS_A_TURN:
        yield from free.actions(content, state)
        yield from gifts.offers(content, state)


def objection(content: Content, state: State, action: Action) -> str | None:
    """The rule that forbids an action, or None if it is legal."""
    seat, asked = question(state)
    if asked in ("turn", "move") and isinstance(action, free.FreeChoice | gifts.OfferChoice):
        return _against_free_action(content, state, action)
    if asked == "turn":
        return _against_turn_action(content, state, action)
    if asked == "move" and isinstance(action, Enter):
        return flight.against_entering(content, state, action.space)
    if asked == "auction" and isinstance(action, auction.AuctionChoice):
        return auction.objection(content, state, seat, action)
    if asked == "hazard" and isinstance(action, dangers.HazardChoice):
        return dangers.objection(state, action)
    if asked == "offer" and isinstance(action, gifts.AnswerChoice):
        return gifts.against_answer(content, state, action)
    return None if action in actions(content, state) else OUT_OF_PLACE[asked]


def _against_free_action(
    content: Content, state: State, action: free.FreeChoice | gifts.OfferChoice
) -> str | None:
    if state.turn.free_actions >= free.FREE_ACTIONS_A_TURN:
        return f"You have taken your {free.FREE_ACTIONS_A_TURN} free actions this turn."
    if isinstance(action, gifts.OfferChoice):
        return gifts.against_offer(content, state, action)
    return free.objection(content, state, action)


def _against_turn_action(content: Content, state: State, action: Action) -> str | None:
    if isinstance(action, earth.EarthChoice):
        return earth.objection(content, state, action)
    if isinstance(action, sites.SiteChoice):
        return sites.objection(content, state, state.turn.seat, action)
    if isinstance(action, flight.Departure):
        stack = state.active.stacks.get(action.stack)
        return flight.against_departure(content, state.turn, stack, action) if stack else loads.NO_SUCH_STACK
    if isinstance(action, flight.MoveChoice):
        return "No move is under way. Choose a stack and a thruster first."
    return None if isinstance(action, EndTurn) else OUT_OF_PLACE["turn"]


def play(content: Content, state: State, seat: int, action: Action, round_limit: int) -> Events:
    if isinstance(action, EndTurn):
        return _end_turn(state, round_limit)
    if isinstance(action, earth.EarthChoice):
        return earth.play(content, state, action)
    if isinstance(action, flight.Departure):
        return flight.depart(content, state, action)
    if isinstance(action, flight.MoveChoice):
        return flight.continue_move(content, state, action)
    if isinstance(action, sites.SiteChoice):
        return sites.play(content, state, action)
    if isinstance(action, free.FreeChoice):
        return free.play(content, state, action)
    if isinstance(action, gifts.OfferChoice):
        return gifts.make_offer(state, action)
    return _answer(content, state, seat, action)


def _answer(content: Content, state: State, seat: int, action: Action) -> Events:
    if isinstance(action, auction.AuctionChoice):
        yield from auction.play(content, state, seat, action)
    elif isinstance(action, dangers.HazardChoice):
        yield from dangers.play(state, action)
    elif isinstance(action, gifts.AnswerChoice):
        yield from gifts.answer_offer(state, action)
    elif isinstance(action, KeepToken):
        yield from tokens.keep(state, action.value)
    elif isinstance(action, DiscardTopCard):
        yield TopCardDiscarded(seat, action.deck, due(state.decks[action.deck].top))


def _end_turn(state: State, round_limit: int) -> Events:
    """HF39: the round is always played out."""
    players = len(state.players)
    seat, next_round = next_turn(state.turn.seat, state.round, range(players))
    if next_round == state.round:
        yield TurnBegan(seat, next_round)
    elif state.factories >= tokens.FACTORIES_TO_END[players]:
        yield LastRoundEnded("factories", state.factories)
    elif state.round >= round_limit:
        yield LastRoundEnded(ROUND_LIMIT, state.factories)
    else:
        yield TurnBegan(seat, next_round)
