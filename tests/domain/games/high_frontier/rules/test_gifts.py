from domain.games.high_frontier.actions import (
    AcceptOffer,
    OfferCard,
    OfferFuel,
    RefuseOffer,
)
from tests.domain.games.high_frontier.positions import CREW, parts


def meet(table):
    return table.stack("vesta", "arcjet", "vasimr", CREW, fuel=3), table.stack("vesta", seat=1)


def test_hf16_hf38_a_card_changes_owner_by_consent_and_the_receiver_pays_the_bank(table):
    _, theirs = meet(table)
    table.do(OfferCard("arcjet", 1))
    assert (table.asked, theirs.parts) == ((1, "offer"), ())
    table.do(AcceptOffer(1))
    assert theirs.parts == parts("arcjet")
    assert [player.water for player in table.state.players] == [4, 3]


def test_hf38_fuel_changes_owner_with_no_fee(table):
    mine, theirs = meet(table)
    table.do(OfferFuel(1, 1, 2), AcceptOffer(1))
    assert (mine.fuel, theirs.fuel, table.state.players[1].water) == (1, 2, 4)


def test_hf38_a_receiver_who_cannot_pay_can_only_refuse(table):
    meet(table)
    table.state.players[1].water = 0
    table.do(OfferCard("arcjet", 1))
    assert table.actions(1) == [RefuseOffer()]


def test_hf38_a_refused_offer_is_not_repeated_that_turn(table):
    meet(table)
    table.do(OfferCard("arcjet", 1), RefuseOffer(), OfferFuel(1, 1, 1), RefuseOffer())
    table.refuses(OfferCard("arcjet", 1), "not repeated")
    table.refuses(OfferFuel(1, 1, 2), "not repeated")
    assert table.allows(OfferCard("vasimr", 1))
    table.next_round()
    assert table.allows(OfferCard("arcjet", 1))


def test_hf45_a_gift_needs_a_stack_in_the_same_place_and_is_never_a_crew(table):
    _, theirs = meet(table)
    table.refuses(OfferCard(CREW, 1), "does not change owner")
    theirs.place = "psyche"
    table.refuses(OfferCard("arcjet", 1), "same place")
