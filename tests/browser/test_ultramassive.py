"""A round of ULTRAMASSIVE, played on the board: one player on a laptop and one on a phone."""

import re

from playwright.sync_api import expect

from tests.support.browser import await_turn, fits_its_window, idle
from tests.support.http import Seat, ok


def start(server):
    ada, bo = server.person("Ada"), server.person("Bo")
    made = server.seeded_match(ada, "ultramassive", ["me", "open"], bytes(32))
    ok(bo.post(f"/matches/{made.id}/join", {"invite": made.invite, "entropy": ""}))
    return Seat(ada, made.id, 0), Seat(bo, made.id, 1)


def press(page, selector):
    """By keyboard on the laptop. On the phone, a finger first sees a move on the board."""
    control = page.locator(selector).locator("visible=true").first
    if page.viewport_size["width"] > 600:
        control.press("Enter")
    else:
        control.locator(".um-hit").or_(control).last.tap()
        if page.is_visible("#frame-preview"):
            page.locator("#frame-preview [value=yes]").press("Enter")
    idle(page)


def mass(page):
    return int(page.locator(".um-mine .um-mass").first.text_content())


def gain_all(page):
    """Returns the mass that the bar promised, which each move must bring."""
    total = 0
    while page.locator(".um-now").count():
        answer = page.locator(".um-answers button:visible").first.inner_text()
        promised, before = sum(map(int, re.findall(r"\+(\d+) mass", answer))), mass(page)
        press(page, ".um-aim" if page.locator(".um-aim").count() else ".um-answers button")
        assert mass(page) == before + promised
        total += promised
    return total


def test_two_players_play_a_round_with_their_hands_in_sight(server, visitors):
    seats = start(server)
    laptop = visitors.at(seats[0], reduced_motion="reduce")
    phone = visitors.at(seats[1], width=390, has_touch=True, reduced_motion="reduce")
    pages = [laptop, phone]

    for _ in range(4):
        (picker,) = seats[0].settled()["waiting"]["seats"]
        press(pages[picker], ".um-offer.um-live")
    promised = 0
    for page in pages:
        await_turn(page)
        promised += gain_all(page)

    # Both play at once, and Undo takes back only one's own card.
    for page in pages:
        press(page, ".um-card.um-live")
        expect(page.locator(".um-mine .um-disc")).to_be_in_viewport(ratio=1)
        expect(page.locator(".um-cards")).to_be_in_viewport(ratio=1)
    press(laptop, "#undo button")
    expect(laptop.locator(".um-card")).to_have_count(5)
    expect(laptop.locator(".um-rivals .um-played li:not(.um-slot)")).to_have_count(1)
    expect(phone.locator(".um-rival-list .um-played")).to_have_count(0)

    gain_all(phone)
    press(phone, "text=End turn early")
    phone.locator("#confirm [value=yes]").press("Enter")
    for _ in range(3):
        press(laptop, ".um-card.um-live")
        promised += gain_all(laptop)
    press(laptop, ".um-end")

    for page in pages:
        expect(page.locator("#round")).to_have_text("Round 2 of 6")
        expect(page.locator(".um-card")).to_have_count(5)
        assert fits_its_window(page)
    assert promised > 0
    expect(laptop.locator(".um-rivals .um-disc")).to_be_in_viewport(ratio=1)
    phone.tap("#drawer-rivals > summary")
    rival = phone.locator(".um-rival-list .um-disc")
    expect(rival).to_be_in_viewport(ratio=1)
    expect(rival).to_have_attribute("aria-label", laptop.get_attribute(".um-mine .um-disc", "aria-label"))
    expect(rival.locator(".marked").first).to_be_visible()
