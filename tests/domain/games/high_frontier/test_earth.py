"""Income, research, auctions and boosting."""

import pytest

from domain.games.high_frontier.actions import (
    Bid,
    BidUpTo,
    Boost,
    Decommission,
    EndMove,
    EndTurn,
    LoadFuel,
    Pass,
    Research,
    SellCard,
    TakeIncome,
    UnloadFuel,
)
from tests.domain.games.high_frontier.positions import CREW, CREWS, Position, parts


def water(table):
    return [player.water for player in table.state.players]


@pytest.mark.parametrize(
    ("first", "others"),
    [
        ([TakeIncome()], [TakeIncome(), Research("thruster"), Boost(CREW, 1)]),
        ([Boost(CREW, 1)], [TakeIncome(), Research("thruster")]),
        ([Research("thruster"), Bid(0), Pass()], [TakeIncome(), Research("refinery"), Boost(CREW, 1)]),
    ],
)
def test_hf1_one_terrestrial_action_a_turn(table, first, others):
    table.do(*first)
    table.turn_up()
    for action in others:
        table.refuses(action, "one Earth action")
    table.next_round()
    assert all(table.allows(action) for action in others)


def test_hf1_boosting_is_over_once_a_stack_has_moved(table):
    table.hand("solar-moth")
    table.do(Boost(CREW, 1))
    table.fly(CREW)
    table.do(EndMove())
    table.refuses(Boost("solar-moth", 2), "one Earth action")


def test_hf2_income_is_two_and_cards_sell_for_three_two_and_one(table):
    table.hand("arcjet", "vasimr", "pebble-bed", "moving-belt")
    totals = []
    for action in (TakeIncome(), SellCard("arcjet"), SellCard("vasimr"), SellCard("pebble-bed")):
        table.do(action)
        totals.append(table.me.water)
    assert totals == [6, 9, 11, 12]
    assert table.state.decks["thruster"].pile.bottom == ["arcjet", "vasimr"]
    table.refuses(SellCard("moving-belt"), "3 at most")


def test_hf2_cards_sell_only_with_income_and_a_crew_never(table):
    table.hand("arcjet")
    table.refuses(SellCard("arcjet"), "after taking income")
    table.do(TakeIncome())
    table.refuses(SellCard(CREW), "crew cannot be sold")


def test_hf3_a_lot_is_a_top_card_with_any_supports(table):
    table.show("vasimr", "flywheel-bank", "moving-belt")
    table.refuses(Research("thruster", ("refinery",)), "A lot is")
    table.do(Research("thruster", ("generator", "radiator")), Bid(0), Pass())
    assert table.me.hand == [CREW, "vasimr", "flywheel-bank", "moving-belt"]


def test_hf3_the_auctioneer_pays_for_cards_held_from_the_same_decks(table):
    table.hand("arcjet", "pebble-bed")
    table.stack("leo", "flywheel-bank")
    table.do(Research("thruster", ("generator",)))
    assert water(table) == [2, 4]


def test_hf3_the_auctioneer_must_afford_the_penalty(table):
    table.hand("arcjet")
    table.me.water = 0
    table.refuses(Research("thruster"), "cannot pay the 1 WT")
    assert table.allows(Research("robonaut"))


@pytest.mark.parametrize(("bids", "left"), [([Pass()], 4), ([Bid(1), Bid(1), Bid(2), Bid(2)], 2)])
def test_hf3_the_others_pay_the_penalty_once_and_only_if_they_bid(table, bids, left):
    table.hand("arcjet", "vasimr", seat=1)
    table.do(Research("thruster"), Bid(0), *bids)
    assert table.state.auction is None
    assert water(table)[1] == left


def test_hf4_boosting_costs_the_mass_and_shows_the_white_side_in_leo(table):
    table.hand("carbonyl-process", "vasimr")
    table.do(Boost("carbonyl-process", 1))
    table.refuses(Boost("vasimr", 1), "costs 2 WT")
    table.do(Boost(CREW, 1))
    assert table.me.water == 0
    assert (table.me.stacks[1].place, table.me.stacks[1].parts) == ("leo", parts("carbonyl-process", CREW))


def test_hf4_a_card_is_not_boosted_to_a_stack_elsewhere(table):
    table.stack("lunar-orbit")
    table.refuses(Boost(CREW, 1), "stack at Low Earth orbit")


def test_hf33_each_player_starts_with_four_water_and_a_crew():
    players = Position.new(5).state.players
    assert [(player.water, player.hand) for player in players] == [(4, [crew]) for crew in CREWS]


def test_hf33_water_and_fuel_convert_in_leo_only(table):
    home, _ = table.stack("leo"), table.stack("lunar-orbit", fuel=2)
    table.do(LoadFuel(1, 4), UnloadFuel(1, 1))
    assert (home.fuel, table.me.water) == (3, 1)
    table.refuses(LoadFuel(1, 2), "no more than the 1")
    table.refuses(UnloadFuel(2, 1), "only in low Earth orbit")
    table.refuses(LoadFuel(2, 1), "only in low Earth orbit")


def test_hf34_bidding_goes_round_in_seat_order_and_a_pass_is_final():
    table = Position.new(3)
    table.do(EndTurn(), Research("thruster"))
    speakers = []
    for action in (Bid(0), Pass(), Bid(1), Bid(1), Bid(2), Pass()):
        speakers.append(table.asked[0])
        table.do(action)
    assert speakers == [1, 2, 0, 1, 0, 1]
    assert water(table) == [2, 6, 4]


def test_hf34_the_auctioneer_wins_ties_and_pays_the_bank(table):
    table.do(Research("thruster"), Bid(0), Bid(2), Bid(2))
    table.refuses(Bid(2), "Only the auctioneer may match")
    table.do(Pass())
    assert water(table) == [2, 4]
    assert "arcjet" in table.me.hand


def test_hf34_the_auctioneer_must_open(table):
    table.do(Research("thruster"))
    table.refuses(Pass(), "opens the bidding")


def test_hf34_bid_and_penalty_must_be_affordable(table):
    table.hand("vasimr", seat=1)
    table.do(Research("thruster"), Bid(0))
    table.refuses(Bid(4), "3 WT at most")
    table.refuses(BidUpTo(4), "3 WT at most")
    assert table.allows(Bid(3))


@pytest.mark.parametrize(
    ("limits", "winner", "after"),
    [((3, 2, 1), 0, [2, 4, 4]), ((3, 3, 2), 0, [1, 4, 4]), ((1, 4, 2), 1, [7, 1, 4])],
)
def test_hf34_standing_bids_settle_an_auction_in_one_visit_each(limits, winner, after):
    table = Position.new(3)
    table.do(Research("thruster"), BidUpTo(limits[0]), BidUpTo(limits[1]))
    table.do(BidUpTo(limits[2]) if limits[2] > 1 else Pass())
    assert "arcjet" in table.state.players[winner].hand
    assert water(table) == after


def test_hf40_a_black_card_comes_back_to_hand_and_is_boosted_white(table):
    table.stack("vesta", "vasimr*")
    table.do(Decommission("vasimr"), Boost("vasimr", 2))
    assert table.me.stacks[2].parts == parts("vasimr")


def test_hf40_cards_put_at_the_bottom_come_up_last_and_in_order(table):
    deck = table.state.decks["radiator"]
    first, second, *rest = deck.pile.undrawn
    table.hand(first, second)
    table.hand(*rest, seat=1)
    table.do(TakeIncome(), SellCard(second), SellCard(first))
    table.next_round()
    table.do(Research("radiator"), Bid(0))
    assert table.waiting.items == (second,)


def test_hf40_an_empty_deck_cannot_be_researched(table):
    deck = table.state.decks["radiator"]
    table.hand(*deck.pile.undrawn, deck.top, seat=1)
    table.refuses(Research("thruster", ("radiator",)), "radiator deck is empty")
