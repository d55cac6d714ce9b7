import pytest

from domain.games.blackout_hong_kong.actions import EndTurn, Procure
from tests.domain.games.blackout_hong_kong.positions import deploying, held, me, refused


def test_bo7_a_volunteer_gathers_at_the_die_of_its_colour():
    table = deploying("tutor", "apprentice", "clerk")
    for card, good in (("clerk", "medipack"), ("tutor", "books"), ("apprentice", "food")):
        table.act(0, Procure(card, good))
    assert (held(table), me(table).transport) == ({"medipack": 1, "food": 1, "books": 1}, 5)


@pytest.mark.parametrize(("good", "spent"), [("water", 1), ("medipack", 1), ("food", 2), ("tools", 3)])
def test_bo7_each_space_either_way_round_costs_one_transport_and_the_die_stays(good, spent):
    table = deploying("tutor")
    table.act(0, Procure("tutor", good))
    assert (held(table), me(table).transport, table.state.dice["yellow"]) == ({good: 1}, 5 - spent, "books")


def test_bo7_cards_are_optional_and_stay_on_their_slots():
    table = deploying("tutor", "mechanic")
    table.act(0, EndTurn())
    assert (held(table), me(table).money) == ({}, 4)
    assert me(table).slots[:2] == [["neighbour", "tutor"], ["hawker", "postman", "mechanic"]]


def test_bo7_only_this_rounds_cards_are_used_and_once_each():
    table = deploying("tutor", "clerk")
    table.act(0, Procure("tutor", "books"))
    refused(table, Procure("tutor", "books"), "once each")
    refused(table, Procure("neighbour", "books"), "this round")


def test_bo4_missing_transport_costs_one_vp_each_even_below_zero():
    table = deploying("tutor", transport=1)
    table.act(0, Procure("tutor", "tools"))
    assert (me(table).transport, me(table).vp) == (0, -2)
