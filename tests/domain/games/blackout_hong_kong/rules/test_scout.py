from random import Random

from domain.contract.event import Viewer
from domain.games.blackout_hong_kong.actions import EndTurn, ScoutDistrict, SendTeam
from domain.games.blackout_hong_kong.events.scout import TilesLookedAt, TilesSeen
from tests.domain.games.blackout_hong_kong.positions import (
    DISTRICT,
    TILES,
    begin,
    listed,
    position,
    refused,
    searching,
    view,
)


def tiles_seen(table, seat):
    return view(table, seat).districts[DISTRICT].tiles


def test_bo14_only_a_district_with_tiles_next_to_an_own_cube_is_scouted():
    table = position()
    table.state.stacks["kowloon-tong"].undrawn = 0
    assert listed(begin(table, "scout"), ScoutDistrict) == [
        ScoutDistrict(DISTRICT),
        ScoutDistrict("kowloon-city"),
    ]
    refused(table, ScoutDistrict("kwun-tong"), "next to one of your cubes")


def test_bo14_a_look_is_private_and_of_one_district():
    table = searching()
    [look] = table.each(TilesSeen)
    assert [tiles_seen(table, seat) for seat in (0, 1, None)] == [TILES, None, None]
    assert (look.reveals, look.seen_by(Viewer(1))) == (True, TilesLookedAt(0, DISTRICT))
    refused(table, ScoutDistrict("kowloon-city"), "chosen this round's district")


def test_bo14_bo34_tiles_left_stay_face_down_but_are_remembered():
    table = searching()
    table.act(0, EndTurn())
    assert [tiles_seen(table, seat) for seat in (0, 1)] == [TILES, None]
    assert table.as_known_to(0, Random(1)).state.stacks[DISTRICT].tiles == TILES
    assert table.as_known_to(1, Random(1)).state.stacks[DISTRICT].tiles != TILES


def test_bo14_a_second_looker_sees_the_same_tiles():
    table = searching()
    table.act(0, EndTurn())
    assert TilesSeen(1, DISTRICT, tuple(TILES)) in table.act(1, ScoutDistrict(DISTRICT))
    assert [tiles_seen(table, seat) for seat in (1, None)] == [TILES, None]


def test_bo14_taking_a_tile_turns_the_rest_face_up():
    table = searching("scout", "apprentice")
    table.act(0, SendTeam("wet-market", "simple"))
    assert tiles_seen(table, None) == ["dried-seafood-shop", "tank-farm"]


def test_bo32_there_are_seven_kinds_of_tile():
    assert len({tile.kind for tile in position().game.content.tiles}) == 7
