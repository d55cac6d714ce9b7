import pytest

from tests.domain.games.blackout_hong_kong.positions import unrolled


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda state: state.rows[0].pop(), "objective cards"),
        (lambda state: state.tiles.undrawn.pop(), "scout tiles"),
        (lambda state: state.players[0].hand.pop(), "player card"),
        (lambda state: state.players[0].resources.update(food=25), "less than nothing"),
    ],
)
def test_pieces_that_do_not_add_up_are_a_fault(spoil, fault):
    table = unrolled()
    assert not list(table.game.faults(table.state))
    spoil(table.state)
    assert fault in " ".join(table.game.faults(table.state))
