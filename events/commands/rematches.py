"""Asking for a rematch. The first to ask makes it, and the others join it."""

from dataclasses import dataclass
from itertools import count

from msgspec.structs import replace

from domain.contract.refusal import Forbidden
from domain.match import secrecy
from domain.match.commit import Decision
from domain.match.record import MatchRecord, Seat
from events.commands.matches import MatchCommands
from events.commands.new_matches import NewMatches
from events.log.chain import GENESIS
from events.log.draft import Draft, Receipt
from events.log.envelope import encode_commits
from events.log.loader import Loaded
from events.log.match_writer import MatchWriter
from events.log.rematches import Rematches, RematchLogs, current_rematch
from events.log.streams import MatchSecrets
from events.log.writer import Command
from events.people.groups import Placed
from events.people.players import Players


@dataclass(frozen=True)
class RematchCommands:
    logs: RematchLogs
    new_matches: NewMatches
    matches: MatchWriter
    commands: MatchCommands
    players: Players

    def join(self, player: str, match_id: str, entropy: str | None = None) -> Placed:
        """It has the same host. Everyone moves one seat on, and that seat is kept for them."""
        loader = self.matches.loader
        parent = loader.load(match_id).match
        secrecy.viewer_for(parent, player, None)
        record = parent.record
        if record.status != "finished" or record.imported or not record.seats_of(player):
            raise Forbidden("Only a player of a finished match can ask for a rematch.")
        seats = [*record.seats[1:], record.seats[0]]

        def make_if_none(so_far: Rematches) -> Draft:
            if current_rematch(loader, so_far):
                return Draft(self.logs.receipts_key(match_id), Receipt(so_far.version, so_far.hash))
            return self._new(so_far, record, seats, player, entropy)

        self.matches.writer.execute(self.logs, match_id, Command.of(player), make_if_none)
        rematch_id = self.logs.load(match_id).latest or ""
        own = [number for number, seat in enumerate(seats) if seat.player == player]

        def take_own(now: Loaded) -> list[Decision]:
            # A rematch of store format 1 kept no seats, so its link may have given them another.
            missing = [seat for seat in own if now.record.seats[seat].player != player]
            is_seated = len(now.record.seats_of(player)) >= len(own)
            return [] if is_seated else self.commands.take_seats(now, player, missing, entropy)

        self.matches.execute(rematch_id, Command.of(player), take_own)
        return Placed(rematch_id, next(iter(loader.load(rematch_id).record.seats_of(player)), own[0]))

    def _new(
        self, so_far: Rematches, parent: MatchRecord, seats: list[Seat], player: str, entropy: str | None
    ) -> Draft:
        """The match and the event that names it are one append, so it goes in its parent's partition."""
        store = self.logs.store
        ids = (store.match_id_for(f"rematch {parent.id} {so_far.version} {number}") for number in count())
        new_id = next(each for each in ids if store.partition_of(each) == store.partition_of(parent.id))
        known = self.players.names(parent.people())
        held, host = tuple(seat.player if seat.player in known else None for seat in seats), parent.terms.host
        # A host who played and handed their seat on must not come back with a teacher's powers.
        has_left = host not in held and parent.has_played(host)
        host = player if has_left or host not in known else host
        terms = replace(parent.terms, host=host, parent=None, scenario=None, rematch_of=parent.id, held=held)
        taken = [
            Seat(player) if seat.player == player else Seat(None, None if seat.player else seat.bot)
            for seat in seats
        ]
        made = self.new_matches.draft(new_id, terms, player, taken, entropy)
        entries, seed = encode_commits(made.commits, made.match.seed, GENESIS), made.match.seed
        table = self.matches.loader.load(parent.id).secrets.table
        named = self.logs.append_for(so_far, new_id, player)
        appends = [
            named,
            self.matches.append_for(
                made.match.record, GENESIS, entries, MatchSecrets(seed.hex(), table=table)
            ),
        ]
        return Draft(
            self.logs.receipts_key(parent.id),
            Receipt(so_far.version + 1, named.entries[-1].head),
            appends,
            "new",
        )
