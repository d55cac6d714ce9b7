"""A player's commands on a stored match: who may give each, and which rule decides it."""

from contextlib import suppress
from functools import cache
from typing import Literal

from domain.contract.refusal import IllegalAction, NotHost, Refusal
from domain.match import hosting, play, seating, secrecy, undo
from domain.match.commit import Decision
from domain.match.invites import check_invite
from domain.match.record import MatchRecord
from domain.pieces.words import in_seat_numbers
from events.commands.new_matches import BOT_SEATS, fresh_entropy
from events.commands.players import PlayerCommands
from events.log.draft import Receipt
from events.log.loader import Loaded
from events.log.match_writer import Decide, Decided, MatchWriter, Reply, plain_reply
from events.log.writer import Command


class MatchCommands:
    def __init__(self, writer: MatchWriter, players: PlayerCommands) -> None:
        self._writer = writer
        self._players = players

    def join(
        self, command: Command, match_id: str, invite: str | None, entropy: str | None = None
    ) -> Receipt:
        """Take the lowest open seat. Someone who has a seat already is told which."""

        def decide(loaded: Loaded) -> Decision | None:
            offered = check_invite(loaded.match, command.player, invite)
            if loaded.record.seats_of(command.player):
                return None
            if offered is not None:
                return hosting.hand_over(loaded.match, offered, command.player, None)
            seat = seating.lowest_open_seat(loaded.match)
            return seating.take_seat(loaded.match, seat, command.player, None, fresh_entropy(entropy))

        def reply(record: MatchRecord, head: str) -> Receipt:
            return Receipt(record.version, head, seat=record.seats_of(command.player)[0])

        return self._writer.execute(match_id, command, decide, reply)

    def act(self, command: Command, match_id: str, seat: int, prompt: str, action: object) -> Receipt:
        keep_text = cache(lambda text: self._players.keep_text(command.player, text))

        def decide(now: Loaded) -> Decision:
            try:
                return play.act(now.match, seat, prompt, action, keep_text)
            except IllegalAction as refusal:
                raise IllegalAction(in_seat_numbers(str(refusal))) from refusal

        return self._as_seat(command, match_id, seat, decide)

    def resign(
        self, command: Command, match_id: str, seat: int, why: Literal["resigned", "deleted"] = "resigned"
    ) -> Receipt:
        return self._as_seat(command, match_id, seat, lambda now: play.resign(now.match, seat, why))

    def call_off(self, command: Command, match_id: str, seat: int) -> Receipt:
        return self._as_seat(command, match_id, seat, lambda now: play.call_off(now.match, seat))

    def leave(self, command: Command, match_id: str, seat: int) -> Receipt:
        return self._as_seat(command, match_id, seat, lambda now: seating.leave(now.match, seat))

    def pause(self, command: Command, match_id: str, paused: bool) -> Receipt:
        return self._as_host(command, match_id, lambda now: hosting.pause(now.match, paused))

    def switch_chat(self, command: Command, match_id: str, on: bool) -> Receipt:
        return self._as_host(command, match_id, lambda now: hosting.switch_chat(now.match, on))

    def hand_over(self, command: Command, match_id: str, seat: int, to: str) -> Receipt:
        """`to` is a bot's kind of seat, or "open" for whoever comes with the seat's own invite."""
        bot = BOT_SEATS.get(to)

        def decide(now: Loaded) -> Decision:
            return (
                hosting.hand_over(now.match, seat, None, bot) if bot else hosting.offer_seat(now.match, seat)
            )

        return self._as_host(command, match_id, decide)

    def abandon(self, command: Command, match_id: str) -> Receipt:
        return self._as_host(command, match_id, lambda now: play.abandon(now.match))

    def withdraw(self, player: str, match_id: str) -> None:
        """For a deleted account. A step that is refused was not needed, or not theirs to take."""
        record = self._writer.loader.load(match_id).record
        is_open = record.status == "open"
        with suppress(Refusal):
            if is_open:
                self.abandon(Command.of(player), match_id)
            elif player == record.terms.host:
                self.pause(Command.of(player), match_id, False)
        for seat in record.seats_of(player):
            with suppress(Refusal):
                if is_open:
                    self.leave(Command.of(player), match_id, seat)
                else:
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

    def _as_host(self, command: Command, match_id: str, decide: Decide) -> Receipt:
        def decide_if_host(loaded: Loaded) -> Decided:
            secrecy.viewer_for(loaded.match, command.player, None)
            if command.player != loaded.record.terms.host:
                raise NotHost("Only the match's host may do that.")
            return decide(loaded)

        return self._writer.execute(match_id, command, decide_if_host)

    def _as_seat(
        self,
        command: Command,
        match_id: str,
        seat: int,
        decide: Decide,
        reply: Reply = plain_reply,
    ) -> Receipt:
        def decide_if_seated(loaded: Loaded) -> Decided:
            secrecy.viewer_for(loaded.match, command.player, seat)
            return decide(loaded)

        return self._writer.execute(match_id, command, decide_if_seated, reply)
