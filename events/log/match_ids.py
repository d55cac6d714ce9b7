"""A new match's id is derived from the command that makes it, so a repeated command makes no second match."""

import base64

from events.log.loader import Loader
from events.store.store import Store


def match_id_for(store: Store, command_id: str) -> str:
    return base64.b32encode(store.sign("match", command_id)).decode().lower()[:14]


def find_rematch(store: Store, loader: Loader, match_id: str) -> tuple[str, str | None]:
    """The id of the command that makes a match's rematch, and the rematch's own id if it has been made.

    That command's id is the same whoever asks, so that all who ask meet in one match.
    """
    command_id = f"rematch {match_id}"
    if not loader.exists(match_id_for(store, command_id)):
        return command_id, None
    made = loader.load(match_id_for(store, command_id)).record
    was_cancelled = made.status == "finished" and not made.has_board
    return find_rematch(store, loader, f"after {made.id}") if was_cancelled else (command_id, made.id)
