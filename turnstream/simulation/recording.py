"""A match played in process with its whole log, through the same commands as on a server."""

import hashlib
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from domain.bots import BotName, choose
from domain.codec import to_data
from domain.contract.action import Action
from domain.contract.game import AnyGame
from domain.contract.options import options_of
from domain.contract.refusal import RulesError
from domain.match import hosting, play, seating
from domain.match.commit import Commit, Decision
from domain.match.local import LocalMatch
from domain.match.match import Match
from domain.match.record import MAX_EVENTS, MatchRecord, Seat, UndoSetting, Visibility
from domain.match.terms import new_terms
from domain.packs.content import pack_hash, standard_content, standard_pack
from domain.packs.source import Pack
from domain.pieces.words import who
from events.exports.format import header_of, whole_lines
from events.log.chain import GENESIS
from events.log.envelope import encode_commits
from events.store import clock
from projections.render.wording import seat_names
from turnstream.simulation.play import DEFAULT_ITERATIONS


class Recording(LocalMatch):
    """Seats with no bot are people. The same arguments give the same dice."""

    def __init__(
        self,
        game: type[AnyGame],
        bots: Sequence[BotName | None],
        seed: object = 0,
        options: Mapping[str, object] | None = None,
        undo: UndoSetting = "consent",
        visibility: Visibility = "unlisted",
        people: Mapping[int, str] | None = None,
    ) -> None:
        self.pack: Pack = standard_pack(game)
        self.rng = Random(f"bots/{seed}")
        terms = new_terms(
            game,
            len(bots),
            options or {},
            content=pack_hash(self.pack),
            host="",
            undo=undo,
            visibility=visibility,
        )
        secret = hashlib.sha256(f"{seed}/{game.id}/{bots}/{terms.options}".encode()).digest()
        match_id = hashlib.sha256(b"id" + secret).hexdigest()[:14]
        rules = game(len(bots), standard_content(game), options_of(game, terms.options))
        super().__init__(Match.blank(MatchRecord.blank(match_id, terms, clock.now()), rules, secret))
        self.commit(seating.create(self.match))
        for number, bot in enumerate(bots):
            seat = Seat(None if bot else (people or {}).get(number, f"player{number}"), bot)
            self.commit(seating.take_seat(self.match, number, seat.player, seat.bot, ""))

    @property
    def record(self) -> MatchRecord:
        return self.match.record

    def commit(self, decision: Decision | None) -> Commit:
        if decision is None:
            raise ValueError("The command had nothing to do")
        return self.append(decision, clock.now())

    def decide(self, seat: int, action: Action | dict[str, Any]) -> Decision:
        prompt = self.record.prompt_id(seat) or ""
        return play.act(self.match, seat, prompt, to_data(action), str, self.record.seats[seat].bot)

    def act(self, seat: int, action: Action) -> Commit:
        return self.commit(self.decide(seat, action))

    def settle(self) -> None:
        while decision := play.resolve_chance(self.match):
            self.commit(decision)

    def pick(self, bot: BotName | None = None) -> tuple[int, Action]:
        """One of the seats that are asked, and what its bot, or else a random one, would do."""
        seat = self.rng.choice(list(self.record.waits.questions))
        with self.match.table(private=False) as table:
            player = bot or self.record.seats[seat].bot or "random"
            return seat, choose(player, table, seat, self.rng, lambda done: done < DEFAULT_ITERATIONS)

    def play_out(self, most_events: int = MAX_EVENTS) -> None:
        self.settle()
        while self.record.status != "finished":
            if self.record.version > most_events:
                raise RulesError(f"Its bots had not finished a match after {most_events:,} events.")
            self.act(*self.pick())
            self.settle()

    def export(self) -> bytes:
        """A match that is still running is abandoned first, since only a finished one can be whole."""
        if self.record.status != "finished":
            self.commit(hosting.abandon(self.match, self.record.terms.host))
        record, entries = self.record, encode_commits(self.commits, self.match.seed, GENESIS)
        people = {seat.player: "Player" for seat in record.seats if seat.player}
        words = {who(seat): name or "" for seat, name in enumerate(seat_names(record.seats, people))}
        return b"".join(whole_lines(header_of(self.match, entries[-1].head, words, self.pack), entries))
