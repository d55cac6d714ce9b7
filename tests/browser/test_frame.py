"""The frame that every game gets, tried on a plug-in that knows nothing of it, and on Celestian."""

from datetime import UTC, datetime, timedelta

import pytest
from freezegun import freeze_time
from playwright.sync_api import expect

from events.log.writer import Command
from tests.support.browser import await_turn, idle, version
from tests.support.http import Seat


def await_stream(page):
    """The stream's drawings have no token in their forms."""
    page.wait_for_selector('#actions [name=csrf_token][value=""]', state="attached")


def moves_of(seat):
    return [each for each in seat.events() if each["type"] == "ActionTaken" and each["seat"] == seat.seat]


def test_a_double_click_is_one_action_and_the_page_fetches_nothing_after_it(server, visitors):
    ada, _ = server.match()
    ada.settled()
    page, requests = visitors.at(ada), []
    await_stream(page)
    page.on("request", lambda request: requests.append(request.method))
    box = page.locator("#board button").first.bounding_box()
    # Slow enough for the next question's button to be under the pointer.
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    expect(page.locator("#board button").first).to_contain_text("Seal")
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    idle(page)
    assert (len(moves_of(ada)), requests) == (1, ["POST"])


def test_a_double_click_on_a_link_does_not_press_what_is_drawn_in_its_place(server, visitors):
    ada, _ = server.match("celestian")
    before = ada.view()["version"]
    ada.act()
    page = visitors.open(f"/matches/{ada.match}?at={before}", ada.person)
    page.click("#back-to-now")
    undo = page.get_by_role("button", name="Undo")
    undo.dispatch_event("click", {"detail": 2})
    idle(page)
    assert "Rewound" not in [event["type"] for event in ada.events()]
    undo.dispatch_event("click", {"detail": 1})
    expect(page.locator("#history")).to_contain_text("Ada undoes 1 move")


def test_while_a_line_of_chat_is_on_its_way_you_can_type_and_move(server, visitors):
    ada, _ = server.match()
    ada.settled()
    page, held = visitors.at(ada), []
    page.route("**/chat?*", lambda route: held.append(route), times=1)
    page.click("#chat > summary")
    page.locator("#chat-text").press_sequentially("one\n two")
    page.locator("#board button").first.click()
    expect(page.locator("#board button").first).to_contain_text("Seal")
    held[0].continue_()
    expect(page.locator(".chat-lines li")).to_have_text(["Ada: one"])
    expect(page.locator("#chat-text")).to_have_value("two")


def test_a_field_keeps_its_value_when_its_options_shift(server, visitors):
    page = visitors.at(server.match()[0])
    kept = page.evaluate("""async () => {
      const { morph } = await import("/static/morph.js");
      const field = (...values) => Object.assign(document.createElement("p"), {
        innerHTML: `<select id="f">${values.map((each) => `<option value="${each}">${each}`).join("")}`,
      });
      const live = document.body.appendChild(field(1, 2, 3));
      live.firstChild.value = "2";
      morph(live, field(2, 3, 4));
      return live.firstChild.value;
    }""")
    assert kept == "2"


def test_the_frames_styles_leave_a_boards_own_names_alone(server, visitors):
    page = visitors.at(server.match()[0])
    names = ["shield", "caption", "change", "pane", "tray", "stage", "sheet", "preview", "recap", "die-face"]
    looks = page.evaluate(
        """(names) => ["plain", ...names].map((name) => {
          const piece = Object.assign(document.createElement("div"), { id: name, className: name });
          const style = getComputedStyle(document.getElementById("board").appendChild(piece));
          return [...style].map((each) => style.getPropertyValue(each)).join();
        })""",
        names,
    )
    assert [name for name, look in zip(names, looks[1:], strict=True) if look != looks[0]] == []


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_dice_show_a_cost_is_announced_and_a_piece_glides_unless_motion_is_reduced(server, visitors, motion):
    # A fixed seed, since a card could add to the cost or cancel it.
    person = server.person("Ada")
    ada = Seat(person, server.seeded_match(person, "black-hole-explorer", ["me"], (7).to_bytes(32)).id, 0)
    ada.settled()
    ada.act()
    ada.settled()
    page = visitors.at(ada, reduced_motion=motion)
    page.evaluate("""() => {
      Object.assign(window, { glided: [], notes: [] });
      const { animate } = Element.prototype;
      Element.prototype.animate = function (...how) {
        if (this.ownerSVGElement) glided.push(this.id);
        return animate.apply(this, how);
      };
      const note = ({ addedNodes }) => addedNodes.forEach((node) => notes.push(node.textContent));
      new MutationObserver((changes) => changes.forEach(note)).observe(document.body, { childList: true });
    }""")
    page.get_by_role("button", name="Roll 3 dice").click()
    # This ship has no energy to spare, so the third die is warned of.
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#frame-recap li", has_text="Ada rolls").first.get_by_role("img")).to_have_count(3)
    assert "\u22121" in page.evaluate("notes")
    assert bool(page.evaluate("glided")) == (motion != "reduce")


def test_a_finger_sees_a_move_before_it_is_made_and_can_think_again(server, visitors):
    ada, _ = server.match("celestian", options={"start": "corners"})
    page = visitors.at(ada, width=390, has_touch=True)
    before = version(page)
    for answer in ("Cancel", "Do it"):
        if not page.locator(".selected").count():
            page.locator("[data-selects=c3]").tap()
        expect(page.get_by_label("Fit the whole map")).to_be_visible()
        page.locator("#board [data-plays]:visible").first.tap()
        expect(page.locator("#frame-preview")).to_contain_text("c3")
        assert ada.view()["version"] == before
        page.get_by_role("button", name=answer).tap()
    idle(page, f':not([data-version="{before}"])')


def test_the_bots_moves_are_played_out_told_and_can_be_skipped_and_stepped_through(server, visitors):
    seats = ["me", "bot:random", "bot:random", "bot:random"]
    (ada,) = server.match("celestian", players=1, seats=seats, options={"start": "corners"})
    page = visitors.at(ada)
    await_stream(page)
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    lines = page.locator("#frame-recap li")
    ada.act()
    expect(page.locator("#frame-skip")).to_be_visible()
    ada.when(lambda view: view["prompt"])
    expect(lines).to_have_count(1)
    page.clock.run_for(950)
    expect(lines).to_have_count(2)
    expect(page.locator("#frame-caption")).to_contain_text("Random bot 2")
    expect(page.locator(".recap-steps")).to_be_hidden()
    page.click("#frame-skip")
    page.clock.resume()
    await_turn(page)
    expect(page.locator("#frame-caption")).to_be_hidden()
    expect(page.locator("#frame-spoken")).to_contain_text("Random bot 4")
    board = page.inner_html("#board")
    page.get_by_label("One step back").click()
    expect(page.locator("#frame-recap .later")).to_have_count(1)
    assert page.inner_html("#board") != board
    page.get_by_label("One step on").click()
    expect(page.locator("#status")).to_contain_text("Your turn")


def test_on_a_phone_a_tab_gives_way_to_a_button_and_to_your_turn(server, visitors):
    ada, bo = server.match("celestian")
    page, history = visitors.at(bo, width=390), "#history .frame-pane"
    for close in (page.get_by_role("button", name="Back to the board").click, ada.act):
        page.click("#history > summary")
        expect(page.locator(history)).to_be_visible()
        close()
        expect(page.locator(history)).to_be_hidden()


def test_a_score_keeps_showing_what_it_has_gained_since_your_last_move(server, visitors):
    ada, bo = server.match(options={"rounds": 3})
    ada.settled()
    page = visitors.at(ada, reduced_motion="reduce")
    await_stream(page)
    for seat, pick in [(ada, 0), (ada, 0), (bo, -1), (bo, 0)]:
        seat.act(seat.settled()["prompt"]["actions"][pick]["action"])
    gems = [each["gems"] for each in ada.settled()["board"]["players"]]
    assert max(gems) > 0
    expect(page.locator(f"#seat-{gems.index(max(gems))} .score")).to_have_attribute(
        "data-since", f"+{max(gems)}"
    )
    while not ada.settled()["prompt"]:
        bo.act()
    ada.act()
    expect(page.locator("[data-since]")).to_have_count(0)


def test_a_move_waits_for_the_choice_that_was_pressed_before_it(server, visitors):
    (ada,) = server.match("black-hole-explorer", players=1, seats=["me"])
    version = ada.settled()["version"]
    page, held = visitors.at(ada), []
    await_stream(page)
    page.route("**/live?*pick*", lambda route: held.append(route))
    page.locator("[id^=bh-probes][aria-pressed=false][data-picks], #bh-engines-1").first.click()
    expect(page.locator("#connection")).to_have_text("Working on it…")
    page.click("#bh-build")
    expect(page.locator("#toast")).to_contain_text("still on their way")
    assert ada.view()["version"] == version


def test_the_page_outlasts_a_proxys_error_and_says_when_the_match_is_gone(server, visitors):
    ada, bo = server.match()
    ada.settled()
    page, warning = visitors.at(ada), "#connection"
    for status, words in [(502, "Trying again"), (404, "no longer on the server")]:
        page.route(f"**/{ada.match}/live*", lambda route, _, code=status: route.fulfill(status=code), times=1)
        page.evaluate("dispatchEvent(new Event('online'))")
        expect(page.locator(warning)).to_contain_text(words)
        if status == 502:
            bo.act()
            expect(page.locator("#frame-recap")).to_contain_text("Bo bids")
            expect(page.locator(warning)).to_be_hidden()


def test_a_replay_on_a_phone_tells_each_step_and_tries_again(server, visitors):
    ada, bo = server.match("celestian")
    ada.act()
    bo.act()
    page = visitors.open(f"/matches/{ada.match}/replay", width=390)
    page.route("**/replay?*", lambda route: route.abort(), times=1)
    page.click("#next")
    expect(page.locator("#connection")).to_be_visible()
    expect(page.locator("#frame-recap li")).to_contain_text(["Ada"])
    expect(page.locator("#frame-recap")).to_be_in_viewport()
    expect(page.locator("#connection")).to_be_hidden()


def test_with_no_script_the_forms_and_the_tabs_work(server, visitors):
    ada, _ = server.match("celestian")
    page = visitors.open(f"/matches/{ada.match}", ada.person, width=390, java_script_enabled=False)
    page.click("#all-actions summary")
    page.locator("#all-actions button").first.click()
    page.click("#history > summary")
    expect(page.locator("#history .move").first).to_be_in_viewport()
    assert len(moves_of(ada)) == 1


def test_a_vote_is_read_rightly_in_a_browser_that_forgets_which_button_was_pressed(server, visitors):
    ada, bo = server.match("celestian")
    before = ada.view()["version"]
    ada.act()
    bo.act()
    ada.post("/rewinds", to=before)
    page = visitors.at(bo, width=390)
    page.evaluate("void (FormData = class extends FormData { constructor(form) { super(form); } })")
    expect(page.locator("#proposal")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Agree").click()
    expect(page.locator("#frame-recap")).to_contain_text("agreed by Bo")


def test_the_ending_comes_live_with_its_table_and_the_rules_are_one_tap_away(server, visitors):
    ada, bo = server.match("celestian")
    page = visitors.at(ada)
    page.click("#frame-rules > summary")
    expect(page.locator("#frame-rulebook h1")).to_contain_text("Celestian")
    bo.post("/resign")
    expect(page.locator("#result table")).to_be_in_viewport()
    expect(page.locator("#result .total td")).to_have_text(list(map(str, ada.view()["result"]["scores"])))
    expect(page.locator("#title").get_by_role("link", name="Analysis")).to_be_visible()


def test_a_match_is_claimed_on_the_page_from_a_rival_who_has_long_been_silent(server, visitors):
    ada, bo = server.person("Ada"), server.person("Bo")
    commands = server.parts.commands
    with freeze_time(datetime.now(UTC) - timedelta(days=8)):
        made = commands.new_matches.create(Command.of(ada.id), "celestian", ["me", "open"])
        commands.matches.join(Command.of(bo.id), made.id, made.invite)
    page = visitors.at(Seat(bo, made.id, 1), width=390)
    page.get_by_role("button", name="Claim the match").click()
    page.click("#confirm button[value=yes]")
    expect(page.locator("#status")).to_contain_text("Bo wins")
