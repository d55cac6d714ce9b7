"""Deletes and revokes again what an older copy of the store still holds."""

import secrets
from collections.abc import Iterable
from contextlib import suppress

from domain.contract.refusal import Unauthorized
from events.commands.account_pointers import AccountPointers
from events.commands.account_steps import AccountSteps, Step
from events.commands.accounts import AccountCommands
from events.commands.operator import LASTING_ACTS
from events.people import passwords
from events.people.accounts import Accounts
from events.store import keys, revocations
from events.store.revocations import ACCOUNT, FIELDS, Revocation
from events.store.store import Store
from events.store.text import text_of


def revoke_again(
    store: Store, commands: AccountCommands, records: Iterable[Revocation], unsure_from: int | None = None
) -> int:
    """Returns how many took effect.

    A backup reads players before the record, so from the time that it began, a revocation may be on record
    and yet not carried out.
    """
    known = {each for _, each in revocations.stored(store.redis)}
    new = set(records) - known
    unsure = {each for each in known if unsure_from is not None and each.time >= unsure_from}
    done = 0
    for each in sorted(new | unsure):
        with suppress(Unauthorized):
            done += _carry_out(store, commands, each)
    revocations.add(store.redis, sorted(new))
    return done


def _carry_out(store: Store, commands: AccountCommands, revocation: Revocation) -> bool:
    _, player, what = revocation
    if act := LASTING_ACTS.get(what):
        act(store, player)
        if what == "remove-match":
            store.redis.set(keys.REBUILD_WANTED(), 1)
        return True
    accounts, profile = Accounts(store), keys.PROFILE(player)
    if what == ACCOUNT:
        if found := accounts.find(player):
            commands.erase(player, is_on_record=True)
            store.redis.incr(keys.ERASED_ON_DISK())
            # The rebuild gives up their seats.
            store.redis.set(keys.REBUILD_WANTED(), 1)
        store.redis.set(keys.ERASED(player), 1)
        return bool(found)
    if what not in FIELDS:
        store.redis.delete(keys.TOKEN(what))
        return bool(store.redis.hdel(keys.TOKENS(player), what))
    old = text_of(store.redis.hget(profile, what) or b"")
    # A link is made from an empty nonce too.
    if not old and what != "resume_nonce":
        return False
    AccountSteps(store).take(player, Step(writes={profile: _unusable(what)}, is_on_record=True))
    if what == "confirmed_email":
        AccountPointers(store, accounts).settle_address(player, old)
    return True


def _unusable(field: str) -> dict[str, str]:
    """The new value was lost with the rest of what followed the backup."""
    match field:
        case "password_hash":
            return {field: passwords.hashed(secrets.token_hex(16))}
        case "resume_nonce":
            return {field: secrets.token_hex(8)}
        case "confirmed_email":
            return {field: "", "email": "", "pending_email": ""}
        case _:
            return {field: "", "webhook_secret": "", "webhook_by": ""}
