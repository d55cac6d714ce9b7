"""The owner's packs that a server offers for new matches. A folder is read again when its files change."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from domain.contract.game import AnyGame
from domain.contract.refusal import InvalidRequest
from domain.packs.folder import files_in
from domain.packs.source import BadPack
from domain.plugins.custom_pack import CustomPack, manifest_in, read_custom

logger = logging.getLogger(__name__)


class OfferedPacks:
    def __init__(self, places: Sequence[Path]) -> None:
        self._places = places
        self._read: dict[Path, tuple[object, CustomPack | BadPack]] = {}
        self._logged: set[str] = set()

    def check(self) -> list[str]:
        """Says what is offered, for a server to print as it starts. Raises the first fault."""
        for place in (place for place in self._places if os.pathsep in str(place)):
            raise BadPack(
                f"{place} cannot be served: `{os.pathsep}` parts the folders of TURNSTREAM_CONTENT."
            )
        lines = []
        for folder, found in self._read_all():
            if isinstance(found, BadPack):
                raise BadPack(f"The content pack {folder} cannot be served. {found}")
            same = " It is the same as the standard pack." if found.is_standard else ""
            lines += [f"Offering the content pack {found.id} for {found.game.name}.{same}", *found.notes]
        return lines

    def offered(self) -> list[CustomPack]:
        """A pack that becomes faulty while the server runs is left out, and logged once."""
        read = list(self._read_all())
        faults = {f"{folder}: {found}" for folder, found in read if isinstance(found, BadPack)}
        for fault in faults - self._logged:
            logger.warning("A content pack is not offered until it is mended. %s", fault)
        self._logged = faults
        return [found for _, found in read if isinstance(found, CustomPack)]

    def of(self, game: type[AnyGame]) -> list[CustomPack]:
        return [pack for pack in self.offered() if pack.game is game]

    def find(self, game: type[AnyGame], pack_id: str) -> CustomPack:
        packs = {pack.id: pack for pack in self.of(game)}
        if pack_id not in packs:
            others = f"Its packs are: {', '.join(packs)}." if packs else "It has only the standard one."
            raise InvalidRequest(f"{game.name} has no content pack {pack_id[:60]!r} here now. {others}")
        return packs[pack_id]

    def _read_all(self) -> Iterator[tuple[Path, CustomPack | BadPack]]:
        owners: dict[tuple[str, str], Path] = {}
        for folder in {each.resolve(): each for place in self._places for each in _packs_in(place)}.values():
            found = self._current(folder)
            if isinstance(found, CustomPack):
                owner = owners.setdefault((found.game.id, found.id), folder)
                if owner != folder:
                    found = BadPack(f"{owner} has the same id, {found.id}. Rename one of the folders.")
            yield folder, found

    def _current(self, folder: Path) -> CustomPack | BadPack:
        try:
            stats = {path.name: path.stat() for path in files_in(folder) if path.exists()}
        except (BadPack, OSError) as error:
            return BadPack(str(error))
        stamp = [(name, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size) for name, stat in stats.items()]
        if folder not in self._read or self._read[folder][0] != stamp:
            try:
                self._read[folder] = stamp, read_custom(folder)
            except BadPack as fault:
                self._read[folder] = stamp, fault
        return self._read[folder][1]


def _packs_in(place: Path) -> list[Path]:
    """The folder itself if it is a pack, or else the folders in it."""
    with suppress(BadPack, OSError):
        if not manifest_in(place):
            inner = sorted(
                path for path in place.iterdir() if path.is_dir() and not path.name.startswith((".", "_"))
            )
            if inner or not any(path.suffix.lower() in (".toml", ".csv") for path in files_in(place)):
                return inner
    return [place]
