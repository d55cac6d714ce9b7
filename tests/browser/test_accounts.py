import re

from playwright.sync_api import expect

from tests.api.test_accounts import PASSWORD, with_login
from tests.support.browser import await_turn, fits_its_window, idle, screenshot
from tests.support.http import ok


def look(page, name):
    for width, height in [(1280, 800), (390, 844)]:
        page.set_viewport_size({"width": width, "height": height})
        screenshot(page, f"{name}-{width}")
        assert fits_its_window(page)


def test_a_turns_mail_on_another_guests_device_signs_in_and_lands_on_the_match(server, visitors, mailbox):
    ada, bo = server.match("celestian", visibility="private")
    with_login(bo.person, mailbox)
    ada.act()
    guest = server.person("Cy")
    page = visitors.open(mailbox.link(bo.person.email, "Your turn"), guest)
    expect(page.get_by_role("navigation").get_by_role("link", name="Sign in")).to_be_visible()
    look(page, "sign-in-as-guest")
    page.get_by_label("Login or e-mail address").fill(bo.person.email)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("Your turn")


def test_a_private_link_asks_before_it_leaves_another_guest_and_shows_the_way_back(server, visitors):
    ada, bo = server.person("Ada"), server.person("Bo")
    page = visitors.open(ok(bo.get("/me"))["resume_link"], ada)
    expect(page.locator("#left-behind")).to_contain_text("playing as the guest Ada")
    look(page, "change-player")
    way_back = page.input_value("#way-back")
    page.get_by_role("button", name="Carry on as Bo").click()
    expect(page.get_by_role("link", name="Account of Bo")).to_be_visible()
    page.goto(way_back)
    page.get_by_role("button", name="Carry on as Ada").click()
    expect(page.get_by_role("link", name="Account of Ada")).to_be_visible()


def test_a_guest_is_asked_for_a_name_once_others_will_see_it(server, visitors):
    page = visitors.open()
    page.locator("#celestian").get_by_role("button", name="Play against the computer").click()
    idle(page)
    expect(page.locator("#ask-name")).to_have_count(0)
    made = ok(server.person().post("/matches", {"game": "celestian", "seats": ["me", "open"]}))
    page.goto(f"/matches/{made['id']}/join?invite={made['invite']}")
    page.get_by_label("Your name").fill("Mo")
    page.keyboard.press("Enter")
    expect(page.locator("#side")).to_contain_text("Mo")

    ada, bo = server.match("celestian")
    ok(bo.person.send("PATCH", "/me", {"name": "Guest"}))
    page = visitors.at(bo)
    look(page, "ask-name")
    page.get_by_label("What is your name?").fill("Di")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_be_visible()
    expect(page.locator("#ask-name")).to_have_count(0)
    assert ada.view()["seats"][1]["name"] == "Di"


def test_a_second_pupil_is_asked_and_the_first_ones_hand_is_gone_from_every_tab(server, visitors):
    teacher = server.person("Teacher")
    group = ok(teacher.post("/groups", {"game": "gem-bids", "seats": ["open", "bot:random"], "tables": 2}))
    link = f"/groups/{group['id']}/join?invite={group['invite']}"
    overview, first = visitors.open(f"/groups/{group['id']}", teacher), visitors.open(link)
    first.get_by_label("Your name").fill("Ada")
    first.keyboard.press("Enter")
    await_turn(first)
    expect(overview.locator("#table-1")).to_contain_text("Ada")
    second = first.context.new_page()
    second.goto(first.url)
    second.goto(link)
    second.get_by_text("Not you?").click()
    look(second, "not-you")
    way_back = second.input_value("#way-back")
    second.get_by_role("button", name="Sign Ada out").click()
    expect(first.get_by_role("heading", name="Not found")).to_be_visible()
    second.go_back()
    expect(second.get_by_label("Your name")).to_be_visible()
    second.go_back()
    expect(second.get_by_role("heading", name="Not found")).to_be_visible()
    second.goto(link)
    second.get_by_label("Your name").fill("Bo")
    second.keyboard.press("Enter")
    expect(overview.locator("#table-2")).to_contain_text("Bo")

    first.goto(way_back)
    expect(first).to_have_url(re.compile("/sign-in$"))
    first.get_by_role("button", name="Carry on as Ada").click()
    expect(first.get_by_role("link", name="Account of Ada")).to_be_visible()
    expect(second.get_by_role("heading", name="Not found")).to_be_visible()
