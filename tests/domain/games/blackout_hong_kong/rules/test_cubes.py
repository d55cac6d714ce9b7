import pytest

from domain.games.blackout_hong_kong.actions import (
    Forgo,
    MeetGoal,
    PlaceCube,
    ReclaimCube,
)
from tests.domain.games.blackout_hong_kong.positions import (
    at,
    held,
    listed,
    me,
    placing_blue,
    position,
    refused,
)


@pytest.mark.parametrize(("location", "spent"), [("lion-rock", 0), ("ho-man-tin", 1), ("lai-king", 2)])
def test_bo11_a_cube_is_free_next_to_ones_own_and_costs_a_transport_for_each_skip(location, spent):
    table = placing_blue()
    table.act(0, PlaceCube(location))
    assert (me(table).cubes, me(table).transport) == (["lok-fu", location], 5 - spent)


def test_bo11_a_cube_goes_on_the_named_colour_with_rivals_but_never_with_ones_own():
    table = placing_blue(cubes=["lok-fu", "lion-rock"])
    refused(table, PlaceCube("prince-edward"), "must go on blue")
    refused(table, PlaceCube("lion-rock"), "never one of your own")
    table.act(0, PlaceCube("kai-tak"))
    assert all("kai-tak" in player.cubes for player in table.state.players)


def test_bo11_with_cubes_on_all_of_a_colour_another_colour_is_used():
    blue = [place.id for place in position().game.content.locations if place.colour == "blue"]
    assert listed(placing_blue(cubes=blue[1:]), PlaceCube) == [PlaceCube(blue[0])]
    assert len(listed(placing_blue(cubes=blue), PlaceCube)) == 35 - len(blue)


def test_bo11_some_rewards_allow_any_colour():
    table = at("objectives", objectives=["market-porter"], food=1)
    table.act(0, MeetGoal("market-porter"))
    assert len(listed(table, PlaceCube)) == 34


def test_bo39_a_cube_may_be_declined():
    table = placing_blue()
    table.act(0, Forgo())
    assert (me(table).cubes, table.state.phase) == (["lok-fu"], "scout")


def test_bo31_a_cube_for_the_map_comes_off_the_rondel_when_none_is_left():
    table = at("objectives", objectives=["wholesaler"], books=24)
    table.act(0, MeetGoal("wholesaler"))
    table.act(0, ReclaimCube("books"))
    table.act(0, PlaceCube("beacon-hill"))
    assert (held(table), len(me(table).cubes)) == ({"books": 23}, 2)
