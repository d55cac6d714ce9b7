"""A player's commands on a stored match: who may give each, and which rule decides it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal

from domain.contract.refusal import Conflict, Forbidden, IllegalAction, MatchFull, Refusal
from domain.match import capacity, hosting, play, seating, secrecy, undo
from domain.match.commit import Commit, Decision
from domain.match.invites import check_invite, invite_for
from domain.match.match import Match
from domain.match.record import MatchRecord
from domain.match.silence import Silence, claim
from domain.pieces.words import in_seat_numbers
from events.commands.new_matches import BOT_SEATS, fresh_entropy
from events.commands.players import PlayerCommands
from events.log.draft import Receipt
from events.log.loader import Loaded
from events.log.match_writer import Decide, Decided, MatchWriter, Reply, plain_reply
from events.log.writer import Command
from events.people.players import Players
from events.store.uptime import Uptime


class MatchCommands:
    def __init__(self, writer: MatchWriter, players: PlayerCommands, known: Players, uptime: Uptime) -> None:
        self._writer = writer
        self._players = players
        self._known = known
        self._uptime = uptime

    def join(
        self, command: Command, match_id: str, invite: str | None, entropy: str | None = None
    ) -> Receipt:
        """Take the seats that are kept for you, or the lowest open one. Whoever has a seat is told which."""
        player = command.player

        def decide(now: Loaded) -> Decided:
            if held := now.record.seats_held_for(player):
                return self.take_seats(now, player, held, entropy)
            offered = check_invite(now.match, player, invite)
            if now.record.seats_of(player):
                return None
            if offered is not None:
                return hosting.take_over(now.match, offered, player, self._known.is_program(player))
            seat = seating.lowest_open_seat(now.match, lambda other: bool(self._known.named(other)))
            return self.take_seats(now, player, [seat], entropy)

        def reply(record: MatchRecord, head: str) -> Receipt:
            return Receipt(record.version, head, seat=record.seats_of(command.player)[0])

        return self._writer.execute(match_id, command, decide, reply)

    def take_seats(self, now: Loaded, player: str, seats: list[int], entropy: str | None) -> list[Decision]:
        program = self._known.is_program(player)
        taking = partial(seating.take_seat, player=player, bot=None, program=program)
        return _in_turn(
            now, player, [partial(taking, seat=seat, entropy=fresh_entropy(entropy)) for seat in seats]
        )

    def fill_with_bots(self, command: Command, match_id: str, kind: str) -> Receipt:
        """For a class's host. It starts the match."""

        def decide(now: Loaded) -> list[Decision]:
            taking = partial(seating.take_seat, player=None, bot=BOT_SEATS[kind], entropy="")
            seats = [number for number, seat in enumerate(now.record.seats) if seat.is_open]
            return _in_turn(now, command.player, [partial(taking, seat=seat) for seat in seats])

        return self._writer.execute(match_id, command, decide)

    def give_bots_seat(self, command: Command, match_id: str, seat: int, player: str) -> None:
        """For a class's host."""

        def offer(now: Loaded) -> Decision | None:
            if now.record.seats_of(player):
                return None
            if not now.record.seats[seat].bot:
                raise MatchFull("Someone else has just taken that seat.")
            return hosting.hand_over(now.match, command.player, seat, None, self._silence(now).check_long)

        self._writer.execute(match_id, command, offer)
        match = self._writer.loader.load(match_id).match
        if offered := match.record.offered.get(seat):
            self.join(Command.of(player), match_id, invite_for(match.seed, offered.version))

    def give_up(self, player: str, match_id: str) -> None:
        for seat in self._writer.loader.load(match_id).record.seats_of(player):
            with suppress(Conflict, Forbidden):
                self.resign(Command.of(player), match_id, seat)

    def act(self, command: Command, match_id: str, seat: int, prompt: str, action: object) -> Receipt:
        def decide(now: Loaded) -> Decision:
            try:
                decision = play.act(now.match, seat, prompt, action, typed.mark)
            except IllegalAction as refusal:
                raise IllegalAction(in_seat_numbers(str(refusal))) from refusal
            self._players.keep(typed)
            return decision

        with self._players.typing(command.player) as typed:
            return self._as_seat(command, match_id, seat, decide)

    def resign(
        self, command: Command, match_id: str, seat: int, why: Literal["resigned", "deleted"] = "resigned"
    ) -> Receipt:
        return self._as_seat(command, match_id, seat, lambda now: play.resign(now.match, seat, why))

    def call_off(self, command: Command, match_id: str, seat: int) -> Receipt:
        return self._as_seat(
            command, match_id, seat, lambda now: capacity.call_off(now.match, now.history, seat)
        )

    def leave(self, command: Command, match_id: str, seat: int) -> Receipt:
        return self._as_seat(command, match_id, seat, lambda now: seating.leave(now.match, seat))

    def claim(self, command: Command, match_id: str, seat: int) -> Receipt:
        return self._as_seat(command, match_id, seat, lambda now: claim(now.match, self._silence(now), seat))

    def pause(self, command: Command, match_id: str, paused: bool) -> Receipt:
        rule = hosting.pause if paused else hosting.resume
        return self._as_seat(command, match_id, None, lambda now: rule(now.match, command.player))

    def switch_chat(self, command: Command, match_id: str, on: bool) -> Receipt:
        return self._as_seat(
            command, match_id, None, lambda now: hosting.switch_chat(now.match, command.player, on)
        )

    def hand_over(self, command: Command, match_id: str, seat: int, to: str) -> Receipt:
        """`to` is a bot's kind of seat, "open" to offer the seat, or "nobody" to withdraw that offer."""

        def decide(now: Loaded) -> Decision | None:
            if to == "nobody":
                return hosting.withdraw_offer(now.match, command.player, seat)
            bot, check_silent = BOT_SEATS.get(to), self._silence(now).check_long
            return hosting.hand_over(now.match, command.player, seat, bot, check_silent)

        return self._as_seat(command, match_id, None, decide)

    def abandon(self, command: Command, match_id: str) -> Receipt:
        return self._as_seat(command, match_id, None, lambda now: hosting.abandon(now.match, command.player))

    def withdraw(self, player: str, match_id: str) -> None:
        """For a deleted account. A step that is refused was not needed, or not theirs to take."""
        record = self._writer.loader.load(match_id).record
        with suppress(Refusal):
            # Bots alone would go on filling Redis, at nobody's cost.
            if record.status == "open" or not any(seat.player for seat in record.seats):
                self.abandon(Command.of(player), match_id)
            elif player == record.terms.host:
                self.pause(Command.of(player), match_id, False)
        for seat in record.seats_of(player):
            # Both are tried, since the match may start meanwhile.
            with suppress(Refusal):
                self.leave(Command.of(player), match_id, seat)
            with suppress(Refusal):
                self.resign(Command.of(player), match_id, seat, "deleted")

    def retract(self, command: Command, match_id: str, seat: int, of: int) -> Receipt:
        return self._as_seat(
            command, match_id, seat, lambda now: undo.retract(now.match, now.history, seat, of)
        )

    def rewind(
        self, command: Command, match_id: str, seat: int, to: int, version: int | None = None
    ) -> Receipt:
        def reply(record: MatchRecord, head: str) -> Receipt:
            proposal = record.proposal
            is_this = proposal and (proposal.by, proposal.to) == (seat, to)
            return Receipt(record.version, head, proposal=proposal.id if proposal and is_this else None)

        return self._as_seat(
            command, match_id, seat, lambda now: undo.rewind(now.match, now.history, seat, to, version), reply
        )

    def vote(self, command: Command, match_id: str, proposal: str, seat: int, approve: bool) -> Receipt:
        return self._as_seat(
            command, match_id, seat, lambda now: undo.vote(now.match, now.history, seat, proposal, approve)
        )

    def _silence(self, now: Loaded) -> Silence:
        return self._uptime.silence(now.record, now.history)

    def _as_seat(
        self,
        command: Command,
        match_id: str,
        seat: int | None,
        decide: Decide,
        reply: Reply = plain_reply,
    ) -> Receipt:
        """With no seat, the caller need only be able to see the match: the rule checks who they are."""

        def decide_if_seated(loaded: Loaded) -> Decided:
            secrecy.viewer_for(loaded.match, command.player, seat)
            return decide(loaded)

        return self._writer.execute(match_id, command, decide_if_seated, reply)


def _in_turn(now: Loaded, by: str, steps: Sequence[Callable[[Match], Decision]]) -> list[Decision]:
    """Each is decided on the match as those before it leave it."""
    match, decisions = now.match, list[Decision]()
    for step in steps:
        if decisions:
            commit = Commit.of(decisions[-1], match.record.version, match.record.updated, by)
            match = match.after([commit], now.history)
        decisions.append(step(match))
    return decisions
