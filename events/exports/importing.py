"""Loads a finished match from another server's export, to be replayed and forked here."""

from collections.abc import Iterable

from msgspec.structs import replace

from domain.contract.refusal import InvalidRequest
from events.exports.format import Export
from events.exports.verify import Verified
from events.log.loader import MATCH_ID, Loader
from events.log.match_writer import MatchWriter
from events.log.streams import Log, MatchSecrets
from events.log.writer import Command
from events.packs.stored import StoredPacks


def import_match(
    loader: Loader, writer: MatchWriter, packs: StoredPacks, export: Export, verified: Verified
) -> bool:
    """Store the events exactly as they were, under the same id. False if the match is here already."""
    header = export.header
    if not MATCH_ID.fullmatch(header.match):
        raise InvalidRequest("The export's match id is not one that Turnstream makes.")
    if not loader.exists(header.match):
        packs.save(header.content)
        match = verified.local.match
        signature = (header.signature.key, header.signature.value) if header.signature else None
        secrets = MatchSecrets(
            match.seed.hex(), imported=True, words=header.words, signature=signature, private=header.private
        )
        if writer.create(match.record, verified.entries, Command(f"import {header.head}"), secrets):
            return True
    if loader.load(header.match).hash != header.head:
        raise InvalidRequest(
            f"This server has a different match with the id {header.match}. It was left alone."
        )
    return False


def add_readers(log: Log, match_id: str, players: Iterable[str]) -> None:
    """Lets these players open a private import."""
    secrets = log.secrets(match_id)
    if secrets is None or not secrets.imported:
        raise InvalidRequest("That match was played on this server, so it stays with its own players.")
    log.replace_secrets(match_id, replace(secrets, readers=tuple(sorted({*secrets.readers, *players}))))
