"""Opening a group of tables, and joining one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from domain.contract.refusal import AlreadyFinished, InvalidRequest, MatchFull
from domain.match.invites import invite_for
from events.commands.matches import MatchCommands
from events.commands.new_matches import NewMatches
from events.log.loader import Loader
from events.log.writer import Command
from events.people.groups import Group, Groups, Placed
from events.store import keys
from events.store.store import Store

MAX_TABLES = 40


@dataclass
class GroupCommands:
    store: Store
    groups: Groups
    loader: Loader
    new_matches: NewMatches
    matches: MatchCommands

    def create(self, command: Command, tables: int, game: str, seats: Sequence[str], **terms: Any) -> Group:
        if "open" not in seats:
            raise InvalidRequest("Each table needs an open seat.")
        # An unlisted match is rated, which would put pupils' names on the leaderboard.
        terms["visibility"] = "public" if terms.get("visibility") == "public" else "private"
        # Each table's id follows from the command's, so a repeat finishes the job and makes nothing twice.
        commands = [replace(command, id=f"{command.id} table {table}") for table in range(tables)]
        matches = [self.new_matches.create(each, game, seats, **terms).id for each in commands]
        group = Group(self.store.sign("group", command.id).hex()[:16], command.player, game, matches)
        self.store.redis.set(keys.GROUP(group.id), msgspec.json.encode(group))
        self.store.redis.zadd(
            keys.GROUPS_OF_HOST(group.host), {group.id: self.loader.load(matches[0]).record.created}
        )
        return group

    def join(self, player: str, group_id: str, invite: str | None, entropy: str | None = None) -> Placed:
        """The player's seat, or else the first that is open. Tables fill one by one."""
        group = self.groups.invited(group_id, invite)
        if placed := self.groups.seat_of(group, player):
            return placed
        for table in self.loader.undamaged(group.matches):
            match_id, own_invite = table.record.id, invite_for(table.match.seed)
            with suppress(MatchFull, AlreadyFinished):
                answer = self.matches.join(Command.of(player), match_id, own_invite, entropy)
                return Placed(match_id, answer.seat or 0)
        raise MatchFull("Every seat at these tables is taken.")
