"""Brings an owner's pack up to the installed version of its game's content, as a stored match's is."""

from contextlib import suppress

from domain.contract.game import AnyGame
from domain.contract.upcasting import schema_version_of, upcast
from domain.packs.content import standard_pack
from domain.packs.folder import ReadPack, checked
from domain.packs.older import as_nodes, plain_data
from domain.packs.shapes import shape_of
from domain.packs.source import BadPack, Location, Node
from domain.plugins.stored_rules import with_new_fields


def read_older(game: type[AnyGame], version: int, root: Node) -> ReadPack:
    try:
        return _upcast(game, version, root, typed_cells=True)
    except BadPack:
        # A cell has no type of its own, and today's may not be the one that an upcaster expects.
        with suppress(BadPack):
            return _upcast(game, version, root, typed_cells=False)
        raise


def _upcast(game: type[AnyGame], version: int, root: Node, typed_cells: bool) -> ReadPack:
    shape, latest = shape_of(game.content_type), schema_version_of(game.content_type)
    change = f"upcast from content version {version} to {latest}"
    written = plain_data(root, shape, typed_cells)
    try:
        data = upcast(written, version, game.content_type)
    except Exception as error:
        raise root.location.error(f"it cannot be {change}: the game failed with {error!r:.200}.") from error
    whole = with_new_fields(data, standard_pack(game), shape)
    reading = checked(as_nodes(whole, Location(f"{root.location} ({change})")), game.content_type)
    copied = "" if whole == data else ", with the values that it lacks copied from the standard pack"
    reading.notes.insert(0, f"The pack is {change}{copied}.")
    return reading
