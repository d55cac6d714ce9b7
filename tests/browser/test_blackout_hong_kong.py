"""A whole round of Blackout: Hong Kong, played by clicking the board on a phone."""

import re

from playwright.sync_api import expect

from domain.games.blackout_hong_kong.actions import MeetGoal
from domain.games.blackout_hong_kong.game import BlackoutHongKong
from domain.packs.content import standard_content
from projections.render.drawing import draw_board
from tests.domain.games.blackout_hong_kong.positions import at
from tests.support.browser import await_turn, fits_its_window, idle, screenshot

CONTENT = standard_content(BlackoutHongKong)
COVERED_BY_FARES = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const box = (element) => element.getBoundingClientRect();
  const covers = (fare, other) => fare !== other && meet(box(fare), box(other));
  return all(".district-name, .fare rect")
    .filter((other) => all(".fare rect").some((fare) => covers(fare, other)))
    .map((other) => other.parentNode.textContent);
}"""


def test_a_whole_round_by_clicking(server, visitors):
    [ada] = server.match(BlackoutHongKong.id, players=1, seats=["me", "bot:standard"])
    page = visitors.at(ada, width=390, reduced_motion="reduce")
    board, bar = page.locator("#frame-stage"), page.locator("#game-answers")

    def click(target):
        target.first.click()
        idle(page)

    def button(name, within=board):
        return within.get_by_role("button", name=name)

    def card(name):
        return board.locator(".desk .card", has=page.get_by_text(name, exact=True))

    def asked(words, picture):
        expect(page.locator("#status")).to_contain_text(words)
        assert await_turn(page)
        assert fits_its_window(page)
        screenshot(page, f"blackout-{picture}")

    asked("Place your first cube", "first-cube")
    click(button("Stanley").or_(button("Tai Tam")))

    asked("Pick a card", "plan")
    button("Seal the plan with 0 cards", bar).click()
    expect(page.locator("#confirm")).to_contain_text("Your plan is empty")
    button("Cancel", page).click()
    for slot, name in enumerate(("Tutor", "Caretaker", "Mechanic"), 1):
        button(f"Plan {name}").press("Enter")
        click(button(f"{name} on slot {slot}"))
    click(button("Seal the plan with 3 cards", bar))

    asked("Use your cards", "deploy")
    objective = CONTENT.card[ada.view()["board"]["players"][0]["objectives"][0]]
    for name, good in zip(("Tutor", "Caretaker"), objective.goals[0].pay, strict=True):
        click(card(name).locator(f'button:has([aria-label="{good}"])'))
    click(button("Take just this", card("Mechanic")))

    asked("Complete any objectives", "objectives")
    expect(card(objective.name)).to_contain_text("ready")
    click(button("Complete", card(objective.name)))
    asked("Place a cube", "cube")
    click(board.locator(".location.open .reach"))
    if ada.view()["board"]["question"] == "objectives":
        click(button("End the turn", bar))

    asked("Choose a district", "scout")
    board.locator(".district.open").first.press("Enter")
    asked("Pick cards for a search team", "search")
    expect(board.locator(".challenge:enabled")).to_have_count(0)
    for name in ("Scout", "Clerk"):
        click(button(f"Add {name}"))
    click(button("probe"))

    asked("Buy one objective", "buy")
    click(button("Buy "))
    assert await_turn(page)
    while ada.view()["board"]["question"] == "buy":
        click(button("Pass", bar))
        assert await_turn(page)

    asked("You may discard", "clean-up")
    click(button("Discard…"))
    click(board.locator(".goals .shown"))

    asked("fullest slot", "refresh")
    click(button("Take back"))

    asked("Pick a card", "second-round")
    expect(page.locator("#round")).to_contain_text("Round 2")
    expect(board.locator(".clock")).to_have_text(f"deck {ada.view()['board']['draw_deck']}")
    expect(page.locator("#bo-map")).to_be_hidden()
    button("Map").click()
    expect(page.locator("#bo-map")).to_be_visible()
    expect(board.locator(".colours .counted")).to_have_text(re.compile("^3"))
    me = ada.view()["board"]["players"][0]
    assert objective.id in me["hand"]
    assert (len(me["cubes"]), me["face_down_tiles"], len(me["hospital"])) == (2, 1, 3)
    assert (len(me["objectives"]), me["slots"][1]["cards"]) == (1, [])


def test_no_fare_covers_a_districts_name_or_another_fare(browser):
    table = at("objectives", objectives=["wholesaler"], cubes=["stanley"])
    table.act(0, MeetGoal("wholesaler"))
    table.state.due.cubes = ["any"]
    board = draw_board(table.game, table.scene(0))
    with browser.new_page() as page:
        page.set_content(f'<div class="game-{table.game.id}">{board}</div>')
        page.add_style_tag(path=table.game.folder / "board.css")
        assert page.locator(".fare").count() > 25
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 900})
            assert page.evaluate(COVERED_BY_FARES) == []
