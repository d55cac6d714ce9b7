from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.with_orders import Match
from tests.support.browser import Visitors, screenshot
from tests.support.http import ok, until


@pytest.mark.long
def test_two_browsers_finish_a_match_with_orders_through_an_undo_and_a_restart(browser, own_server):
    visitors = Visitors(browser, own_server)
    by_order, in_person = Match(visitors, "gem-bids").play()
    visitors.close()
    assert (by_order >= 6, in_person >= 6, visitors.errors) == (True, True, [])


def test_an_order_is_offered_beside_the_question_that_it_answers_and_only_its_moves_show(server, visitors):
    ada, bo = server.match(clock={"bank": 3 * 86400, "increment": 86400})
    ada.act()
    page, rivals = visitors.at(ada, width=390), visitors.at(bo)
    page.click("#timely-orders summary")
    screenshot(page, "orders-390")
    page.get_by_role("button", name="Seal my bid").click()
    expect(rivals.locator("#history .move").first).to_contain_text("By order")
    assert (ok(ada.get("/orders"))["standing"], ok(bo.get("/orders"))["standing"]) == (["seal"], [])
    expect(page.locator("#own-orders")).to_have_text("Your orders: Seal my bid.")
    page.click("#more summary")
    expect(page.locator("#order-seal")).to_be_checked()
    screenshot(page, "orders-more-390")
    page.evaluate("for (const id of ['order-go-on', 'order-odd']) document.getElementById(id).click()")
    until(lambda: ok(ada.get("/orders"))["standing"] == ["odd", "seal", "go-on"])


def test_time_away_is_set_on_the_account_page_and_shows_at_the_table(server, visitors):
    ada, bo = server.match(clock={"seconds": 86400})
    rivals, account = visitors.at(bo), visitors.open("/me", ada.person)
    account.get_by_label("From now to the end of").fill(str(date.today() + timedelta(5)))
    account.get_by_role("button", name="Go away").click()
    expect(rivals.locator("#match")).to_contain_text("Away to")
    account.get_by_role("button", name="I am back").click()
    expect(rivals.locator("#match")).not_to_contain_text("Away to")
