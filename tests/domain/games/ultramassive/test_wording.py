from domain.games.ultramassive.components.resources import MinorAntimatter, Orbit
from tests.domain.games.ultramassive.positions import gaining


def test_a_label_says_what_would_be_absorbed_or_annihilated():
    table, _ = gaining(Orbit(2), MinorAntimatter(), blue={1: 6, 5: 3}, pink={2: 2})
    assert [table.game.label(table.state, 0, action) for action in table.actions(0)] == [
        "Orbit blue by 2: absorbs a stack of 3",
        "Orbit pink by 2",
        "Minor Antimatter on blue 1: annihilates a stack of 6",
        "Minor Antimatter on pink 1",
    ]
