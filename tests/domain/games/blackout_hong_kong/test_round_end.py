import pytest

from domain.games.blackout_hong_kong.abilities import UseAbility
from domain.games.blackout_hong_kong.refreshing import HandRefreshed, Refresh
from domain.games.blackout_hong_kong.rewards import Forgo, ReclaimCube
from domain.games.blackout_hong_kong.securing import PlaceHouse
from domain.games.blackout_hong_kong.state import Claim
from domain.games.blackout_hong_kong.step import EndTurn
from tests.domain.games.blackout_hong_kong.kit import (
    asked,
    at,
    begin,
    give,
    me,
    position,
    refused,
    view,
)

KWAI_CHUNG = ["tsing-yi", "lai-king", "mei-foo"]
FOUR_CARDS = ["caretaker", "clerk", "doctor", "scout"]
ONE_OF_EACH_KIND = [
    "care-home",
    "rice-store",
    "boatyard",
    "tank-farm",
    "roof-tank",
    "comic-shop",
    "signal-box",
]
TABLE = [(0, 0), (1, 2), (2, 2), (3, 3), (4, 5), (5, 7), (6, 10), (7, 14)]


def finished(rival=None, **fields):
    """The result, when both seats have nothing but what is named."""
    table = position()
    for seat, own in enumerate((fields, rival or {})):
        give(table, seat, **{"hand": [], "slots": [[], [], [], []], "money": 0} | own)
    table.state.last_round = 1
    begin(table, "refresh")
    if table.actions(0):
        table.act(0, EndTurn())
    return table.waiting


def test_bo19_a_surrounded_district_gets_a_chosen_house_and_loses_its_tiles():
    table = at("secure", cubes=KWAI_CHUNG)
    assert len(table.actions(0)) == 5
    table.act(0, PlaceHouse("clinic"))
    district = view(table, None).districts["kwai-chung"]
    assert (district.claims, district.tile_count, me(table).vp) == ([Claim(0, "clinic")], 0, 3)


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
    assert table.state.secured == {"kwai-chung": [Claim(0, "clinic"), Claim(1, "bus-depot")]}


def test_bo19_two_districts_at_once_take_two_houses():
    table = at("secure", cubes=[*KWAI_CHUNG, "sham-tseng", "tai-mo-shan", "shing-mun"])
    table.act(0, PlaceHouse("clinic"))
    refused(table, PlaceHouse("clinic"), "remaining houses")
    table.act(0, PlaceHouse("bus-depot"))
    assert (len(table.state.secured), me(table).vp) == (2, 7 + 3)


def test_bo19_a_cube_stands_in_when_the_houses_are_gone():
    table = at("secure", cubes=KWAI_CHUNG, houses=[])
    assert (table.state.secured, me(table).supply) == ({"kwai-chung": [Claim(0, None)]}, 21)


@pytest.mark.parametrize(("action", "claims"), [(ReclaimCube("books"), [Claim(0, None)]), (Forgo(), [])])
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


def test_bo20_a_refresh_needs_at_most_four_cards_in_hand():
    assert asked(at("refresh", hand=FOUR_CARDS)) == {0: "refresh"}
    assert at("refresh", hand=[*FOUR_CARDS, "tutor"], checkmarks=["corner-shop"]).state.round == 2


def test_bo20_the_fullest_slot_returns_to_the_hand():
    table = at("refresh", hand=["clerk"])
    refused(table, Refresh(0), "most cards")
    table.act(0, Refresh(1))
    assert (me(table).hand, me(table).slots) == (["clerk", "hawker", "postman"], [["neighbour"], [], [], []])


def test_bo20_the_player_chooses_in_a_tie():
    table = at("refresh", hand=[], slots=[["tutor"], [], ["clerk"], []])
    assert table.actions(0) == [Refresh(0), Refresh(2), EndTurn()]


def test_bo20_without_a_refresh_there_are_no_checkmark_actions():
    table = at("refresh", hand=FOUR_CARDS, checkmarks=["corner-shop"])
    table.act(0, EndTurn())
    assert (table.state.round, me(table).money, len(me(table).hand)) == (2, 4, 4)


def test_bo20_bo35_after_a_refresh_each_checkmark_action_is_used_at_most_once():
    table = at("refresh", hand=FOUR_CARDS, checkmarks=["corner-shop", "soup-kitchen"], food=1)
    table.act(0, Refresh(1))
    table.act(0, UseAbility("corner-shop"))
    refused(table, UseAbility("corner-shop"), "once a refresh")
    table.act(0, UseAbility("soup-kitchen", 0))
    assert (me(table).money, me(table).vp, table.state.round) == (6, 3, 2)


def test_bo36_refreshes_are_chosen_at_once_and_carried_out_in_turn_order():
    table = position(hand=[])
    give(table, 1, hand=[])
    assert asked(begin(table, "refresh")) == {0: "refresh", 1: "refresh"}
    table.act(1, Refresh(1))
    table.act(0, Refresh(1))
    assert [event.seat for event in table.each(HandRefreshed)] == [0, 1]


def test_bo22_bo37_resources_and_batteries_sell_at_a_dollar_and_five_dollars_are_a_vp():
    assert finished(money=6, food=1, books=1, battery=2).scores == (2, 0)
    assert finished(money=6, food=1, battery=2).scores == (1, 0)


@pytest.mark.parametrize(("tiles", "vp"), TABLE)
def test_bo22_face_up_tiles_score_by_the_table(tiles, vp):
    assert finished(tiles=ONE_OF_EACH_KIND[:tiles], face_down_tiles=2).scores == (vp, 0)


def test_bo22_cards_in_hand_and_slots_score_but_not_hospital_or_objectives():
    slots = [["tutor"], ["scout"], [], []]
    result = finished(vp=20, hand=["hotelier"], slots=slots, hospital=["dockers"], objectives=["welder"])
    assert (result.scores, result.winners) == ((20 + 5 + 1 + 2, 0), (0,))


def test_bo22_bo37_the_money_left_after_buying_vp_breaks_ties():
    assert finished(money=11, rival={"vp": 2, "money": 2}).winners == (1,)
    assert finished(money=12, rival={"vp": 2, "money": 2}).winners == (0, 1)
