"""A round of ULTRAMASSIVE, by clicking the board: one player on a laptop and one on a phone."""

import re

from playwright.sync_api import expect

from tests.support.browser import await_turn, fits_its_window, idle, screenshot, version
from tests.support.http import Seat, ok


def start(server):
    ada, bo = server.person("Ada"), server.person("Bo")
    made = server.seeded_match(ada, "ultramassive", ["me", "open"], bytes(32))
    ok(bo.post(f"/matches/{made.id}/join", {"invite": made.invite, "entropy": ""}))
    return Seat(ada, made.id, 0), Seat(bo, made.id, 1)


def click(page, selector):
    page.locator(selector).locator("visible=true").first.click()
    idle(page)


def channels(page, where):
    return page.get_attribute(f"{where} .um-disc", "aria-label")


def mass(page):
    return int(page.locator(".um-mine .um-mass").first.text_content())


def aim_and_confirm(page, confirm):
    """Returns the mass that the preview promised, which must be gained on confirming and no sooner."""
    version_before, mass_before = version(page), mass(page)
    click(page, ".um-aim")
    forecast = page.locator(".um-forecast:visible").inner_text()
    promised = sum(map(int, re.findall(r"\+(\d+) mass", forecast)))
    assert version(page) == version_before
    if promised:
        screenshot(page, f"ultramassive-preview-{page.viewport_size['width']}")
    click(page, confirm)
    assert mass(page) == mass_before + promised
    return promised


def gain_all(page, confirm):
    promised = 0
    while page.locator(".um-now").count():
        if page.locator(".um-aim").count():
            promised += aim_and_confirm(page, confirm)
        else:
            click(page, ".um-console [data-plays]")
    return promised


def test_two_players_play_a_round_by_clicking(server, visitors):
    seats = start(server)
    laptop, phone = pages = [visitors.at(seats[0]), visitors.at(seats[1], width=390)]

    for _ in range(4):
        (picker,) = seats[0].settled()["waiting"]["seats"]
        click(pages[picker], ".um-offer.um-live")
    promised = 0
    for page in pages:
        await_turn(page)
        promised += gain_all(page, confirm=".um-forecast button")

    # Both play at once, and Undo takes back only one's own card.
    for page in pages:
        click(page, ".um-card.um-live")
    expect(phone.locator(".um-mine .um-disc")).to_be_in_viewport(ratio=1)
    click(laptop, "#undo button")
    expect(laptop.locator(".um-card")).to_have_count(5)
    expect(laptop.locator(".um-rivals .um-played li:not(.um-slot)")).to_have_count(1)
    expect(phone.locator(".um-rivals .um-played")).to_have_count(0)

    gain_all(phone, confirm=".um-again")
    click(phone, ".um-console >> text=End turn early")
    click(phone, "#confirm button[value=yes]")
    expect(laptop.locator(".um-rivals")).to_contain_text("Turn over")
    for _ in range(3):
        laptop.locator(".um-card.um-live").first.press("Enter")
        idle(laptop)
        promised += gain_all(laptop, confirm=".um-again")
    click(laptop, ".um-console >> text=End turn")

    for page in pages:
        expect(page.locator(".um-rounds [aria-current]")).to_contain_text("Round 2")
        expect(page.locator(".um-card")).to_have_count(5)
        assert fits_its_window(page)
    assert promised > 0
    assert channels(laptop, ".um-mine") == channels(phone, ".um-rivals")
