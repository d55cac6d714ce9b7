"""Matches of Gem Bids with chosen dice, takers and times, so that every figure can be worked out by hand.

A round is five actions for two players: each seat in turn bids and seals, then the leader goes on.
Each action takes a seat its number of seconds, counted from 1.
"""

from types import SimpleNamespace

from domain.contract.chance import Dice
from domain.match import fair_dice, play
from events.log.writer import Command
from events.store import clock
from projections.analytics.game_figures import general_figures, own_figures
from projections.analytics.tables.database import database_for
from tests.support.store import roll_all
from tests.toys.gem_bids import GemBids


class Club:
    def __init__(self, parts, monkeypatch):
        self.parts, self.queries = parts, parts.queries
        self.projections = (self.queries.totals, self.queries.ratings, self.queries.results)
        self.now, self.prize, self.taker = 1_700_000_000_000, 1, 0
        self.ids = {name: self.parts.commands.players.create(name)[0].id for name in ("Ada", "Bo", "Cy")}
        monkeypatch.setattr(clock, "time", SimpleNamespace(time=lambda: self.now / 1000))
        monkeypatch.setattr(fair_dice, "outcome", self._outcome)

    def _outcome(self, seed, entropy, n, chance):
        if isinstance(chance, Dice):
            return (self.prize,)
        return tuple(sorted(chance.items, key=int, reverse=chance.seat == self.taker)[: chance.count])

    def start(self, names, rounds=2, **terms):
        """`names` is such as "Ada Bo", "Ada Ada" or "Ada bot:standard"."""
        host, *_ = names = names.split()
        seats = ["me" if name == host else "open" if name in self.ids else name for name in names]
        made = self.parts.commands.new_matches.create(
            self.by(host), "gem-bids", seats, {"rounds": rounds}, **terms
        )
        for name in (name for name, kind in zip(names, seats, strict=True) if kind == "open"):
            self.parts.commands.matches.join(self.by(name), made.id, made.invite)
        return made.id

    def match(self, names, *rounds, **terms):
        """A whole match. Each round is its prize and the seat that takes it."""
        match = self.start(names, len(rounds), **terms)
        for prize, taker in rounds:
            self.round(match, prize, taker)
        return match

    def round(self, match, prize, taker):
        self.roll(match, prize, taker).bids(match).go_on(match)

    def roll(self, match, prize, taker=0):
        self.prize, self.taker = prize, taker
        roll_all(self.parts, match)
        return self

    def bids(self, match):
        for seat in list(self.record(match).waits.questions):
            self.bid(match, seat)
            self.act(match, seat, {"type": "seal"})
        return self

    def bid(self, match, seat):
        hand = self.parts.loader.load(match).match.state.players[seat].hand
        return self.act(
            match, seat, {"type": "bid", "card": (max if seat == self.taker else min)(hand, key=int)}
        )

    def go_on(self, match):
        self.act(match, *self.record(match).waits.questions, {"type": "go_on"})

    def act(self, match, seat, action):
        self.now += 1000 * (seat + 1)

        def decide(now):
            return play.act(now.match, seat, now.record.prompt_id(seat), action, str, now.record.bot_at(seat))

        record = self.record(match)
        player = None if record.bot_at(seat) else record.seats[seat].player
        return self.parts.writer.execute(match, Command.of(player or ""), decide).version

    def by(self, name):
        return Command.of(self.ids[name])

    def record(self, match):
        return self.parts.loader.load(match).record

    def with_undo(self):
        """Bo 0, Ada 4. Bo rewinds his going on and a roll of 5, and Ada retracts a bid."""
        match, commands = self.start("Bo Ada"), self.parts.commands.matches
        self.roll(match, 1, 1).bids(match)
        before = self.record(match).version
        self.go_on(match)
        self.roll(match, 5, 1)
        proposal = commands.rewind(self.by("Bo"), match, 0, before).proposal
        self.now += 60_000
        commands.vote(self.by("Ada"), match, proposal, 1, True)
        self.go_on(match)
        self.roll(match, 3, 1)
        commands.retract(self.by("Ada"), match, 1, self.bid(match, 1))
        self.bids(match).go_on(match)
        return match

    def fork(self, parent):
        """From the first bids, and played to the end by Ada alone."""
        at = next(
            entry.version for entry in self.parts.log.forwards(parent) if b"PrizeSet" in entry.bodies[-1]
        )
        fork = self.parts.commands.new_matches.fork(self.by("Ada"), parent, at, ["me", "me"]).id
        self.taker = 0
        self.bids(fork).go_on(fork)
        self.round(fork, 6, 0)
        return fork

    def small_history(self):
        """Only the first five count in the game's figures."""
        matches = {
            "plain": self.match("Ada Bo", (6, 0), (2, 1), visibility="public"),
            "undo": self.with_undo(),
            "shared": self.match("Ada Bo Cy", (4, 2), (4, 1)),
            "bot": self.match("Ada bot:standard", (2, 0), (5, 1)),
            "abandoned": self.start("Cy Bo"),
            "private": self.match("Cy Ada", (6, 0), (6, 0), visibility="private"),
            "running": self.start("Bo Cy"),
        }
        self.roll(matches["abandoned"], 3).parts.commands.matches.abandon(self.by("Cy"), matches["abandoned"])
        self.roll(matches["running"], 6).bid(matches["running"], 0)
        return matches | {"fork": self.fork(matches["plain"])}

    def project(self):
        for projection in self.projections:
            while self.parts.projector(projection).catch_up():
                pass
        return self

    def figures(self, game=GemBids, **query):
        totals = self.queries.totals.read(game, **query)
        return by_id([*general_figures(totals), *own_figures(game, totals)])


def by_id(figures):
    return {figure.id: figure for figure in figures}


def rows(figure, keys):
    """The figure's rows as tuples of these columns."""
    return [tuple(row[key] for key in keys.split()) for row in figure.rows]


def ask(folder, query):
    with database_for(folder, query) as database:
        return database.execute(query).fetchall()
