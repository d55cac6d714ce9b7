"""Several tables behind one link, as for a class."""

import hmac
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import Struct

from domain.contract.refusal import AlreadyFinished, BadInvite, InvalidRequest, MatchFull, NotFound
from events.commands.matches import MatchCommands
from events.commands.new_matches import NewMatches, invite_for
from events.log.loader import MATCH_ID, Loader
from events.log.writer import Command
from events.store.store import Store

MAX_TABLES = 40


class Group(Struct, frozen=True):
    id: str
    host: str
    game: str
    matches: list[str]


class Placed(Struct, frozen=True):
    match: str
    seat: int


class Groups:
    def __init__(self, store: Store, founding: NewMatches, commands: MatchCommands, loader: Loader) -> None:
        self._store = store
        self._founding = founding
        self._commands = commands
        self._loader = loader

    def create(self, command: Command, tables: int, game: str, seats: Sequence[str], **terms: Any) -> Group:
        if "open" not in seats:
            raise InvalidRequest("Each table needs an open seat.")
        # Each table's id follows from the command's, so a repeat finishes the job and makes nothing twice.
        commands = [replace(command, id=f"{command.id} table {table}") for table in range(tables)]
        matches = [self._founding.create(each, game, seats, **terms).id for each in commands]
        group = Group(self._store.sign("group", command.id).hex()[:16], command.player, game, matches)
        self._store.redis.set(f"ts:group:{group.id}", msgspec.json.encode(group))
        self._store.redis.zadd(
            f"ts:groups-of:{group.host}", {group.id: self._loader.load(matches[0]).record.created}
        )
        return group

    def invite(self, group: Group) -> str:
        return self._store.sign("group invite", group.id).hex()[:24]

    def hosted(self, group_id: str, player: str | None) -> Group:
        group = self._get(group_id)
        if group.host != player:
            raise NotFound("You host no such group of tables.")
        return group

    def hosted_by(self, player: str, limit: int = 20) -> list[Group]:
        ids = self._store.redis.zrange(f"ts:groups-of:{player}", 0, limit - 1, desc=True)
        return [self._get(group_id.decode()) for group_id in ids]

    def invited(self, group_id: str, invite: str | None) -> Group:
        group = self._get(group_id)
        if not hmac.compare_digest((invite or "").encode(), self.invite(group).encode()):
            raise BadInvite("That invite is not for these tables. Ask their host for the link again.")
        return group

    def seat_of(self, group: Group, player: str | None) -> Placed | None:
        for match_id in group.matches:
            for seat in self._loader.load(match_id).record.seats_of(player):
                return Placed(match_id, seat)
        return None

    def join(self, player: str, group_id: str, invite: str | None, entropy: str | None = None) -> Placed:
        """The player's seat, or else the first that is open. Tables fill one by one."""
        group = self.invited(group_id, invite)
        if placed := self.seat_of(group, player):
            return placed
        for match_id in group.matches:
            own_invite = invite_for(self._loader.load(match_id).match.seed)
            with suppress(MatchFull, AlreadyFinished):
                answer = self._commands.join(Command.of(player), match_id, own_invite, entropy)
                return Placed(match_id, answer.seat or 0)
        raise MatchFull("Every seat at these tables is taken.")

    def _get(self, group_id: str) -> Group:
        stored = self._store.redis.get(f"ts:group:{group_id}") if MATCH_ID.fullmatch(group_id) else None
        if stored is None:
            raise NotFound("You host no such group of tables.")
        return msgspec.json.decode(stored, type=Group)
