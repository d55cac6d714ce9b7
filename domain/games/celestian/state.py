"""The state of a match. Celestian has no secrets, so this is also the view."""

from msgspec import Struct

from domain.contract.game import Result
from domain.games.celestian.components import in_hyperspace


class Trail(Struct):
    """A baron's latest move, with the places where it destroyed ships."""

    origin: str
    target: str
    wrecks: list[str] = []


class Baron(Struct):
    home: str = ""
    ships_lost: int = 0
    out: bool = False
    trail: Trail | None = None


class State(Struct):
    barons: list[Baron]
    ships: dict[str, int] = {}
    """The seat that owns the ship in each place."""
    occupiers: dict[str, int] = {}
    """The seat that occupies each system."""
    round: int = 0
    turn: int = 0
    claimant: int | None = None
    """Who wins on reaching their next turn, unless the claim is broken first."""
    result: Result | None = None

    def fleet(self, seat: int) -> list[str]:
        return sorted([place for place, owner in self.ships.items() if owner == seat])

    def hyperspace_fleet(self, seat: int) -> list[str]:
        return [place for place in self.fleet(seat) if in_hyperspace(place)]

    def systems(self, seat: int) -> list[str]:
        return sorted([name for name, occupier in self.occupiers.items() if occupier == seat])

    def survivors(self) -> list[int]:
        return [seat for seat, baron in enumerate(self.barons) if not baron.out]
