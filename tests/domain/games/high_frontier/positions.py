"""Positions built in a line or two. A card's name with a star, such as "arcjet*", shows its black side."""

from fractions import Fraction

from domain.contract.game import Ask
from domain.games.high_frontier.actions import (
    BuildFactory,
    EndTurn,
    Enter,
    StartMove,
)
from domain.games.high_frontier.components.cards import Part
from domain.games.high_frontier.game import HighFrontier
from domain.games.high_frontier.rules.sequence import TOP_CARD
from domain.games.high_frontier.state import Claim, Stack
from domain.packs.content import standard_content
from domain.table import Table

CONTENT = standard_content(HighFrontier)
CREWS = ("lunar-pioneers", "heavy-lift-guild", "ares-expedition", "belt-prospectors", "deep-space-survey")
CREW = CREWS[0]
"""Seat 0's: mass 1, hardness 4, ISRU 4, a buggy, thrust 10 at 6 steps a burn, afterburner 2."""


def parts(*cards):
    return tuple(sorted(Part(card.rstrip("*"), card.endswith("*")) for card in cards))


class Position(Table):
    @classmethod
    def new(cls, players=2, **options):
        """Seat 0's first turn, with each deck showing its first card by id."""
        table = cls.start(HighFrontier, players, **options)
        table.draw(*CREWS[:players])
        table.turn_up()
        return table

    def turn_up(self):
        while getattr(self.waiting, "purpose", None) == TOP_CARD:
            self.draw(self.waiting.items[0])

    @property
    def me(self):
        return self.state.players[0]

    @property
    def asked(self):
        assert isinstance(self.waiting, Ask), self.waiting
        return next(iter(self.waiting.questions.items()))

    def _lift(self, card):
        for player in self.state.players:
            if card in player.hand:
                return player.hand.remove(card)
        deck = self.state.decks[CONTENT.card[card].deck]
        if deck.top == card:
            deck.top = None
        else:
            deck.pile.take([card])
        return self.turn_up()

    def show(self, *cards):
        """Put cards on top of their decks."""
        for card in cards:
            self._lift(card)
            deck = self.state.decks[CONTENT.card[card].deck]
            deck.pile.add([deck.top])
            deck.top = card

    def hand(self, *cards, seat=0):
        for card in cards:
            self._lift(card)
            self.state.players[seat].hand.append(card)

    def stack(self, place, *cards, fuel=0, seat=0):
        for part in parts(*cards):
            self._lift(part.card)
        player = self.state.players[seat]
        return player.stacks.setdefault(player.spare_number, Stack(place, parts(*cards), Fraction(fuel)))

    def claim(self, site, seat=0, factory=False, project=False):
        self.state.claims[site] = Claim(seat, factory, project)

    def do(self, *actions):
        """Play actions, each for the seat that is asked."""
        for action in actions:
            self.act(self.asked[0], action)

    def fly(self, thruster, *spaces, afterburn=False, stack=1):
        self.do(StartMove(stack, thruster, afterburn), *map(Enter, spaces))

    def next_round(self):
        self.do(*[EndTurn()] * self.game.players)

    def allows(self, action):
        return action in self.actions(self.asked[0])

    def refuses(self, action, because):
        assert because in self.refusal(self.asked[0], action)


HYDROGEN = "hydrolox-stage*"
"""Mass 1, thrust 12, 3 steps a burn."""


BIG = "hydrolox-stage"


DART, KILN = "kinetic-penetrator", "solar-sintering-kiln"


"""A robonaut of ISRU 3 and a refinery. Neither needs support."""


BUILD = BuildFactory(DART, KILN)


def builder_on_claim(table, *more, site="hygiea"):
    table.claim(site)
    return table.stack(site, DART, KILN, *more)


def take_tokens(table):
    """Returns how many tokens each draw held."""
    draws = []
    while table.state.turn.award:
        draws.append(table.waiting.count)
        table.draw(*table.waiting.items[: draws[-1]])
        if draws[-1] > 1:
            table.do(table.actions(0)[0])
    return draws
