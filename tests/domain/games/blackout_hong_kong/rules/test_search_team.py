import pytest

from domain.contract.event import Viewer
from domain.games.blackout_hong_kong.actions import JoinTeam, SendTeam
from domain.games.blackout_hong_kong.events.search_team import TileProbed, UnseenTileProbed
from tests.domain.games.blackout_hong_kong.positions import (
    DISTRICT,
    asked,
    held,
    me,
    refused,
    searching,
    view,
)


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
