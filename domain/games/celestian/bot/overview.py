"""Facts about a position that many ratings share: who is in each system, and who attacks each quadrant."""

from collections import defaultdict

from domain.games.celestian.components import Board
from domain.games.celestian.state import State


class Overview:
    def __init__(self, board: Board, state: State) -> None:
        self.board, self.state = board, state
        self.seats = state.survivors()
        self.fleets: list[list[str]] = [[] for _ in state.barons]
        self.attackers: dict[str, list[int]] = defaultdict(list)
        """The owner of each ship that could move to a quadrant, or take back there."""
        self.present: dict[str, list[int]] = {system: [] for system in board.systems}
        for place, seat in sorted(state.ships.items()):
            self.fleets[seat].append(place)
            for quadrant in board.beside[place]:
                self.attackers[quadrant].append(seat)
            if place in board.system_at:
                self.present[board.system_at[place]].append(seat)
        self.held = [0] * len(state.barons)
        for seat in state.occupiers.values():
            self.held[seat] += 1

    def guards_and_enemies(self, seat: int, quadrant: str) -> tuple[int, int]:
        """How many of the seat's ships, and how many of its rivals', could move to a quadrant."""
        attackers = self.attackers.get(quadrant)
        if not attackers:
            return 0, 0
        friends = attackers.count(seat)
        return friends, len(attackers) - friends

    def outnumbered(self, seat: int) -> list[str]:
        """The seat's ships that have more attackers than guards."""
        attackers = self.attackers
        return [
            place
            for place in self.fleets[seat]
            if place in attackers and 2 * attackers[place].count(seat) < len(attackers[place])
        ]

    def spare_ships(self, seat: int) -> list[str]:
        """The ships that are free to move: all but one in each system."""
        spare, garrisoned = [], set()
        for place in self.fleets[seat]:
            system = self.board.system_at.get(place)
            if system is None or system in garrisoned:
                spare.append(place)
            else:
                garrisoned.add(system)
        return spare

    def raiders(self, seat: int, systems: list[str]) -> list[str]:
        """The rivals' ships that could enter one of these systems with their next move."""
        beside, system_at = self.board.beside, self.board.system_at
        return [
            place
            for place, owner in self.state.ships.items()
            if owner != seat and any(system_at.get(quadrant) in systems for quadrant in beside[place])
        ]
