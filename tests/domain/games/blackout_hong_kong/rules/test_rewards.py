from domain.games.blackout_hong_kong.actions import Forgo, Procure, ReclaimCube
from tests.domain.games.blackout_hong_kong.positions import deploying, held, me


def test_bo31_a_volunteer_gains_all_its_cubes_of_one_resource():
    table = deploying("dockers")
    table.act(0, Procure("dockers", "tools"))
    assert (held(table), me(table).transport) == ({"tools": 3}, 4)


def test_bo31_with_25_cubes_in_use_a_gain_takes_one_off_the_rondel_or_is_forgone():
    table = deploying("dockers", books=23)
    table.act(0, Procure("dockers", "food"))
    assert (held(table), table.actions(0)) == ({"food": 1, "books": 23}, [ReclaimCube("books"), Forgo()])
    table.act(0, ReclaimCube("books"))
    table.act(0, Forgo())
    assert (held(table), table.state.phase) == ({"food": 2, "books": 22}, "scout")
