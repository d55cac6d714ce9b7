"""A whole round of Blackout: Hong Kong, played by clicking the board on a phone."""

import re

import pytest
from playwright.sync_api import expect

from domain.games.blackout_hong_kong.actions import MeetGoal
from domain.games.blackout_hong_kong.game import BlackoutHongKong
from domain.games.blackout_hong_kong.state import DistrictMarker, TileStack
from domain.packs.content import standard_content
from projections.render.drawing import draw_board
from tests.api.test_blackout_hong_kong import END_TURN, looking
from tests.domain.games.blackout_hong_kong.positions import at, position
from tests.support.browser import await_turn, fits_its_window, idle, screenshot
from tests.support.http import until

CONTENT = standard_content(BlackoutHongKong)
OVERPRINTED = """() => {
  const box = (element) => element.getBoundingClientRect();
  const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => box(each).width);
  // A line of text has a box that is taller than its letters.
  const ink = (element) => {
    const { left, right, top, bottom, height } = box(element);
    const spare = element.localName === "text" ? height / 5 : 1;
    return { left: left + 1, right: right - 1, top: top + spare, bottom: bottom - spare };
  };
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const marks = all(".district-name, .place-name text, .fare rect, .district-marks > g");
  const others = [...marks, ...all(".spot, .cube, .crisis text")];
  const words = (element) => element.parentNode.textContent.replace(/\\s+/g, " ");
  return marks.flatMap((mark) => others
    .filter((other) => mark.parentNode !== other.parentNode && meet(ink(mark), ink(other)))
    .map((other) => `${words(mark)} / ${words(other)}`));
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
    click(button("Take this", card("Mechanic")))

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


def test_a_finger_picks_a_team_with_one_tap_a_card_and_sees_what_came_of_the_search(server, visitors):
    ada, bo, _ = looking(server)
    page = visitors.at(ada, width=390, has_touch=True, reduced_motion="reduce")
    expect(page.locator("#status")).to_contain_text("search team")
    for name in ("Scout", "Clerk", "Tutor"):
        page.get_by_role("button", name=f"Add {name}").tap()
    expect(page.locator(".hand .tick")).to_have_count(3)
    page.get_by_role("button", name="Take out Clerk").tap()
    expect(page.locator(".hand .tick")).to_have_count(2)
    screenshot(page, "blackout-team")
    page.locator(".challenge:enabled", has_text="probe").first.tap()
    page.get_by_role("button", name="Do it").tap()
    expect(page.locator(".outcome")).to_be_visible()
    bo.act(END_TURN)

    expect(page.locator("#status")).to_contain_text("Buy one objective")
    injured = ada.view()["board"]["players"][0]["hospital"][-1]
    assert injured in ("scout", "tutor")
    expect(page.locator(".outcome")).to_be_in_viewport(ratio=1)
    expect(page.locator(".outcome")).to_contain_text(f"{CONTENT.card[injured].name} went to hospital")
    screenshot(page, "blackout-searched")
    page.locator("#game-answers").get_by_role("button", name="Pass").tap()
    expect(page.locator(".outcome")).to_be_hidden()


def overprinted(browser, table):
    board = draw_board(table.game, table.scene(0))
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        page.set_content(f'<div class="game-{table.game.id}">{board}</div>')
        page.add_style_tag(path=table.game.folder / "board.css")
        assert page.locator(".place-name:visible").count() > 25
        screenshot(page, f"blackout-map-{'-'.join(table.state.players[0].due.cubes)}")
        return page.evaluate(OVERPRINTED)


@pytest.mark.parametrize("colour", ["any", "red", "blue", "yellow", "purple"])
def test_no_fare_or_name_of_a_cubes_target_covers_anything(browser, colour):
    table = at("objectives", objectives=["wholesaler"], cubes=["stanley"])
    table.act(0, MeetGoal("wholesaler"))
    table.state.players[0].due.cubes = [colour]
    assert overprinted(browser, table) == []


@pytest.mark.parametrize("players", [2, 4])
def test_no_name_or_house_is_covered_on_a_full_map(browser, players):
    table = position(players)
    for player in table.state.players:
        player.cubes = list(CONTENT.location)
    for district in CONTENT.district:
        table.state.stacks[district] = TileStack()
        table.state.secured[district] = [DistrictMarker(seat, "house") for seat in range(players)]
    assert overprinted(browser, table) == []


def test_a_card_does_not_take_over_the_movement_of_the_one_that_was_in_its_place(server, visitors):
    [ada] = server.match(BlackoutHongKong.id, players=1, seats=["me", "bot:standard"])

    def offered():
        return [each["action"] for each in until(lambda: ada.view()["prompt"])["actions"]]

    while offered()[0]["type"] != "plan_card":
        ada.act(offered()[0])
    page = visitors.at(ada)
    idle(page)
    page.evaluate("""() => {
      const { animate } = Element.prototype;
      Element.prototype.animate = function (frames) {
        const movement = animate.call(this, frames, { duration: 600_000, id: this.dataset.moves });
        return movement.pause(), movement;
      };
    }""")

    def moving():
        pairs = page.evaluate("document.getAnimations().map((it) => [it.id, it.effect.target.dataset.moves])")
        assert {began == now for began, now in pairs if began} == {True}
        return {began for began, _ in pairs if began}

    for held in (6, 5):
        ada.act(offered()[0])
        expect(page.locator(".hand > .place")).to_have_count(held)
        under_way = moving()
    # A pick draws the same position again.
    page.evaluate("""() => new Promise((done) => {
      document.addEventListener("drawn", done, { once: true });
      document.getElementById("match").dispatchEvent(new Event("wanted"));
    })""")
    assert moving() == under_way
