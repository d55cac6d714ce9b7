"""What a player can do."""

from turnstream import Action


class Roll(Action, frozen=True):
    pass


class Stand(Action, frozen=True):
    pass
