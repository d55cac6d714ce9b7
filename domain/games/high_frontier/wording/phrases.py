"""Names and amounts in words, for sentences, labels and the board."""

from collections.abc import Iterable
from fractions import Fraction

from domain.games.high_frontier.components.cards import Part
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.state import STACK_NAMES, Term
from domain.pieces.words import listed, who


def mixed(amount: Fraction | int) -> str:
    """As a mixed number, such as '3 1/2'."""
    units, rest = divmod(amount, 1)
    return f"{units} {rest}" if units and rest else str(amount)


def tanks_text(amount: Fraction | int) -> str:
    return f"{mixed(amount)} {'tank' if 0 < amount <= 1 else 'tanks'}"


def stack_of(seat: int, number: int) -> str:
    return f"{who(seat)}'s {STACK_NAMES[number]}"


def card_names(content: Content, cards: Iterable[str]) -> str:
    return listed(content.white[card].name for card in cards)


def part_names(content: Content, parts: Iterable[Part]) -> str:
    return listed(content.side(part).name for part in parts)


def goods(content: Content, terms: Iterable[Term], giver: int) -> str:
    """What one side of a trade hands over."""
    return listed(_term_text(content, term) for term in terms if term.giver == giver) or "nothing"


def _term_text(content: Content, term: Term) -> str:
    if term.part:
        return content.side(term.part).name
    return f"{term.water} WT" if term.water else f"{tanks_text(term.tanks)} of fuel"
