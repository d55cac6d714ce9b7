"""What a player can do."""

from domain.contract.action import Action, Text


class BuildShip(Action, frozen=True):
    probes: int = 0
    shielding: int = 0
    hull: int = 0
    engines: int = 0
    name: Text = None

    @property
    def parts(self) -> tuple[int, int, int, int]:
        return self.probes, self.shielding, self.hull, self.engines


class Move(Action, frozen=True):
    extra_dice: int = 0


class Stay(Action, frozen=True):
    pass


class Drop(Action, frozen=True):
    pass


class Climb(Action, frozen=True):
    pass


class Dock(Action, frozen=True):
    pass


class LaunchProbe(Action, frozen=True):
    pass


class HoldProbe(Action, frozen=True):
    pass
