"""Makes and renames players, and stores what they type."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from domain.contract.action import MAX_TEXT_LENGTH
from domain.contract.refusal import Forbidden, Refusal, Unauthorized
from events.commands.account_steps import AccountChanged, AccountSteps, Step
from events.commands.tokens import TokenCommands
from events.people.players import Player, Players, token_id
from events.people.typed_text import checked_name, one_line
from events.people.usage import ADDRESS_FIELD, Usage
from events.store import clock, keys
from events.store.replicas import NotReplicated
from events.store.store import Store


@dataclass
class TypedText:
    """What a player typed for one command. It has its marks at once, but is stored only when told."""

    player: str
    references: dict[str, str] = field(default_factory=dict)
    """By line."""
    stored: set[str] = field(default_factory=set)

    def mark(self, text: str, what: str = "Typed text", most: int = MAX_TEXT_LENGTH) -> str | None:
        """What stands for the text in the log. Blank text has none."""
        line = one_line(text, what, most)
        if not line:
            return None
        return f"{{text:{self.player}/{self.references.setdefault(line, secrets.token_hex(6))}}}"


class PlayerCommands:
    """`asked_by` is the id of the caller's token."""

    def __init__(self, store: Store, players: Players) -> None:
        self._store = store
        self._players = players
        self._steps = AccountSteps(store)
        self._tokens = TokenCommands(store, players)

    def create(
        self,
        name: str,
        label: str = "First token",
        form: str | None = None,
        program: bool = False,
        address: str = "",
    ) -> tuple[Player, str]:
        """A guest, and their token. The same `form` gives the same two, for as long as that token lasts.

        `address` is the id of where they sign up, whose quota they then share.
        """
        name, seed = checked_name(name), form or secrets.token_hex(32)
        player, token = self.guest_of(seed), self._store.sign("token", seed).hex()
        profile = {"name": name, "created": str(clock.now()), "program": str(program).lower()}
        profile |= {ADDRESS_FIELD: address} if address else {}
        try:
            self._tokens.add(
                player, label, Step(writes={keys.PROFILE(player): profile}, creates=True), token=token
            )
        except (AccountChanged, Unauthorized):
            if not self._players.has_token(player, token_id(token)):
                raise Forbidden("This form has been used already. Load the page again.") from None
        return Player(player, name), token

    def guest_of(self, form: str) -> str:
        return self._store.sign("guest", form).hex()[:16]

    def discard(self, player: str) -> None:
        """Takes back a guest whose first command was refused."""
        with suppress(Unauthorized):
            self._steps.take(player, Step(erases=True, frees_id=True))
            Usage(self._store.redis).release("account", player)

    def rename(self, player: str, name: str, asked_by: str = "") -> None:
        writes = {keys.PROFILE(player): {"name": checked_name(name)}}
        self._steps.take(player, Step(writes=writes, asked_by=asked_by))

    @contextmanager
    def typing(self, player: str) -> Iterator[TypedText]:
        """If the command loses a race, and is refused after its text was stored, the text is removed."""
        typed = TypedText(player)
        try:
            yield typed
        except Refusal as refusal:
            # A command that no replica has confirmed may stand all the same.
            if typed.stored and not isinstance(refusal, NotReplicated):
                self._store.redis.hdel(keys.TEXTS(player), *typed.stored)
            raise

    def keep(self, typed: TypedText) -> None:
        """Call it once the command is accepted, and before anything that holds the marks is stored."""
        key = keys.TEXTS(typed.player)
        for line, reference in typed.references.items():
            if reference not in typed.stored:
                self._steps.take(typed.player, Step(writes={key: {reference: line}}))
                typed.stored.add(reference)
                self._store.replicas.confirm(key, reference, line.encode())
