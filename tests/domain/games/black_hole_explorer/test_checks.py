import pytest

from domain.games.black_hole_explorer.components import Zone
from tests.domain.games.black_hole_explorer.positions import flying


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda state: state.event_decks[Zone.SAFE].undrawn.pop(), "Event cards"),
        (lambda state: state.ship.results.append("bent-light"), "Probe Result cards"),
        (lambda state: setattr(state.ship, "hull", 4), "of a part"),
        (lambda state: setattr(state.ship, "energy", -1), "energy"),
        (lambda state: setattr(state.ship, "square", 24), "off the board"),
    ],
)
def test_pieces_that_do_not_add_up_are_a_fault(spoil, fault):
    table = flying()
    spoil(table.state)
    [found] = table.game.faults(table.state)
    assert fault in found
