"""A mission to Ceres, flown by clicking the map, and a trade."""

import re

import pytest
from playwright.sync_api import expect

from tests.api.test_high_frontier import TO_THEMIS
from tests.support.browser import await_turn, fits_its_window, idle, screenshot
from tests.support.http import Seat, ok, until

SEED = (4793).to_bytes(32, "big")
"""Deals the first player the crew and the four top cards of `KIT`."""
KIT = ["hall-thruster", "flywheel-bank", "rotary-drill-rover", "carbonyl-process", "lunar-pioneers"]


@pytest.fixture
def seats(server):
    ada, bo = server.person("Ada"), server.person("Bo")
    made = server.seeded_match(ada, "high-frontier", ["me", "open"], SEED)
    ok(bo.post(f"/matches/{made.id}/join", {"invite": made.invite, "entropy": ""}))
    return Seat(ada, made.id, 0), Seat(bo, made.id, 1)


def act(seat, kind, **fields):
    seat.act({"type": kind, **fields})


def end_round(*seats):
    for seat in seats:
        act(seat, "end_turn")


def click(page, target, confirm=False):
    """A selector that starts with #, or else the start of a button's name."""
    found = (
        page.locator(target)
        if target.startswith("#")
        else page.locator("#frame-stage, #game-answers, #actions").get_by_role("button", name=target)
    )
    found.first.click()
    if confirm:
        before = page.get_attribute("#match", "data-version")
        page.click("#confirm button[value=yes]")
        expect(page.locator("#match")).not_to_have_attribute("data-version", before)
    idle(page)


def catch_up(page, seat):
    expect(page.locator("#match")).to_have_attribute("data-version", str(seat.settled()["version"]))
    await_turn(page)


def pick_on_map(page, place):
    click(page, "#hf-map-zoom button:text('Fit')")
    click(page, f"#hf-at-{place} .body")


def view_box(page):
    return [round(float(each)) for each in page.get_attribute("#hf-map", "viewBox").split()]


def buy_the_kit(page, ada, bo):
    for deck in ("thruster", "generator", "reactor", "radiator"):
        click(page, f"#hf-decks .hf-card.{deck}")
    screenshot(page, "high-frontier-research")
    click(page, "#hf-research")
    screenshot(page, "high-frontier-auction")
    page.click("#timely-orders summary")
    page.locator("#timely-orders").get_by_label("In this auction, bid up to").select_option(label="2 WT")
    click(page, "#timely-group-1 button")
    for kind, fields in (("bid", {"amount": 2}), ("pass", {})):
        bo.when(lambda view: view["prompt"])
        act(bo, kind, **fields)
    expect(page.locator("#hf-news")).to_have_text("You won the auction: 4 cards for 2 WT.")
    expect(page.locator("#hf-news")).to_be_visible()
    for deck in ("robonaut", "refinery"):
        end_round(ada, bo)
        act(ada, "research", deck=deck)
        act(ada, "bid", amount=0)
        act(bo, "pass")
    spare = [card for card in ada.settled()["board"]["players"][0]["hand"] if card not in KIT]
    for sales in (spare, [], [], []):
        end_round(ada, bo)
        act(ada, "take_income")
        for card in sales:
            act(ada, "sell_card", card=card)
    end_round(ada, bo)


def test_a_mission_is_flown_from_auction_to_factory_by_clicking(visitors, seats):
    ada, bo = seats
    page = visitors.at(ada, reduced_motion="reduce")
    buy_the_kit(page, ada, bo)
    for card in KIT[2:]:
        act(ada, "boost", card=card, stack=1)
    catch_up(page, ada)
    click(page, "#hf-boost")
    # The list stays open for the next card.
    click(page, "Boost Flywheel Bank to Alpha")
    click(page, "Boost Hall Thruster to Alpha")
    rivals_page = visitors.at(bo)
    expect(rivals_page.locator(".recap-summary")).to_contain_text("boosts 5 cards to Alpha for")
    rivals_page.close()
    expect(page.locator("#hf-picked-stack")).to_contain_text("too little fuel")

    pick_on_map(page, "occator")
    expect(page.locator("#hf-navigator")).to_contain_text("needs 5 tanks more")
    expect(page.locator("#hf-cheapest")).to_contain_text("9 fuel steps")
    screenshot(page, "high-frontier-route")
    click(page, "Take on 5 tanks and fly", confirm=True)
    for _ in range(2):
        expect(page.locator("#hf-end-turn")).to_be_visible()
        end_round(ada, bo)
        catch_up(page, ada)
        expect(page.locator("#hf-map .reach").first).to_be_attached()
        click(page, "Go on to Occator")
        click(page, "Fly to", confirm=True)

    expect(page.locator("#hf-stack-1")).to_contain_text("on Occator")
    screenshot(page, "high-frontier-landed")
    click(page, "Claim Occator with Rotary Drill Rover")
    for target in ("Keep the", "Keep the", "#hf-decks .hf-card.reactor"):
        click(page, target)
    end_round(ada, bo)
    catch_up(page, ada)
    for target in ("Build a factory from", "Keep the", "Keep the"):
        click(page, target)
    expect(page.locator("#hf-at-occator")).to_have_attribute("data-help", re.compile("factory of Ada"))
    expect(page.locator("#hf-about-of-hand .hf-token")).to_have_count(4)
    screenshot(page, "high-frontier-factory")

    act(ada, "end_turn")
    rival = visitors.at(bo, width=390, reduced_motion="reduce")
    headline = rival.locator("#hf-news-occator")
    expect(headline).to_contain_text("Ada built a factory at Occator.")
    expect(headline).to_be_visible()
    screenshot(rival, "high-frontier-phone-headline")
    click(rival, "#hf-income")
    expect(headline).to_be_hidden()


def test_on_a_phone_a_hazard_stops_a_route_until_it_is_faced(visitors, seats):
    ada, bo = seats
    for _ in range(3):
        act(ada, "take_income")
        end_round(ada, bo)
    act(ada, "boost", card="lunar-pioneers", stack=1)
    page = visitors.at(ada, width=390, reduced_motion="reduce")
    before = view_box(page)
    page.hover("#hf-at-leo .body")
    page.mouse.down()
    page.mouse.move(20, page.locator("#hf-at-leo .body").bounding_box()["y"])
    page.mouse.up()
    assert view_box(page)[0] > before[0]
    expect(page.locator("#hf-navigator")).to_have_attribute("data-to", "")
    page.hover("#hf-map")
    page.mouse.wheel(0, -100)  # Without Ctrl it is the page's.
    page.keyboard.down("Control")
    page.mouse.wheel(0, -10)  # A trackpad's step.
    page.keyboard.up("Control")
    assert until(lambda: 1 - view_box(page)[2] / before[2]) == pytest.approx(0.02, abs=0.002)
    page.locator("#hf-at-fortuna").press("Enter")
    expect(page.locator("#hf-cheapest")).to_contain_text("a wreck at Zodiacal dust band (1 in 6)")
    screenshot(page, "high-frontier-phone-route")
    assert page.locator("#hf-navigator").evaluate("(panel) => panel.scrollHeight <= panel.clientHeight")
    expect(page.locator("#hf-end-turn")).to_be_in_viewport()
    click(page, "Take on 5 tanks and fly", confirm=True)
    expect(page.locator("#hf-stack-1")).to_contain_text("at Zodiacal dust band")
    expect(page.get_by_role("button", name="Roll for the hazard").first).to_be_in_viewport()
    screenshot(page, "high-frontier-phone-hazard")
    click(page, "Hire a tiger team")
    click(page, "#hf-at-nysa-crossing .body")
    click(page, "Go on to Fortuna")
    click(page, "Fly to Fortuna", confirm=True)
    expect(page.locator("#hf-stack-1")).to_contain_text("on Fortuna")
    assert fits_its_window(page)


def test_a_trade_is_put_together_by_quick_clicks_and_accepted(visitors, seats):
    ada, bo = seats
    act(ada, "research", deck="thruster")
    act(ada, "bid", amount=0)
    act(bo, "pass")
    act(ada, "end_turn")
    page = visitors.at(bo, reduced_motion="reduce")
    page.locator("#hf-show-trade").press("Enter")
    idle(page)
    # Each click comes before the drawing that the last one asked for.
    clicks = ["hf-term-hall-thruster", "hf-water-1-more", "hf-water-1-more"]
    page.evaluate("(ids) => ids.forEach((id) => document.getElementById(id).click())", clicks)
    expect(page.locator("#hf-terms")).to_contain_text("You give 2 WT for Hall Thruster.")
    page.locator("#hf-send").press("Enter")
    idle(page)
    assert ada.settled()["prompt"]["text"] == "Bo offers you 2 WT for Hall Thruster."
    act(ada, "accept_trade")
    expect(page.locator("#frame-recap")).to_contain_text("Ada accepts 2 WT from Bo, and gives Hall Thruster.")
    page.locator("#hf-own-hall-thruster").press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("Boost Hall Thruster to Alpha for 1 WT")


def test_a_rivals_flight_is_drawn_and_brought_into_view(visitors, seats):
    ada, bo = seats
    act(ada, "boost", card="lunar-pioneers", stack=1)
    act(ada, "load_fuel", stack=1, tanks=3)
    end_round(ada, bo)
    act(ada, "start_move", stack=1, thruster="lunar-pioneers")
    for space in ("polar-climb", "polar-exit", "earth-moon-l1", "lunar-orbit"):
        act(ada, "enter", space=space)
    act(ada, "end_move")
    act(ada, "end_turn")
    page = visitors.at(bo, width=390, reduced_motion="reduce")
    trail = page.locator("#hf-map .trail")
    expect(trail).to_have_attribute("points", re.compile(r"^650,690( \S+){3} 906,690$"))
    expect(trail).to_be_visible()
    expect(page.locator("#hf-rocket-0-1.marked")).to_be_in_viewport(ratio=1)
    screenshot(page, "high-frontier-phone-rival")


def test_a_far_flight_takes_the_map_until_the_player_goes_back(visitors, seats):
    ada, bo = seats
    act(ada, "take_income")
    act(ada, "end_turn")
    act(bo, "boost", card=bo.settled()["board"]["players"][1]["hand"][0], stack=1)
    act(bo, "end_turn")
    act(ada, "boost", card="lunar-pioneers", stack=1)
    act(ada, "load_fuel", stack=1, tanks=5)
    for leg in TO_THEMIS[:2]:
        end_round(ada, bo)
        act(ada, "start_move", stack=1, thruster="lunar-pioneers")
        for space in leg.split():
            act(ada, "enter", space=space)
        act(ada, "end_move")
    act(ada, "end_turn")
    page = visitors.at(bo, width=390, reduced_motion="reduce")
    expect(page.locator("#hf-rocket-0-1")).to_be_in_viewport()
    screenshot(page, "high-frontier-phone-far")
    page.click("#hf-back")
    expect(page.locator("#hf-rocket-1-1")).to_be_in_viewport()
    expect(page.locator("#hf-back")).to_be_hidden()
