from random import Random

import pytest

from domain.contract.event import Viewer
from domain.games.blackout_hong_kong.scouting import ScoutDistrict, TilesLookedAt, TilesSeen
from domain.games.blackout_hong_kong.searching import JoinTeam, SendTeam, TileProbed, UnseenTileProbed
from domain.games.blackout_hong_kong.step import EndTurn
from tests.domain.games.blackout_hong_kong.kit import (
    asked,
    at,
    begin,
    held,
    listed,
    me,
    position,
    refused,
    view,
)

DISTRICT = "wong-tai-sin"
TILES = ["dried-seafood-shop", "tank-farm", "wet-market"]
"""Their simple challenges are 6, 8 and 5, and their advanced ones 11, 14 and 9."""


def searching(*team, **fields):
    table = at("scout", **fields)
    table.act(0, ScoutDistrict(DISTRICT))
    table.draw(*TILES)
    for card in team:
        table.act(0, JoinTeam(card))
    return table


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


def test_bo15_a_team_needs_a_card_however_many_gps_there_are():
    refused(searching(gps=9), SendTeam("wet-market", "simple"), "at least one card")


def test_bo15_the_icons_must_meet_the_challenge():
    refused(searching("scout", "tutor"), SendTeam("wet-market", "simple"), "add up to 5")
    refused(searching("scout", "apprentice"), SendTeam("wet-market", "advanced"), "add up to 9")


@pytest.mark.parametrize(("challenge", "food", "money"), [("simple", 1, 5), ("advanced", 2, 7)])
def test_bo15_the_tile_is_taken_face_up_with_the_reward_of_its_challenge(challenge, food, money):
    table = searching("scout", "apprentice", "tutor", "caretaker", "clerk", "mechanic")
    table.act(0, SendTeam("wet-market", challenge))
    assert (me(table).tiles, held(table), me(table).money) == (["wet-market"], {"food": food}, money)


def test_bo15_bo32_a_gps_is_three_icons_and_is_spent_and_a_face_down_tile_is_one_and_is_kept():
    refused(searching("tutor", gps=2, face_down_tiles=1), SendTeam("wet-market", "advanced"), "add up to 9")
    table = searching("tutor", gps=3, face_down_tiles=2)
    table.act(0, SendTeam("wet-market", "advanced"))
    assert (me(table).gps, me(table).face_down_tiles) == (1, 2)


def test_bo15_one_random_card_of_the_team_goes_to_hospital_and_the_turn_ends():
    table = searching("scout", "apprentice", "tutor")
    table.act(0, SendTeam("wet-market", "simple"))
    assert (table.waiting.items, table.waiting.count) == (("apprentice", "scout", "tutor"), 1)
    table.draw("scout")
    assert (me(table).hospital[-1], len(me(table).hand), asked(table)) == ("scout", 6, {1: "scout"})


def test_bo8_the_doctor_never_scouts():
    refused(searching(), JoinTeam("doctor"), "Doctor never scouts")


def test_bo15_a_team_is_made_of_hand_cards_each_once():
    refused(searching(), JoinTeam("hawker"), "from your hand")
    refused(searching("scout"), JoinTeam("scout"), "once")


def test_bo16_a_second_tile_of_a_kind_gives_its_reward_but_is_kept_face_down():
    table = searching("scout", "apprentice", tiles=["rice-store"])
    table.act(0, SendTeam("wet-market", "simple"))
    assert (me(table).tiles, me(table).face_down_tiles, held(table)) == (["rice-store"], 1, {"food": 1})


def test_bo16_a_probe_of_four_icons_takes_the_lowest_tile_face_down_with_no_reward():
    refused(searching("scout"), SendTeam("wet-market", "probe"), "add up to 4")
    table = searching("scout", "tutor")
    refused(table, SendTeam("tank-farm", "probe"), "lowest simple challenge")
    table.act(0, SendTeam("wet-market", "probe"))
    table.draw("tutor")
    assert (me(table).tiles, me(table).face_down_tiles, held(table), me(table).money) == ([], 1, {}, 4)
    assert "tutor" in me(table).hospital


def test_bo16_a_probed_tile_is_not_shown_to_those_who_never_saw_it():
    table = searching("scout", "tutor")
    table.act(0, SendTeam("wet-market", "probe"))
    [probed] = table.each(TileProbed)
    assert [probed.seen_by(Viewer(seat)) for seat in (0, 1)] == [probed, UnseenTileProbed(0, DISTRICT)]
    assert "wet-market" not in str(view(table, 1))


def test_bo32_there_are_seven_kinds_of_tile():
    assert len({tile.kind for tile in position().game.content.tiles}) == 7
