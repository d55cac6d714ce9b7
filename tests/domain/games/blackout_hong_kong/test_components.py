from collections import Counter
from copy import deepcopy

import pytest

from domain.games.blackout_hong_kong.game import BlackoutHongKong
from domain.packs.content import content_of, standard_content, standard_pack
from domain.packs.source import BadPack

CONTENT = standard_content(BlackoutHongKong)


def test_the_box_holds_every_component():
    parts = (
        "objectives",
        "starting_volunteers",
        "emergency_plans",
        "player_cards",
        "tiles",
        "houses",
        "power_goals",
    )
    assert [len(getattr(CONTENT, part)) for part in parts] == [72, 8, 4, 12, 48, 5, 2]
    assert [len(plan.goals) for plan in CONTENT.emergency_plans] == [3] * 4
    assert Counter(bool(card.cubes) for card in CONTENT.player_cards) == {True: 8, False: 4}
    assert {len(district.ring) for district in CONTENT.districts} == {3, 4, 5, 6, 7}
    assert list(CONTENT.routes) == ["A", "B", "C", "D"]


def test_no_two_objectives_or_tiles_are_alike():
    assert len({each.name for each in (*CONTENT.all_cards, *CONTENT.tiles)}) == len(CONTENT.all_cards) + 48
    assert len({(card.colour, card.goals) for card in CONTENT.objectives}) == 72
    assert len({(tile.simple, tile.advanced) for tile in CONTENT.tiles}) == 48


def test_starting_slots_hold_no_choice_because_one_cube_volunteers_of_a_colour_are_alike():
    assert len({(card.colour, card.search, card.vp) for card in CONTENT.player_cards if card.cubes == 1}) == 3


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda pack: pack["crossings"].append(["jordan", "atlantis"]), "no location atlantis"),
        (lambda pack: pack.update(crossings=[]), "join every location"),
        (lambda pack: pack["locations"][0].update(crisis="A"), "two centres"),
        (lambda pack: pack["tiles"].pop(), "3 scout tiles"),
        (lambda pack: pack["dice"].update(red=["food"] * 6), "three different faces"),
        (lambda pack: pack["plans"][0].update(id="doctor"), "'doctor' appears 2 times"),
        (lambda pack: pack["plans"][0]["goals"][0].update(route="Z"), "not on the map"),
        (lambda pack: pack["volunteers"][0].update(cubes=0), "show cubes"),
        (lambda pack: pack["houses"][0].update(ability={"gain": {"checkmarks": 1}}), "cannot give another"),
        (lambda pack: pack.update(volunteers=[]), "at least 48"),
    ],
)
def test_a_faulty_pack_is_refused_with_its_fault(spoil, message):
    pack = deepcopy(standard_pack(BlackoutHongKong))
    spoil(pack)
    with pytest.raises(BadPack, match=message):
        content_of(BlackoutHongKong, pack)
