import pytest

from domain.games.ultramassive.actions import ActivateWormhole, OrbitChannel, PlaceToken
from domain.games.ultramassive.components.resources import (
    BlueGiant,
    MajorAntimatter,
    MinorAntimatter,
    Orbit,
    PrimordialBlackHole,
    Supergiant,
    Wormhole,
)
from tests.domain.games.ultramassive.positions import MAJOR, MINOR, kinds, lane, refusal, turns


@pytest.mark.parametrize(
    ("resource", "mass", "counters"),
    [
        (BlueGiant(), 2, 0),
        (Supergiant(), 3, 0),
        (PrimordialBlackHole(), 4, 0),
        (MajorAntimatter(), 4, 0),
        (MinorAntimatter(), 0, 1),
    ],
)
def test_um1_each_token_pays_its_worth(resource, mass, counters):
    table, hole = turns(resource, Orbit(5))
    table.act(0, PlaceToken(resource.token, "blue", 1))
    table.act(0, OrbitChannel("blue", 5))
    assert (hole.mass, hole.counters) == (1 + mass, counters)


def test_um2_matter_enters_on_space_1_of_either_channel():
    table, _ = turns(Supergiant())
    assert table.actions(0) == [PlaceToken("supergiant", "blue", 1), PlaceToken("supergiant", "pink", 1)]
    assert "enters on space 1 (UM2)" in refusal(table, PlaceToken("supergiant", "blue", 2))


def test_um2_a_card_may_name_another_space():
    table, _ = turns(Supergiant(space=4))
    assert table.actions(0) == [PlaceToken("supergiant", "blue", 4), PlaceToken("supergiant", "pink", 4)]


def test_um2_an_anomaly_may_add_a_space_for_matter_alone():
    table, hole = turns(Supergiant(), MinorAntimatter(), anomalies=("gate-1",))
    assert {action.space for action in table.actions(0)} == {1, 2}
    table.act(0, PlaceToken("supergiant", "pink", 2))
    assert hole.pink == lane({2: 3})
    assert {action.space for action in table.actions(0)} == {1}


def test_um2_a_stack_holds_8_and_no_more():
    table, hole = turns(Supergiant(), blue={1: 5}, pink={1: 6})
    assert "at most 8" in refusal(table, PlaceToken("supergiant", "pink", 1))
    table.act(0, PlaceToken("supergiant", "blue", 1))
    assert hole.blue == lane({1: 8})


@pytest.mark.parametrize("antimatter", [MAJOR, MINOR])
def test_um2_matter_is_never_placed_on_antimatter(antimatter):
    table, _ = turns(BlueGiant(), blue={1: antimatter})
    assert (
        refusal(table, PlaceToken("blue_giant", "blue", 1)) == "Matter is never placed on antimatter (UM2)."
    )


def test_um3_an_orbit_moves_every_stack_of_one_channel():
    table, hole = turns(Orbit(2), blue={1: 2, 2: MINOR, 3: 7}, pink={1: 4})
    table.act(0, OrbitChannel("blue", 2))
    assert (hole.blue, hole.pink) == (lane({3: 2, 4: MINOR, 5: 7}), lane({1: 4}))


def test_um3_the_innermost_stack_moves_first_and_nothing_pays_until_all_have_moved():
    table, hole = turns(Orbit(2), blue={1: MAJOR, 2: 3, 4: 6, 5: 2})
    orbited, *paid = table.act(0, OrbitChannel("blue", 2))
    assert [move.start for move in orbited.moves] == [5, 4, 2, 1]
    assert [event.stack for event in paid] == [2, 6, MAJOR]
    assert (hole.mass, hole.blue) == (13, lane({4: 3}))


def test_um3_a_reward_is_placed_on_the_channel_as_the_whole_orbit_leaves_it():
    table, hole = turns(Orbit(1), blue={1: 8, 2: MINOR}, anomalies=("rift-1",))
    table.act(0, OrbitChannel("blue", 1))
    table.act(0, PlaceToken("blue_giant", "blue", 1))
    assert hole.blue == lane({1: 2, 2: 8})


def test_um3_an_orbit_goes_its_full_distance_in_the_channel_that_a_card_names():
    table, _ = turns(Orbit(2, "pink"))
    assert table.actions(0) == [OrbitChannel("pink", 2)]
    assert "UM3" in refusal(table, OrbitChannel("pink", 1))


def test_um5_antimatter_enters_on_space_1_and_never_on_antimatter():
    table, _ = turns(MajorAntimatter(), blue={1: MINOR})
    assert table.actions(0) == [PlaceToken(MAJOR, "pink", 1)]
    assert refusal(table, PlaceToken(MAJOR, "blue", 1)) == "Antimatter is never placed on antimatter (UM5)."


def test_um5_an_anomaly_may_add_a_space_for_antimatter():
    table, _ = turns(MajorAntimatter(), anomalies=("gate-1", "gate-2"))
    assert {action.space for action in table.actions(0)} == {1, 2}


@pytest.mark.parametrize("resource", [MajorAntimatter(), MinorAntimatter()])
def test_um5_antimatter_placed_on_matter_annihilates_and_pays_nothing(resource):
    table, hole = turns(resource, blue={1: 8, 2: 3})
    events = table.act(0, PlaceToken(resource.token, "blue", 1))
    assert kinds(events) == ["TokenPlaced", "StacksAnnihilated"]
    assert (hole.blue, hole.mass, hole.counters, hole.mass_in_orbit) == (lane({2: 3}), 1, 0, 3)


@pytest.mark.parametrize(("start", "spaces"), [(1, 2), (2, 1), (5, 1), (4, 3)])
def test_um6_antimatter_is_absorbed_on_the_rift_or_by_the_black_hole(start, spaces):
    table, hole = turns(Orbit(spaces), pink={start: MINOR})
    table.act(0, OrbitChannel("pink", spaces))
    assert (hole.pink, hole.counters) == (lane({}), 1)


@pytest.mark.parametrize(("start", "spaces"), [(1, 3), (2, 2), (2, 3)])
def test_um6_passing_the_rift_does_nothing(start, spaces):
    table, hole = turns(Orbit(spaces), pink={start: MAJOR})
    table.act(0, OrbitChannel("pink", spaces))
    assert (hole.pink, hole.mass) == (lane({start + spaces: MAJOR}), 1)


def test_um6_a_wormhole_that_ends_on_the_rift_absorbs_antimatter():
    table, hole = turns(Wormhole(), blue={2: MAJOR})
    table.act(0, ActivateWormhole("blue"))
    assert (hole.blue, hole.pink, hole.mass) == (lane({}), lane({}), 5)


def test_um6_placing_antimatter_on_the_rift_does_not_absorb_it():
    table, hole = turns(MinorAntimatter(), anomalies=("rift-1", "rift-2", "rift-3"))
    table.act(0, PlaceToken(MINOR, "blue", 3))
    assert (hole.blue, hole.counters) == (lane({3: MINOR}), 0)


def test_um22_a_stack_rests_on_space_5_and_is_absorbed_beyond_it():
    table, hole = turns(Orbit(1), blue={4: 6, 5: 7})
    table.act(0, OrbitChannel("blue", 1))
    assert (hole.blue, hole.mass) == (lane({5: 6}), 8)


def test_um22_matter_ignores_the_rift():
    table, hole = turns(Orbit(1), blue={2: 6})
    table.act(0, OrbitChannel("blue", 1))
    assert (hole.blue, hole.mass) == (lane({3: 6}), 1)


def test_um23_a_wormhole_moves_space_2_to_space_3_of_the_other_channel():
    table, hole = turns(Wormhole(), pink={1: 2, 2: 5})
    assert "blue 2 is empty (UM23)" in refusal(table, ActivateWormhole("blue"))
    table.act(0, ActivateWormhole("pink"))
    assert (hole.blue, hole.pink) == (lane({3: 5}), lane({1: 2}))


def test_um23_matter_merges_up_to_8():
    table, hole = turns(Wormhole(), blue={2: 5, 3: 5}, pink={2: 4, 3: 3})
    assert "up to 8" in refusal(table, ActivateWormhole("pink"))
    table.act(0, ActivateWormhole("blue"))
    assert hole.pink == lane({2: 4, 3: 8})


@pytest.mark.parametrize(("moving", "resting"), [(MAJOR, 6), (6, MINOR)])
def test_um23_matter_and_antimatter_annihilate_before_the_rift_can_absorb(moving, resting):
    table, hole = turns(Wormhole(), blue={2: moving}, pink={3: resting})
    table.act(0, ActivateWormhole("blue"))
    assert (hole.blue, hole.pink, hole.mass, hole.counters) == (lane({}), lane({}), 1, 0)
    assert (hole.mass_in_orbit, hole.counters_in_orbit) == (0, 0)


def test_um23_antimatter_may_not_meet_antimatter():
    table, _ = turns(Wormhole(), blue={2: MAJOR}, pink={2: 2, 3: MINOR})
    assert "antimatter onto antimatter (UM23)" in refusal(table, ActivateWormhole("blue"))


def test_um23_a_wormhole_needs_an_activation():
    table, _ = turns(blue={2: 4})
    assert "nothing to gain" in refusal(table, ActivateWormhole("blue"))


def test_um32_an_empty_channel_may_be_orbited():
    table, hole = turns(Orbit(2), blue={2: MINOR})
    table.act(0, OrbitChannel("pink", 2))
    assert (hole.pending, hole.blue) == ((), lane({2: MINOR}))
