"""A teacher's powers over pupils' accounts: signing one in again, and erasing them with the class."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from domain.contract.refusal import Forbidden, NotFound, Unauthorized
from domain.groups.events import CodeReplaced, DeletionBegan, GroupDeleted, PupilCameBack
from domain.groups.record import GroupRecord
from events.commands.account_steps import Step
from events.commands.accounts import AccountCommands
from events.commands.groups.classes import ClassCommands
from events.commands.groups.writing import GroupWriter
from events.commands.tokens import TokenCommands
from events.log.damage import Damaged
from events.log.draft import Receipt
from events.log.loader import Loaded
from events.log.writer import Command
from events.people.accounts import Account
from events.people.players import place_of_text
from events.people.requests_to_return import RequestsToReturn, RequestToReturn, request_id
from events.store import clock, keys

_LABEL = "A browser in class"


@dataclass
class PupilCommands:
    log: GroupWriter
    classes: ClassCommands
    tokens: TokenCommands
    accounts: AccountCommands
    requests: RequestsToReturn
    may_be_in: Callable[[str], Iterable[str]]
    """Every match of a player's, and perhaps others."""

    def in_care(self, group: GroupRecord, pupil: str) -> Account | None:
        """Their account, if the teacher may act for it: it has no login, and has met nobody elsewhere.

        So following a class's link never gives its host an account that holds anything of others'.
        """
        account = self.log.accounts.find(pupil)
        if not account or account.login or account.program or pupil == group.host:
            return None
        if any(each.host != group.host for each in self.log.groups.of_player(pupil, limit=0)):
            return None
        for loaded in self._matches(pupil):
            record = loaded.record
            is_in_class = loaded.secrets.table and record.terms.host == group.host
            company = {group.host, *group.roll} if record.terms.parent else {pupil}
            if not (is_in_class or record.people() <= company):
                return None
        return account

    def return_by_code(self, group_id: str, invite: str | None, code: str) -> tuple[Account, str]:
        group = self.log.groups.invited(group_id, invite, is_class=True)
        if (pupil := self.log.groups.pupil_with(group, code)) is None:
            raise Unauthorized("Nobody in this class has that code. Your teacher can tell you yours.")
        return self._sign_in(group, pupil, "code")

    def ask_to_return(self, group: GroupRecord, pupil: str, secret: str) -> None:
        self._checked(group, pupil)
        self.requests.save(group.id, RequestToReturn(request_id(secret, pupil), pupil, clock.now()))
        self.log.writer.announce(group.id)

    def answer(self, teacher: str, group_id: str, request: str, grants: bool) -> None:
        asked = self.requests.of(self.log.groups.hosted(group_id, teacher).id).get(request)
        if asked and grants:
            self.requests.save(group_id, replace(asked, is_granted=True))
        else:
            self.requests.drop(group_id, request)
        self.log.writer.announce(group_id)

    def return_if_granted(self, group: GroupRecord, pupil: str, secret: str) -> tuple[Account, str] | None:
        asked = self.requests.of(group.id).get(request_id(secret, pupil))
        if not (asked and asked.is_granted and self.requests.drop(group.id, asked.id)):
            return None
        return self._sign_in(group, asked.pupil, "host")

    def replace_code(self, command: Command, group_id: str, pupil: str) -> Receipt:
        if pupil not in self.log.groups.hosted(group_id, command.player).roll:
            raise NotFound("The class has no such pupil.")
        return self.log.as_host(command, group_id, lambda _: [CodeReplaced(pupil)])

    def delete(self, command: Command, group_id: str) -> Receipt:
        self.classes.enrol_the_seated(self.log.groups.hosted(group_id, command.player))
        receipt = self.log.execute(command, group_id, lambda _: [DeletionBegan()])
        self.finish_deletion(self.log.groups.logs.load(group_id))
        return receipt

    def finish_deletion(self, group: GroupRecord) -> None:
        """Safe to repeat. A pupil who is in another of the teacher's classes goes with the last of them."""
        if group.status != "deleting":
            return
        self.classes.tidy(group)
        redis = self.log.store.redis
        for pupil in group.roll:
            if self.in_care(group, pupil) and not self.log.groups.of_player(pupil, limit=0):
                for loaded in self._matches(pupil):
                    self.log.matches.withdraw(pupil, loaded.record.id)
                self.accounts.erase(pupil)
        if group.title:
            redis.hdel(*place_of_text(group.title))
            redis.incr(keys.ERASED_ON_DISK())
        for player in (group.host, *group.roll):
            redis.zrem(keys.GROUPS_OF_PLAYER(player), group.id)
        self.log.announce(
            self.log.record(group.id, lambda now: [GroupDeleted()] * (now.status == "deleting"))
        )

    def _matches(self, pupil: str) -> Iterator[Loaded]:
        for match_id in self.may_be_in(pupil):
            with suppress(Damaged, NotFound):
                if pupil in (loaded := self.classes.loader.load(match_id)).record.people():
                    yield loaded

    def _checked(self, group: GroupRecord, pupil: str) -> Account:
        if account := group.has(pupil) and self.in_care(group, pupil):
            return account
        raise Forbidden(
            "That account is used outside this class too, so only its own login or private link opens it. "
            "You can also join under another name, and the teacher can move you to your old seat."
        )

    def _sign_in(self, group: GroupRecord, pupil: str, by: Literal["code", "host"]) -> tuple[Account, str]:
        """Every other browser is signed out, such as one that they left open on a shared computer."""
        account = self._checked(group, pupil)
        self.log.record(group.id, lambda _: [PupilCameBack(pupil, by)])
        self.accounts.renew_resume_link(pupil, asked_by="")
        return account, self.tokens.add(pupil, _LABEL, Step(expects={"password_hash": ""}))
