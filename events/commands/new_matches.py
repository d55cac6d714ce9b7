"""New matches and forks. Each is drafted in memory, then stored in one append."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from domain.bots import BOT_NAMES, BotName
from domain.codec import to_data
from domain.contract.options import check_players, options_of
from domain.contract.refusal import Busy, Forbidden, InvalidRequest
from domain.match import seating, secrecy, undo
from domain.match.commit import Commit
from domain.match.invites import invite_for
from domain.match.line import live_line
from domain.match.local import LocalMatch
from domain.match.match import Match
from domain.match.record import Clock, Parent, Seat, Terms, UndoSetting, Visibility
from domain.plugins.registry import find_game
from events.log.chain import GENESIS
from events.log.envelope import encode_commits
from events.log.loader import Loaded, Loader
from events.log.match_ids import find_rematch, match_id_for
from events.log.streams import MatchSecrets
from events.log.writer import Command, Receipt, Writer
from events.packs.offered import OfferedPacks
from events.packs.stored import StoredPacks
from events.store.clock import now
from events.store.store import Store

BOT_SEATS: dict[str, BotName] = {f"bot:{name}": name for name in BOT_NAMES}
SEAT_KINDS = ("me", "open", *BOT_SEATS)
SAME_SEAT: Literal["same"] = "same"


class CreatedMatch(Struct, frozen=True):
    id: str
    version: int
    hash: str
    invite: str


def fresh_entropy(given: str | None) -> str:
    return secrets.token_hex(16) if given is None else given


@dataclass
class NewMatches:
    store: Store
    packs: StoredPacks
    offered: OfferedPacks
    loader: Loader
    writer: Writer
    new_seed: Callable[[], bytes] = secrets.token_bytes

    def create(
        self,
        command: Command,
        game: str,
        seats: Sequence[str],
        options: Mapping[str, object] | None = None,
        undo: UndoSetting = "consent",
        visibility: Visibility = "unlisted",
        entropy: str | None = None,
        clock: Clock | None = None,
        pack: str | None = None,
    ) -> CreatedMatch:
        if earlier := self._earlier(command):
            return earlier
        rules = find_game(game)
        check_players(rules, len(seats))
        settled = to_data(options_of(rules, options or {}))
        content, pack_name = self.packs.save_chosen(
            rules, None if pack is None else self.offered.find(rules, pack)
        )
        terms = Terms(
            game=game,
            options=settled,
            content=content,
            players=len(seats),
            host=command.player,
            undo=undo,
            visibility=visibility,
            clock=clock,
            pack=pack_name,
        )
        return self._store_new(command, terms, [_seat(kind, command.player) for kind in seats], entropy)

    def fork(
        self, command: Command, parent_id: str, at: int, seats: Sequence[str], entropy: str | None = None
    ) -> CreatedMatch:
        if earlier := self._earlier(command):
            return earlier
        parent = self.loader.load(parent_id)
        secrecy.viewer_for(parent.match, command.player, None)
        secrecy.check_forkable(parent.match)
        undo.check_decision(parent.match, parent.history, at)
        line = live_line(parent.history, at)
        if not line:
            raise InvalidRequest("The match ended before it began, so it has no position to fork.")
        if len(seats) != len(parent.record.seats):
            raise InvalidRequest(
                f"A fork has its parent's {len(parent.record.seats)} seats, not {len(seats)}."
            )
        sitters = [
            _same_seat(parent, number, command.player) if kind == SAME_SEAT else _seat(kind, command.player)
            for number, kind in enumerate(seats)
        ]
        origin = Parent(parent_id, at, next(parent.history.entries(at)).head)
        # A fork has no clock: people can be seated in it without being asked, and must not lose on time.
        terms = replace(parent.record.terms, host=command.player, parent=origin, clock=None)
        texts = {mark: text for mark, text in parent.secrets.words.items() if mark.startswith("{text:")}
        return self._store_new(command, terms, sitters, entropy, line, texts)

    def rematch(self, player: str, match_id: str, entropy: str | None = None) -> tuple[str, list[int]]:
        """The one rematch of a finished match, made if need be, and the player's seats in it."""
        parent = self.loader.load(match_id)
        secrecy.viewer_for(parent.match, player, None)
        record = parent.record
        if record.status != "finished" or parent.imported or not record.seats_of(player):
            raise Forbidden("Only a player of a finished match can ask for a rematch.")
        before = (*record.seats[1:], record.seats[0])
        command_id, exists = find_rematch(self.store, self.loader, match_id)
        command = Command(command_id, player)
        if not exists:
            seats = [Seat(None, None if seat.player else seat.bot) for seat in before]
            seats = [
                Seat(player) if old.player == player else new for old, new in zip(before, seats, strict=True)
            ]
            self._store_new(command, replace(record.terms, host=player, parent=None), seats, entropy)
        return self._id_for(command), [number for number, seat in enumerate(before) if seat.player == player]

    def _store_new(
        self,
        command: Command,
        terms: Terms,
        seats: list[Seat],
        entropy: str | None,
        line: list[Commit] | None = None,
        words: dict[str, str] | None = None,
    ) -> CreatedMatch:
        seed, made = self.new_seed(), now()
        draft = LocalMatch(Match.blank(self._id_for(command), terms, self.packs.rules(terms), seed, made))
        draft.append(seating.create(draft.match), made)
        for decision, time in seating.inherit(draft.match, line or []):
            draft.append(decision, time)
        for number, seat in enumerate(seats):
            if not seat.is_open:
                own = fresh_entropy(entropy) if seat.player == command.player else ""
                taken = seating.take_seat(draft.match, number, seat.player, seat.bot, own)
                draft.append(taken, made)
        entries, kept = (
            encode_commits(draft.commits, seed, GENESIS),
            MatchSecrets(seed.hex(), words=words or {}),
        )
        # The pack and the host's account may be on other nodes. Replicas must have them before the match.
        self.store.replicas.confirm_all()
        answer = self.writer.create(draft.match.record, entries, command, kept)
        if answer is None:
            raise Busy("The match could not be made. Try again with another Idempotency-Key.")
        return self._created(command, answer)

    def _earlier(self, command: Command) -> CreatedMatch | None:
        answer = self.writer.earlier_answer(self._id_for(command), command)
        return self._created(command, answer) if answer else None

    def _created(self, command: Command, answer: Receipt) -> CreatedMatch:
        # The seed is read from the store, because on a repeat it was the first copy that chose it.
        match = self.loader.load(self._id_for(command)).match
        return CreatedMatch(match.record.id, answer.version, answer.hash, invite_for(match.seed))

    def _id_for(self, command: Command) -> str:
        return match_id_for(self.store, command.id)


def _seat(kind: str, player: str) -> Seat:
    if kind not in SEAT_KINDS:
        raise InvalidRequest(f"A seat is one of: {', '.join(SEAT_KINDS)}.")
    return Seat(player if kind == "me" else None, BOT_SEATS.get(kind))


def _same_seat(parent: Loaded, number: int, player: str) -> Seat:
    record = parent.record
    if record.status != "finished" or parent.imported or not record.seats_of(player):
        raise Forbidden("Only a player of a finished match can seat the same players again.")
    seat = record.seats[number]
    return Seat(seat.player, None if seat.player else seat.bot)
