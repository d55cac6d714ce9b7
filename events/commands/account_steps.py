"""Changes a player's keys in one atomic step, and only while the account exists."""

from collections.abc import Mapping, Sequence
from importlib.resources import files

import msgspec
from msgspec import Struct

from domain.contract.refusal import Busy, Unauthorized
from events.log.live import Published, channel
from events.people.players import read_token
from events.store import keys, revocations
from events.store.room import EVEN_IF_FULL
from events.store.store import Store
from events.store.text import text_of

_SCRIPT = files(__package__).joinpath("account_step.lua").read_text()
_REPLACE_IF_SAME = """
if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HSET', KEYS[1], ARGV[1], ARGV[3]) end
"""


class Step(Struct, frozen=True, kw_only=True):
    writes: Mapping[str, Mapping[str, str]] = {}
    """The fields to set, by key."""
    asked_by: str = ""
    """The id of the token that asks for this, if one does. It must not have been revoked meanwhile."""
    expects: Mapping[str, str] = {}
    """The fields of the profile on which the decision rested."""
    expects_notes: Mapping[str, str] = {}
    """The notes on which it rested, by match."""
    holds: Sequence[str] | None = None
    """If given, the ids of all the player's tokens."""
    drops: Sequence[str] = ()
    """The ids of tokens to end."""
    most_tokens: int = 0
    """If not 0, the player must have fewer tokens than this."""
    signs_out: bool = False
    """Revokes every token but the one that asks, and a webhook that another has set."""
    creates: bool = False
    erases: bool = False
    takes_away: bool = False
    """It removes something, or leads to that, so a full Redis takes it."""
    frees_id: bool = False
    """With `erases`, for an account that was never used: not even the mark of a deletion is left."""
    is_on_record: bool = False
    """It carries out an earlier revocation. Recorded anew, that would undo what the player has set since."""


class AccountChanged(Busy):
    def __init__(self) -> None:
        super().__init__("The account was changed at the same moment. Try again.")


class NoRoomForToken(Exception):
    pass


class AccountSteps:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis
        self._channel = channel(store)
        self._script = store.redis.register_script(_SCRIPT)
        self._script_if_full = store.redis.register_script(EVEN_IF_FULL + _SCRIPT)

    def take(self, player: str, step: Step) -> None:
        names = [key(player) for key in (*keys.OF_A_PLAYER, keys.ERASED)]
        script = self._script_if_full if step.takes_away or step.erases else self._script
        outcome, *revoked = map(text_of, script(names, [msgspec.json.encode(step)]))
        match outcome:
            case "deleted":
                raise Unauthorized("This account has been deleted.")
            case "signed out":
                raise Unauthorized("You have been signed out.")
            case "changed":
                self._mend(player)
                raise AccountChanged
            case "full":
                raise NoRoomForToken
        if revoked:
            self._redis.delete(*map(keys.TOKEN, revoked))
        if revoked or ("name" in step.writes.get(keys.PROFILE(player), {}) and not step.creates):
            # Their streams then check their tokens, and their matches' streams read the names again.
            self._redis.publish(self._channel, Published(player).encode())
        if not step.is_on_record:
            revocations.note(self._redis, player, _taken_back(player, step, revoked))

    def _mend(self, player: str) -> None:
        """Stores damaged values as they are read, or no step that expects them could ever be taken."""
        for key in (keys.PROFILE(player), keys.NOTES(player)):
            for field, value in self._redis.hgetall(key).items():
                if (read := text_of(value).encode()) != value:
                    self._redis.eval(_REPLACE_IF_SAME, 1, key, field, value, read)
        for hashed, stored in self._redis.hgetall(keys.TOKENS(player)).items():
            if read_token(hashed, stored) is None:
                self._redis.hdel(keys.TOKENS(player), hashed)


def _taken_back(player: str, step: Step, tokens: list[str]) -> list[str]:
    if step.erases:
        return [] if step.frees_id else [revocations.ACCOUNT]
    written = {**step.writes.get(keys.PROFILE(player), {}), **({"webhook": ""} if step.signs_out else {})}
    # A first value, or the same again, takes nothing back.
    changed = [name for name, value in written.items() if step.expects.get(name) not in ("", value)]
    return [*tokens, *(name for name in changed if name in revocations.FIELDS)]
