from playwright.sync_api import expect

from tests.support.browser import fits_its_window, idle, screenshot
from tests.support.http import play_out


def drawn(page):
    return page.text_content("#board").split()


def test_an_undo_across_a_roll_is_agreed_and_the_audit_shows_both_lines(server, visitors):
    ada, bo = server.match("black-hole-explorer")
    ada.act()
    bo.act()
    before, asker, rival = ada.settled(), visitors.at(ada), visitors.at(bo, width=390)
    boards = [drawn(asker), drawn(rival)]
    asker.locator(".board [data-plays]").first.click()
    idle(asker)
    expect(rival.locator("#match")).to_have_attribute("data-version", str(ada.settled()["version"]))
    assert drawn(rival) != boards[1]

    asker.get_by_role("button", name="Undo").click()
    asker.click("#confirm button[value=yes]")
    expect(rival.locator("#proposal")).to_contain_text("Ada asks to undo 1 move")
    expect(rival.locator("#proposal")).to_contain_text("Rolled for")
    screenshot(rival, "undo-proposal-390")
    rival.get_by_role("link", name="Show that position").click()
    expect(rival.locator("#status")).to_contain_text("an earlier position")
    rival.get_by_role("button", name="Agree").click()
    expect(asker.locator("#undo-answer")).to_have_text("Bo agreed to your request.")
    for page, board in zip((asker, rival), boards, strict=True):
        expect(page.locator("#history")).to_contain_text("agreed by Bo")
        assert drawn(page) == board
    assert ada.view()["board"] == before["board"]

    asker.locator(".board [data-plays]").first.click()
    idle(asker)
    screenshot(asker, "undo-done-1280")
    asker.get_by_role("link", name="Audit").click()
    expect(asker.get_by_text("hashes link up")).to_be_visible()
    asker.locator("li.undone > details > summary").click()
    expect(asker.locator("li.undone")).to_contain_text("Ada chooses")
    expect(asker.locator("li.undone ~ li").filter(has_text="Ada chooses")).to_have_count(1)
    expect(asker.locator("li.undone ~ li").filter(has_text="Rolled for").first).to_be_visible()
    asker.locator("li.undone summary", has_text="was derived").first.click()
    screenshot(asker, "audit-1280")
    rival.click("#more summary")
    rival.get_by_role("link", name="Audit").click()
    screenshot(rival, "audit-390")
    assert fits_its_window(rival)


def test_one_undo_button_retracts_and_rewinds_and_redo_returns(server, visitors):
    ada, bo = server.match()
    page = visitors.at(ada)
    page.locator("#board button").first.click()
    idle(page)
    bo.act()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#history")).to_contain_text("Ada undoes their last move.")
    page.get_by_role("button", name="Redo").click()
    expect(page.locator("#history .move").first).to_contain_text("Ada bids")
    solo, *_ = server.match("celestian", players=1, seats=["me", "me"])
    page = visitors.at(solo)
    solo.act()
    board = solo.view()["board"]
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Redo").click()
    expect(page.locator("#history .move").first).to_contain_text("redoes 1 move")
    idle(page)
    assert solo.view()["board"] == board


def test_a_replay_by_keys_slider_and_autoplay_and_playing_on_from_it(server, visitors):
    ada, bo = server.match(options={"rounds": 1})
    last = play_out([ada, bo])["version"]
    stops = [event["seq"] for event in ada.events() if event["decision"]]
    page = visitors.at(ada)
    page.get_by_role("link", name="Watch the replay").click()

    def shows(at):
        expect(page.locator("#match")).to_have_attribute("data-version", str(at))
        idle(page)

    shows(stops[0])
    for key, at in [("ArrowRight", stops[1]), ("ArrowRight", stops[2]), ("ArrowLeft", stops[1])]:
        page.keyboard.press(key)
        shows(at)
    page.locator("#slider").fill(str(stops[-3]))
    shows(stops[-3])
    page.reload()
    shows(stops[-3])
    page.click("#autoplay")
    shows(last)
    expect(page.get_by_role("link", name="Play on from here")).to_have_count(0)

    page.goto(f"/matches/{ada.match}")
    rival = visitors.at(bo)
    page.get_by_role("button", name="Play on from before the end").click()
    idle(page, '[data-status="playing"]')
    expect(rival.get_by_role("link", name="Play went on")).to_have_attribute(
        "href", page.url.removeprefix(server.url)
    )
