"""Two seats of a game with secrets share a screen, and a third plays from elsewhere."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_accounts import look
from tests.browser.test_over_days import play_any
from tests.support.browser import idle


@pytest.fixture
def seats(server):
    home, rival = server.match(seats=["me", "me", "open"])
    home.settled()
    return home, rival


def shows_a_hand(page):
    """A hand that is hidden is drawn as a count of cards."""
    idle(page)
    return page.locator("#board .panel", has_text="cards").count() < 3 or "is dealt" in page.inner_text(
        "main"
    )


def uncover(page, number):
    page.get_by_role("link", name=f"I am Ada {number}").click()
    expect(page.locator("#cover")).to_be_visible()
    assert shows_a_hand(page)


def test_no_address_reload_or_back_shows_a_hand(visitors, seats):
    home, _ = seats
    page, match = visitors.at(home), f"/matches/{home.match}"
    look(page, "covered")
    uncover(page, 1)
    look(page, "uncovered")
    page.reload()
    assert not shows_a_hand(page)
    uncover(page, 1)
    # What the back/forward cache keeps is the page as `pagehide` leaves it.
    kept = "() => (dispatchEvent(new Event('pagehide')), document.getElementById('board').textContent)"
    assert page.evaluate(kept) == ""
    uncover(page, 1)
    page.click("#history > summary")
    page.locator("#history a.seq").first.click()
    page.wait_for_url("**/replay*")
    assert not shows_a_hand(page)
    page.go_back()
    assert not shows_a_hand(page)
    page.goto(f"{match}?seat=0")
    assert not shows_a_hand(page)
    for path in ("?seat=0&at=8", "/replay?seat=1&open=1", "/audit?seat=0"):
        assert "is dealt" not in page.request.get(match + path).text()


def test_a_covered_screens_replay_can_still_go_back(visitors, seats):
    home, _ = seats
    at = home.view()["version"]
    home.act()
    page = visitors.open(f"/matches/{home.match}/replay?seat=0&at={at}", home.person)
    expect(page.locator("#rewind")).to_be_visible()
    assert not shows_a_hand(page)


def test_with_no_script_the_covers_link_works_once(visitors, seats):
    home, _ = seats
    page = visitors.open(f"/matches/{home.match}", home.person, java_script_enabled=False)
    page.get_by_role("link", name="I am Ada 1").click()
    expect(page.locator("#history")).to_contain_text("is dealt")
    page.reload()
    expect(page.locator("#history")).not_to_contain_text("is dealt")


def test_undoing_the_other_seats_move_asks_and_waiting_for_a_rival_covers(visitors, seats):
    home, rival = seats
    page = visitors.at(home)
    uncover(page, 1)
    play_any(page)
    play_any(page)
    uncover(page, 2)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#confirm")).to_contain_text("Does its player agree?")
    page.click("#confirm button[value=yes]")
    expect(page.locator("#history")).to_contain_text("Ada 1 undoes")
    assert page.get_attribute("#match", "data-seat") != "0"
    play_any(page)
    play_any(page)
    uncover(page, 1)
    play_any(page)
    expect(page.locator("#status")).to_contain_text("Waiting for Bo")
    assert not shows_a_hand(page)
    look(page, "waiting-for-a-rival")
    uncover(page, 2)
    rival.act()
    expect(page.locator("#cover")).to_have_count(0)
    assert not shows_a_hand(page)


def test_a_screen_that_is_left_alone_covers_itself(visitors, seats):
    page = visitors.at(seats[0])
    page.clock.install()
    uncover(page, 1)
    page.clock.fast_forward("02:01")
    expect(page.locator("#status")).to_contain_text("Pass the screen")
    assert not shows_a_hand(page)
