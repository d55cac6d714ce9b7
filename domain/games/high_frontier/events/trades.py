"""An offer of a trade, from its first term to its answer."""

from msgspec.structs import replace

from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.events.base import Public, pour
from domain.games.high_frontier.state import State, Term, Trade, required
from domain.games.high_frontier.wording.phrases import goods
from domain.pieces.words import who


class TradeBegun(Public, frozen=True):
    seat: int
    to_seat: int

    def apply(self, state: State) -> None:
        state.turn.trade = Trade(self.to_seat)
        state.turn.trades_begun.append(self.to_seat)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} begins an offer to {who(self.to_seat)}."


class TermAdded(Public, frozen=True):
    seat: int
    term: Term

    def apply(self, state: State) -> None:
        trade = required(state.turn.trade)
        state.turn.trade = replace(trade, terms=(*trade.terms, self.term))

    def sentence(self, content: Content) -> str:
        verb = "would give" if self.term.giver == self.seat else "would ask for"
        return f"{who(self.seat)} {verb} {goods(content, [self.term], self.term.giver)}."


class TradeOffered(Public, frozen=True):
    seat: int
    to_seat: int
    terms: tuple[Term, ...]

    def apply(self, state: State) -> None:
        state.turn.trade = Trade(self.to_seat, self.terms, is_sent=True)

    def sentence(self, content: Content) -> str:
        given, asked = (goods(content, self.terms, giver) for giver in (self.seat, self.to_seat))
        return f"{who(self.seat)} makes {who(self.to_seat)} an offer: {given} for {asked}."


class TradeCancelled(Public, frozen=True):
    seat: int

    def apply(self, state: State) -> None:
        state.turn.trade = None

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} drops the offer."


class TradeDeclined(Public, frozen=True):
    seat: int
    from_seat: int

    def apply(self, state: State) -> None:
        state.turn.trade = None

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} declines {who(self.from_seat)}'s offer."


class TradeMade(Public, frozen=True):
    seat: int
    from_seat: int
    terms: tuple[Term, ...]
    fee: int
    """For each card, from whoever gets it."""

    def apply(self, state: State) -> None:
        for term in self.terms:
            _hand_over(state, term, self.fee)
        state.turn.trade = None

    def sentence(self, content: Content) -> str:
        got, given = (goods(content, self.terms, giver) for giver in (self.from_seat, self.seat))
        fee = f" The bank takes {self.fee} WT a card." if any(term.part for term in self.terms) else ""
        return f"{who(self.seat)} accepts {got} from {who(self.from_seat)}, and gives {given}.{fee}"


def _hand_over(state: State, term: Term, fee: int) -> None:
    giver, taker = state.players[term.giver], state.players[term.taker]
    giver.water -= term.water
    taker.water += term.water - (fee if term.part else 0)
    if term.stack and term.to_stack:
        source, target = giver.stacks[term.stack], taker.stacks[term.to_stack]
        if term.part:
            source.remove(term.part.card)
            target.add(term.part)
        else:
            pour(source, target, term.tanks, term.moved, term.landed)
    elif term.part:
        giver.hand.remove(term.part.card)
        taker.hand.append(term.part.card)
