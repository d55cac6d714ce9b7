"""Help in place, and a rulebook's pictures."""

from playwright.sync_api import expect

from tests.screens.measuring import PHONE
from tests.support.browser import await_turn


def test_a_piece_explains_itself_to_a_mouse_and_to_a_finger(server, visitors):
    ada, _ = server.match("black-hole-explorer")
    ada.settled()
    for options, press in (({}, "hover"), ({"width": PHONE[0], "has_touch": True}, "tap")):
        page = visitors.at(ada, **options)
        piece = page.locator("#match [data-help]:not([data-plays])").filter(visible=True).last
        getattr(piece, press)(force=True)
        expect(page.locator("#frame-help")).to_be_visible()
        assert page.inner_text("#frame-help") in page.locator("[data-help]").evaluate_all(
            "(all) => all.map((each) => each.dataset.help)"
        )
        page.keyboard.press("Escape")
        expect(page.locator("#frame-help")).to_be_hidden()


def test_help_still_comes_when_the_page_is_drawn_again_under_the_pointer(server, visitors):
    ada, _ = server.match("black-hole-explorer")
    ada.settled()
    page = visitors.at(ada)
    page.locator("#match .budget").evaluate("""(piece) => {
        piece.dispatchEvent(new PointerEvent("pointermove", {bubbles: true, pointerType: "mouse"}));
        piece.dispatchEvent(new Event("drawn", {bubbles: true}));
    }""")
    expect(page.locator("#frame-help")).to_contain_text("nergy")


def test_a_picture_in_the_rules_tab_is_drawn_and_plays_nothing(server, visitors):
    ada, _ = server.match("black-hole-explorer")
    page = visitors.at(ada)
    await_turn(page)
    page.click("#frame-rules > summary")
    page.locator("#frame-rulebook figure").first.scroll_into_view_if_needed()
    picture = page.frame_locator("#frame-rulebook iframe >> nth=0")
    expect(picture.locator("body[inert] .game-black-hole-explorer > *").first).to_be_visible()


def test_with_no_script_a_guide_can_be_read_and_played(server, visitors):
    page = visitors.open("/", java_script_enabled=False)
    page.locator("#gem-bids").get_by_role("button", name="Learn by playing").click()
    page.get_by_role("link", name="Next", exact=True).click()
    page.click("#all-actions > summary")
    expect(page.locator("#all-actions button")).to_have_text(["Bid 5"])
    page.click("#all-actions button")
    expect(page.locator("#guide")).to_contain_text("Bid your 5, and seal it.")
    expect(page.locator("#board button")).to_have_text(["Seal"])
