import pytest

from domain.games.blackout_hong_kong.actions import (
    Forgo,
    PlaceHouse,
    ReclaimCube,
)
from domain.games.blackout_hong_kong.state import DistrictMarker
from tests.domain.games.blackout_hong_kong.positions import (
    TABLE,
    at,
    begin,
    give,
    me,
    position,
    refused,
    view,
)

KWAI_CHUNG = ["tsing-yi", "lai-king", "mei-foo"]


def test_bo19_a_surrounded_district_gets_a_chosen_house_and_loses_its_tiles():
    table = at("secure", cubes=KWAI_CHUNG)
    assert len(table.actions(0)) == 5
    table.act(0, PlaceHouse("clinic"))
    district = view(table, None).districts["kwai-chung"]
    assert (district.claims, district.tile_count, me(table).vp) == ([DistrictMarker(0, "clinic")], 0, 3)


def test_bo19_two_players_cubes_do_not_add_up_to_secure_a_district():
    table = position(cubes=KWAI_CHUNG[:2])
    give(table, 1, cubes=KWAI_CHUNG[2:])
    assert begin(table, "secure").state.secured == {}


@pytest.mark.parametrize(("cubes", "vp"), TABLE)
def test_bo19_every_player_scores_by_their_cubes_around_it(cubes, vp):
    table = position()
    ring = list(table.game.content.district["southern"].ring)
    give(table, 0, cubes=ring)
    give(table, 1, cubes=ring[:cubes])
    assert [player.vp for player in begin(table, "secure").state.players] == [14, vp]


def test_bo19_all_who_secure_it_in_the_same_round_place_a_house():
    table = position(cubes=KWAI_CHUNG)
    give(table, 1, cubes=KWAI_CHUNG)
    begin(table, "secure").act(0, PlaceHouse("clinic"))
    table.act(1, PlaceHouse("bus-depot"))
    assert table.state.secured == {
        "kwai-chung": [DistrictMarker(0, "clinic"), DistrictMarker(1, "bus-depot")]
    }


def test_bo19_two_districts_at_once_take_two_houses():
    table = at("secure", cubes=[*KWAI_CHUNG, "sham-tseng", "tai-mo-shan", "shing-mun"])
    table.act(0, PlaceHouse("clinic"))
    refused(table, PlaceHouse("clinic"), "remaining houses")
    table.act(0, PlaceHouse("bus-depot"))
    assert (len(table.state.secured), me(table).vp) == (2, 7 + 3)


def test_bo19_a_cube_stands_in_when_the_houses_are_gone():
    table = at("secure", cubes=KWAI_CHUNG, houses=[])
    assert (table.state.secured, me(table).supply) == ({"kwai-chung": [DistrictMarker(0, None)]}, 21)


@pytest.mark.parametrize(
    ("action", "claims"), [(ReclaimCube("books"), [DistrictMarker(0, None)]), (Forgo(), [])]
)
def test_bo31_with_no_cube_either_one_comes_off_the_rondel_or_the_district_goes_unmarked(action, claims):
    table = at("secure", cubes=KWAI_CHUNG, houses=[], books=22)
    table.act(0, action)
    assert (table.state.secured["kwai-chung"], me(table).supply, me(table).vp) == (claims, 0, 3)


def test_bo35_a_house_uncovers_its_action_and_a_district_scores_once():
    table = at("secure", cubes=KWAI_CHUNG)
    table.act(0, PlaceHouse("clinic"))
    give(table, 1, cubes=KWAI_CHUNG)
    begin(table, "secure")
    assert me(table).checkmarks == ["clinic"]
    assert [(player.vp, len(player.houses)) for player in table.state.players] == [(3, 4), (0, 5)]
