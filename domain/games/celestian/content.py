"""The content pack: the board's size, its systems and the barons' homes."""

from itertools import combinations
from typing import Annotated

from msgspec import Meta

from domain.pieces.components import Component, require_unique

PLAYER_COUNTS = (2, 3, 4)


class System(Component, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=12)]
    column: Annotated[int, Meta(ge=1)]
    row: Annotated[int, Meta(ge=1)]


class Content(Component, frozen=True):
    sectors: Annotated[int, Meta(ge=5, le=13)]  # 13 sectors use up the alphabet.
    systems: tuple[System, ...]
    seatings: tuple[tuple[str, ...], ...]

    def __post_init__(self) -> None:
        require_unique((system.name for system in self.systems), "the systems")
        if len({(system.column, system.row) for system in self.systems}) < len(self.systems):
            raise ValueError("Two systems are in the same sector")
        for system in self.systems:
            if max(system.column, system.row) > self.sectors:
                raise ValueError(f"{system.name} is off the board")
        if sorted(map(len, self.seatings)) != list(PLAYER_COUNTS):
            raise ValueError("There must be one seating each for 2, 3 and 4 barons")
        for players in PLAYER_COUNTS:
            self._check_room_for_fleets(self.homes(players))

    def _check_room_for_fleets(self, homes: list[System]) -> None:
        for home in homes:
            if {home.column, home.row} & {1, self.sectors}:
                raise ValueError(f"The home {home.name} is on the rim, where its fleet does not fit")
        for one, other in combinations(homes, 2):
            if max(abs(one.column - other.column), abs(one.row - other.row)) < 2:
                raise ValueError(f"The fleets of {one.name} and {other.name} would overlap")

    def homes(self, players: int) -> list[System]:
        systems = {system.name: system for system in self.systems}
        seating = next(names for names in self.seatings if len(names) == players)
        for name in seating:
            if name not in systems:
                raise ValueError(f"The home {name} is not a system")
        return [systems[name] for name in seating]
