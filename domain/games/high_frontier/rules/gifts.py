"""Cards and fuel that change owner (HF16, HF38)."""

from collections.abc import Iterator

from domain.contract.action import Action
from domain.games.high_frontier.actions import AcceptOffer, OfferCard, OfferFuel, RefuseOffer
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.events.base import Events
from domain.games.high_frontier.events.free_actions import CardGiven, FuelGiven, GiftOffered, GiftRefused
from domain.games.high_frontier.rules import free_actions, stacks
from domain.games.high_frontier.state import NO_FUEL, State, required

CARD_FEE = 1

OfferChoice = OfferCard | OfferFuel
AnswerChoice = AcceptOffer | RefuseOffer


def rivals_at(state: State, place: str) -> list[int]:
    """The rivals that have a stack at the place."""
    return [
        seat
        for seat, player in enumerate(state.players)
        if seat != state.turn.seat and place in [stack.place for stack in player.stacks.values()]
    ]


def offers(content: Content, state: State) -> Iterator[Action]:
    refusals = state.turn.refusals
    for number, stack in state.active.stacks.items():
        for seat in rivals_at(state, stack.place):
            for part in stack.parts:
                if part.card in content.card and (seat, part.card) not in refusals:
                    yield OfferCard(part.card, seat)
            if (seat, None) not in refusals:
                yield from (OfferFuel(number, seat, tanks) for tanks in free_actions.portions(stack))


def make_offer(state: State, offer: OfferChoice) -> Events:
    seat, player = state.turn.seat, state.active
    match offer:
        case OfferCard(card, to_seat):
            number = required(player.holder(card))
            yield GiftOffered(seat, number, to_seat, player.stacks[number].part(card), NO_FUEL)
        case OfferFuel(number, to_seat, tanks):
            yield GiftOffered(seat, number, to_seat, None, free_actions.amount(player.stacks[number], tanks))


def answers(content: Content, state: State) -> list[Action]:
    accepts = map(AcceptOffer, state.players[required(state.turn.offer).to].stacks)
    return [*(each for each in accepts if against_answer(content, state, each) is None), RefuseOffer()]


def against_answer(content: Content, state: State, answer: AnswerChoice) -> str | None:
    if isinstance(answer, RefuseOffer):
        return None
    offer = required(state.turn.offer)
    source, receiver = state.active.stacks[offer.stack], state.players[offer.to]
    target = receiver.stacks.get(answer.stack)
    if target is None or target.place != source.place:
        return f"The gift must go to a stack of yours at {content.map.name(source.place)}."
    if offer.card and receiver.water < CARD_FEE:
        return f"A card that changes owner costs you {CARD_FEE} WT."
    mass = content.side(required(source.part(offer.card))).mass if offer.card else offer.tanks
    return None if stacks.has_room(content, target, mass) else stacks.TOO_HEAVY


def answer_offer(state: State, answer: AnswerChoice) -> Events:
    seat, offer = state.turn.seat, required(state.turn.offer)
    source = state.active.stacks[offer.stack]
    if isinstance(answer, RefuseOffer):
        yield GiftRefused(offer.to, offer.card)
    elif offer.card:
        yield CardGiven(
            seat, offer.stack, offer.to, answer.stack, required(source.part(offer.card)), CARD_FEE
        )
    else:
        spent = free_actions.spent_among(source, offer.tanks)
        yield FuelGiven(seat, offer.stack, offer.to, answer.stack, offer.tanks, *spent)
