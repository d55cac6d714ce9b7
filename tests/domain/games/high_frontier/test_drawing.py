import re
from dataclasses import replace

import pytest

from api.pages.board_model import as_controls
from domain.games.high_frontier.actions import (
    BeginTrade,
    Bid,
    DeclineTrade,
    EndTurn,
    OfferCard,
    OfferFuel,
    Pass,
    Research,
    RiskHazard,
    SendTrade,
    TakeIncome,
    TradeCard,
    TradeWater,
)
from domain.games.high_frontier.drawing import kit
from domain.games.high_frontier.drawing.offer import draft_of
from domain.games.high_frontier.events.flying import DangerMet
from domain.games.high_frontier.rules.routes.planner import Planner
from projections.render.drawing import draw_board, draw_parts
from projections.render.wording import Wording
from tests.domain.games.high_frontier.positions import CONTENT, CREW, Position, parts


def offering(action, water=1):
    table = Position.new()
    table.stack("leo", "arcjet*", fuel=3)
    table.stack("leo", seat=1)
    table.state.players[1].water = water
    table.do(action)
    return table


def offer_panel(table, seat):
    board = draw_board(table.game, table.scene(seat))
    return " ".join(re.search(r'id="hf-offer">(.*?)</section>', board, re.DOTALL)[1].split())


@pytest.mark.parametrize(("seat", "to"), [(0, "Player 2"), (1, "you"), (None, "Player 2")])
def test_everyone_sees_the_side_that_is_offered(seat, to):
    panel = offer_panel(offering(OfferCard("arcjet", 1)), seat)
    assert f"Player 1 offers {to} a card at Low Earth orbit" in panel
    assert f'class="hf-name">{CONTENT.card["arcjet"].black.name}<' in panel


def test_an_offer_that_cannot_be_taken_says_why():
    assert "the fee in WT" in offer_panel(offering(OfferCard("arcjet", 1), water=0), 1)
    fuel = offer_panel(offering(OfferFuel(1, 1, 2), water=0), 1)
    assert "2 tanks of fuel" in fuel
    assert "cannot take it" not in fuel


@pytest.mark.parametrize("nonsense", ["", "99", "vesta", "thruster thruster refinery", "<b>"])
def test_the_board_is_drawn_whatever_is_picked(table, nonsense):
    table.stack("leo", CREW)
    picks = dict.fromkeys(["stack", "thruster", "to", "aim", "safe", "lot", "rival", "terms"], nonsense)
    for show, part in [(nonsense, "Flight plan"), ("research", "hf-decks"), ("trade", "You give")]:
        assert part in draw_board(table.game, table.scene(0, picks | {"show": show}))


def test_picked_terms_are_sent_as_one_list_and_an_offer_that_is_begun_goes_on(table):
    table.hand("vasimr", seat=1)
    picks = {"terms": "vasimr give-2 ask-1 vasimr"}
    draft = draft_of(CONTENT, table.scene(0, picks))
    assert draft.plays == [BeginTrade(1), TradeCard("vasimr"), TradeWater("give", 2), SendTrade()]
    assert [draft.stepped(0, 1), draft.stepped(1, 1), draft.stepped(1, -1)] == [
        "vasimr give-3",
        "vasimr ask-1",
        None,
    ]
    table.do(*draft.plays[:2])
    assert draft_of(CONTENT, table.scene(0, picks)).plays == draft.plays[2:]
    assert "You could not pay" in draft_of(CONTENT, table.scene(0, {"terms": "give-4"})).problem


def test_a_bid_is_one_field_on_the_board_and_in_the_list_of_choices(table):
    table.me.water = 32
    table.do(Research("thruster"))
    scene = table.scene(0)
    answers = draw_parts(table.game, scene).answers
    assert (answers.count("<select"), answers.count("<option"), answers.count("<button")) == (1, 33, 1)
    assert list(map(len, as_controls(scene.choices))) == [33, 33]


def test_a_won_auction_is_announced_and_a_hebrew_name_keeps_the_order_of_its_sentence(table):
    table.do(Research("thruster"), Bid(1), Pass())
    table.turn_up()
    assert "You won the auction: 1 card for 1 WT." in draw_board(table.game, table.scene(0))
    names = Wording(["דנה", "Bo"], {}, None).shown_names
    assert "\u2068דנה\u2069 won the auction" in draw_board(table.game, replace(table.scene(1), names=names))


def test_a_bidder_who_cannot_pay_the_penalty_is_offered_a_discard(table):
    table.hand("vasimr", seat=1)
    table.state.players[1].water = 1
    table.do(Research("thruster"), Bid(0))
    assert "Discard VASIMR to cut your penalty by 1 WT?" in draw_board(table.game, table.scene(1))


def test_no_auction_is_announced_once_the_match_is_over():
    table = Position.new(round_limit=1)
    table.do(EndTurn(), Research("thruster"), Bid(0), Pass())
    table.turn_up()
    table.do(EndTurn())
    assert "won the auction" not in draw_board(table.game, table.scene(0))


def test_a_declined_offer_leaves_the_trade_panel_open(table):
    table.do(TakeIncome(), BeginTrade(1), TradeWater("ask", 1), SendTrade(), DeclineTrade())
    assert "showing-trade" in draw_board(table.game, table.scene(0))


@pytest.mark.parametrize(
    ("place", "water", "advice"),
    [
        ("leo", 9, "Alpha needs 2 tanks more, which costs 2 WT."),
        ("leo", 1, "at 1 WT a tank. You have 1 WT: take income"),
        ("lunar-orbit", 9, "WT become fuel only at Low Earth orbit"),
        ("vesta", 9, "it must mine water"),
    ],
)
def test_a_route_that_lacks_fuel_says_how_to_get_it(table, place, water, advice):
    table.stack(place, CREW)
    table.me.water = water
    board = draw_board(table.game, table.scene(0, {"to": "shackleton"}))
    assert advice in board
    assert "Alpha could not claim it: that takes ISRU 2 or lower, and its lowest is 4." in board


def test_only_a_player_who_can_fly_is_told_to_plan_a_route(table):
    stack = table.stack("leo", CREW)
    assert "Choose a place" in draw_board(table.game, table.scene(0))
    assert "Choose a place" not in draw_board(table.game, replace(table.scene(0), choices=()))
    stack.place = "vesta"
    stranded = draw_board(table.game, table.scene(0))
    assert "Choose a place" not in stranded
    assert "Alpha cannot lift off." in stranded


def test_a_lost_rocket_is_announced_and_its_place_is_marked(table):
    table.stack("zodiacal-dust-band", CREW)
    table.apply([DangerMet(0, 1, "zodiacal-dust-band", "hazard")])
    table.do(RiskHazard())
    table.roll(1)
    board = draw_board(table.game, table.scene(0))
    assert "Your Alpha was wrecked at Zodiacal dust band" in board
    assert 'class="wreck"' in board
    assert set(table.game.marked_by(table.events[-2])) == {"zodiacal-dust-band", "rocket-0-1", CREW}


def test_scores_hide_a_rivals_tokens_and_add_up_at_the_end():
    table = Position.new(round_limit=1)
    table.claim("vesta", factory=True, project=True)
    table.me.tokens, table.me.consolation = [4, 2], 1
    mine, theirs = (draw_parts(table.game, table.scene(seat)) for seat in (0, 1))
    assert (mine.scores.totals, theirs.scores.totals, mine.round) == ([12, 0], ["≈11", 0], (1, 1))
    table.next_round()
    rows = draw_parts(table.game, table.scene(None)).scores.parts
    assert rows == {
        "VP from factories": [2, 0],
        "VP from projects": [3, 0],
        "VP tokens": [6, 0],
        "Empty bag": [1, 0],
    }
    assert table.waiting.scores == (12, 0)


def test_a_checklist_says_what_a_mission_lacks():
    listed = kit.checklist(CONTENT, parts("vasimr", "photovoltaic-wings", "rotary-drill-rover"))
    assert [each.text for each in listed] == [
        "Thruster lacks 1 cooling",
        "Robonaut",
        "No refinery",
        "No crew",
    ]


@pytest.mark.parametrize(
    ("card", "owned", "lot", "verdict"),
    [
        ("hall-thruster", [], [], "You lack generator 1"),
        ("hall-thruster", [], ["hall-thruster", "photovoltaic-wings"], "You can run it"),
        ("photovoltaic-wings", ["hall-thruster"], [], "Runs your thruster"),
        ("solar-moth", [], [], "Works alone"),
    ],
)
def test_a_card_on_offer_says_how_it_fits(card, owned, lot, verdict):
    assert kit.fit(CONTENT, card, parts(*owned), lot).text == verdict


def test_what_is_not_offered_says_why(table):
    table.stack("vesta", "hall-thruster")
    table.do(TakeIncome())
    drawing = draw_parts(table.game, table.scene(0))
    assert "one Earth action a turn" in drawing.not_offered["Boost"]
    assert drawing.not_offered["Fly"] == "Alpha cannot lift off. It has no working thruster."
    assert "Trade" not in drawing.not_offered
    assert "it lacks generator 1" in drawing.tray
    assert "A crew cannot be sold." in drawing.board


def test_the_map_stays_up_while_a_rivals_stack_is_away(table):
    stack = table.stack("leo", "solar-moth", seat=1)
    assert "showing-research" in draw_board(table.game, table.scene(0))
    stack.place = "lunar-orbit"
    assert "showing-map" in draw_board(table.game, table.scene(0))


def test_the_sites_that_a_stack_could_not_claim_are_faint():
    table = Position.new()
    assert " dry" not in draw_board(table.game, table.scene(0))
    table.stack("leo", CREW, fuel=3)
    sites = re.findall(r'id="hf-at-(\S+)"[^>]*class="site ([^"]*)"', draw_board(table.game, table.scene(0)))
    faint = {site for site, classes in sites if "dry" in classes.split()}
    isru = CONTENT.white[CREW].isru
    assert faint == {site.id for site in CONTENT.map.sites if site.hydration < isru} != set()


@pytest.mark.parametrize(("owner", "warning"), [(0, False), (1, True)])
def test_a_route_to_a_claimed_site_promises_no_claim(owner, warning):
    table = Position.new()
    table.stack("leo", CREW, fuel=3)
    table.claim("shackleton", seat=owner)
    board = draw_board(table.game, replace(table.scene(0), picks={"to": "shackleton"}))
    assert ("Player 2 has claimed it, so you cannot." in board, "A claim takes" in board) == (warning, False)
    site = re.search(r'<g id="hf-at-shackleton"[^>]*>', board)[0]
    assert ("Landing takes acceleration" in site, "a claim" in site) == (True, False)


def test_a_support_says_whether_it_runs_your_card_or_one_of_its_lot():
    yours = kit.fit(CONTENT, "flywheel-bank", tuple(parts("hall-thruster")), [])
    its_lots = kit.fit(CONTENT, "flywheel-bank", (), ["hall-thruster", "flywheel-bank"])
    assert (yours.text, its_lots.text) == ("Runs your thruster", "Runs the lot's thruster")


def test_a_site_that_full_tanks_cannot_reach_takes_two_searches(table, monkeypatch):
    searched = []
    monkeypatch.setattr(Planner, "route", lambda planner, *_: searched.append(planner.fuel))
    table.stack("leo", CREW)
    assert "No load of fuel" in draw_board(table.game, table.scene(0, {"to": "shackleton"}))
    assert searched == [0, 31]
