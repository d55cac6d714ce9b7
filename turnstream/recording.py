"""A match played in process with its whole log, through the same commands as on a server."""

import hashlib
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from domain.action import Action
from domain.bots import BotName, choose
from domain.codec import to_data
from domain.content import Pack, check_players, options_of, pack_hash, standard_pack
from domain.game import AnyGame
from domain.match import play, seating
from domain.match.commit import Commit, Decision
from domain.match.ledger import Ledger, Seat, Terms, UndoSetting, Visibility
from domain.match.local import LocalMatch
from domain.match.match import Match
from domain.words import who
from events import clock
from events.chain import GENESIS
from events.envelope import seal
from events.export_format import VERSION, Header, whole_lines
from events.packs import rules_for
from projections.wording import seat_names
from turnstream.simulation import DEFAULT_ITERATIONS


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
    ) -> None:
        check_players(game, len(bots))
        self.pack: Pack = standard_pack(game)
        self.rng = Random(f"bots/{seed}")
        settled = to_data(options_of(game, options or {}))
        terms = Terms(
            game=game.id,
            content=pack_hash(self.pack),
            options=settled,
            players=len(bots),
            host="",
            undo=undo,
            visibility=visibility,
        )
        secret = hashlib.sha256(f"{seed}/{game.id}/{bots}/{settled}".encode()).digest()
        match_id = hashlib.sha256(b"id" + secret).hexdigest()[:14]
        super().__init__(Match.blank(match_id, terms, rules_for(game, terms, self.pack), secret, clock.now()))
        self.record(seating.create(self.match))
        for number, bot in enumerate(bots):
            seat = Seat(None if bot else f"player{number}", bot)
            self.record(seating.take_seat(self.match, number, seat.player, seat.bot, ""))

    @property
    def ledger(self) -> Ledger:
        return self.match.ledger

    def record(self, decision: Decision | None) -> Commit:
        if decision is None:
            raise ValueError("The command had nothing to do")
        return self.append(decision, clock.now())

    def decide(self, seat: int, action: Action | dict[str, Any]) -> Decision:
        prompt = self.ledger.prompt_id(seat) or ""
        return play.act(self.match, seat, prompt, to_data(action), str, self.ledger.seats[seat].bot)

    def act(self, seat: int, action: Action) -> Commit:
        return self.record(self.decide(seat, action))

    def settle(self) -> None:
        while decision := play.resolve_chance(self.match):
            self.record(decision)

    def pick(self, bot: BotName | None = None) -> tuple[int, Action]:
        """One of the seats that are asked, and what its bot, or else a random one, would do."""
        seat = self.rng.choice(list(self.ledger.waits.questions))
        with self.match.table(private=False) as table:
            player = bot or self.ledger.seats[seat].bot or "random"
            return seat, choose(player, table, seat, self.rng, lambda done: done < DEFAULT_ITERATIONS)

    def play_out(self) -> None:
        self.settle()
        while self.ledger.status != "finished":
            self.act(*self.pick())
            self.settle()

    def export(self) -> bytes:
        """A match that is still running is abandoned first, since only a finished one can be whole."""
        if self.ledger.status != "finished":
            self.record(play.abandon(self.match))
        ledger, entries = self.ledger, seal(self.commits, self.match.seed, GENESIS)
        people = {seat.player: "Player" for seat in ledger.seats if seat.player}
        header = Header(
            format="turnstream-export",
            format_version=VERSION,
            match=ledger.id,
            game=ledger.terms.game,
            events=ledger.version,
            head=entries[-1].head,
            complete=True,
            seed=self.match.seed.hex(),
            words={who(seat): name or "" for seat, name in enumerate(seat_names(ledger.seats, people))},
            content=self.pack,
        )
        return b"".join(whole_lines(header, entries))
