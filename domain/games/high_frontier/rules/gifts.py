"""Cards and fuel that change owner (HF16, HF38)."""

from collections.abc import Iterator

from domain.contract.action import Action
from domain.games.high_frontier.actions import AcceptOffer, OfferCard, OfferFuel, RefuseOffer
from domain.games.high_frontier.components import Content
from domain.games.high_frontier.events.base import Events
from domain.games.high_frontier.events.stacks import CardGiven, FuelGiven, GiftOffered, GiftRefused
from domain.games.high_frontier.rules import free, loads
from domain.games.high_frontier.state import NO_FUEL, State, due

CARD_FEE = 1

OfferChoice = OfferCard | OfferFuel
AnswerChoice = AcceptOffer | RefuseOffer


def _neighbours(state: State, place: str) -> list[int]:
    """The rivals that have a stack at the place."""
    return [
        seat
        for seat, player in enumerate(state.players)
        if seat != state.turn.seat and place in [stack.place for stack in player.stacks.values()]
    ]


def offers(content: Content, state: State) -> Iterator[Action]:
    refusals = state.turn.refusals
    for number, stack in state.active.stacks.items():
        for seat in _neighbours(state, stack.place):
            for part in stack.parts:
                if part.card in content.card and (seat, part.card) not in refusals:
                    yield OfferCard(part.card, seat)
            if (seat, None) not in refusals:
                yield from (OfferFuel(number, seat, tanks) for tanks in free.portions(stack))


def against_offer(content: Content, state: State, offer: OfferChoice) -> str | None:
    card = offer.card if isinstance(offer, OfferCard) else None
    number = state.active.holder(offer.card) if isinstance(offer, OfferCard) else offer.stack
    if number is None or number not in state.active.stacks:
        return loads.NO_SUCH_STACK if card is None else loads.NOT_IN_A_STACK
    stack = state.active.stacks[number]
    if offer.to_seat not in _neighbours(state, stack.place):
        return "A gift goes to another player who has a stack in the same place."
    if (offer.to_seat, card) in state.turn.refusals:
        return "A refused offer is not repeated in the same turn."
    if isinstance(offer, OfferFuel):
        return free.against_portion(stack, offer.tanks)
    return "A crew does not change owner." if content.is_crew(offer.card) else None


def make_offer(state: State, offer: OfferChoice) -> Events:
    seat, player = state.turn.seat, state.active
    match offer:
        case OfferCard(card, to_seat):
            number = due(player.holder(card))
            yield GiftOffered(seat, number, to_seat, player.stacks[number].part(card), NO_FUEL)
        case OfferFuel(number, to_seat, tanks):
            yield GiftOffered(seat, number, to_seat, None, free.amount(player.stacks[number], tanks))


def answers(content: Content, state: State) -> list[Action]:
    accepts = map(AcceptOffer, state.players[due(state.turn.offer).to].stacks)
    return [*(each for each in accepts if against_answer(content, state, each) is None), RefuseOffer()]


def against_answer(content: Content, state: State, answer: AnswerChoice) -> str | None:
    if isinstance(answer, RefuseOffer):
        return None
    offer = due(state.turn.offer)
    source, receiver = state.active.stacks[offer.stack], state.players[offer.to]
    target = receiver.stacks.get(answer.stack)
    if target is None or target.place != source.place:
        return f"The gift must go to a stack of yours at {content.map.name(source.place)}."
    if offer.card and receiver.water < CARD_FEE:
        return f"A card that changes owner costs you {CARD_FEE} WT."
    mass = content.side(due(source.part(offer.card))).mass if offer.card else offer.tanks
    return None if loads.has_room(content, target, mass) else loads.TOO_HEAVY


def answer_offer(state: State, answer: AnswerChoice) -> Events:
    seat, offer = state.turn.seat, due(state.turn.offer)
    source = state.active.stacks[offer.stack]
    if isinstance(answer, RefuseOffer):
        yield GiftRefused(offer.to, offer.card)
    elif offer.card:
        yield CardGiven(seat, offer.stack, offer.to, answer.stack, due(source.part(offer.card)), CARD_FEE)
    else:
        spent = free.spent_among(source, offer.tanks)
        yield FuelGiven(seat, offer.stack, offer.to, answer.stack, offer.tanks, *spent)
