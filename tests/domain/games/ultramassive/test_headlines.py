from domain.games.ultramassive.events.black_hole import AnomalyTriggered, CardPlayed, StackAbsorbed
from domain.games.ultramassive.game import Ultramassive
from domain.table import Table


def test_a_long_turn_begins_with_all_the_mass_that_it_gained():
    turn = [
        CardPlayed(1, "shortcut", ()),
        StackAbsorbed(1, "pink", 8, "black_hole", 8, 0),
        StackAbsorbed(1, "pink", "minor_antimatter", "black_hole", 0, 1),
        AnomalyTriggered(1, "dense-core", 3, ()),
    ]
    game = Table.start(Ultramassive, players=2).game
    assert list(game.sum_up([*filter(game.is_headline, turn)])) == [
        "{seat:1} gains 11 mass (3 from anomalies).",
        "{seat:1} absorbs antimatter for 1 counter.",
        "{seat:1} plays Shortcut.",
    ]
