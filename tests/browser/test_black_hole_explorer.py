"""Black Hole Explorer, played by clicking its board."""

from dataclasses import dataclass
from itertools import count
from random import Random

import pytest
from playwright.sync_api import expect

from domain.bots.heuristic import best_rated
from domain.codec import to_data
from domain.contract.action import Action
from domain.contract.game import Ask, Result
from domain.games.black_hole_explorer.actions import BuildShip
from domain.games.black_hole_explorer.game import BlackHoleExplorer
from domain.games.black_hole_explorer.state import ShipStatus, State
from domain.match.fair_dice import outcome
from domain.table import Table
from tests.support.browser import await_turn, fits_its_window, idle, screenshot
from tests.support.http import Seat, ok

GUEST_ENTROPY = "guest"
MOST_CLICKS = 75
# Where the search for a seed starts. If the cards or the bot change, it only takes longer.
FIRST_SEED = 660
RICH_SEED = (7).to_bytes(32)


@dataclass
class Click:
    seat: int
    action: Action
    label: str


@dataclass
class Script:
    seed: bytes
    clicks: list[Click]
    end: State


def foresee(number):
    """The match that two standard bots would play on this seed's dice."""
    seed, clicks, chances = number.to_bytes(32), [], count(1)
    table = Table.start(BlackHoleExplorer, players=2)
    while not isinstance(waiting := table.waiting, Result) and len(clicks) <= MOST_CLICKS:
        if isinstance(waiting, Ask):
            seat = min(waiting.questions)
            action = best_rated(table, seat, table.actions(seat), Random(0))
            clicks.append(Click(seat, action, table.game.label(table.state, seat, action)))
            table.act(seat, action)
        else:
            table.resolve(waiting, outcome(seed, ["", GUEST_ENTROPY], next(chances), waiting))
    return Script(seed, clicks, table.state)


def is_won_by_a_nobel_roll(script):
    return script.end.ending == "nobel_prize" and script.end.turn.nobel.dice


def build(page, design, name):
    for part in ("probes", "engines", "shielding", "hull"):
        button = page.locator(f"#bh-{part}-{getattr(design, part)}")
        if button.get_attribute("aria-pressed") == "false":
            button.click()
            expect(button).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Ship's name").fill(name)
    page.get_by_role("button", name="Build this ship").click()


def steer(page, label):
    control = page.locator(".controls button", has_text=label.partition(" (")[0])
    asks_first = control.get_attribute("data-confirm")
    control.click()
    if asks_first:
        prompt = page.get_attribute("#match", "data-prompt")
        page.click("#confirm button[value=yes]")
        expect(page.locator("#match")).not_to_have_attribute("data-prompt", prompt)


@pytest.mark.long
def test_two_people_play_from_the_invite_to_the_nobel_roll(server, visitors):
    script = next(filter(is_won_by_a_nobel_roll, map(foresee, range(FIRST_SEED, FIRST_SEED + 5000))))
    ada = server.person("Ada")
    match = server.seeded_match(ada, "black-hole-explorer", ["me", "open"], script.seed)
    host = visitors.open(f"/matches/{match.id}", ada, reduced_motion="reduce")
    guest = visitors.open(host.input_value("#invite"), width=390, reduced_motion="reduce")
    guest.get_by_label("Your name").fill("Bo")
    guest.locator("[name=entropy]").evaluate("(field, value) => field.value = value", GUEST_ENTROPY)
    guest.get_by_role("button", name="Join the match").click()

    pages, ship_names = (host, guest), ("Star Skipper", "<script>")
    for click in script.clicks:
        page = pages[click.seat]
        assert await_turn(page)
        if isinstance(click.action, BuildShip):
            build(page, click.action, ship_names[click.seat])
        else:
            steer(page, click.label)
        idle(page)

    winner, [die] = ("Ada", "Bo")[script.end.winner], script.end.turn.nobel.dice
    for page, name in zip(pages, ("laptop", "phone"), strict=True):
        expect(page.locator(".explorer .ending h2")).to_have_text(f"{winner} wins the Nobel Prize")
        nobel_roll = page.locator(".explorer .outcome", has_text="The Nobel Prize!")
        expect(nobel_roll.locator("[role=img]")).to_have_attribute("aria-label", f"a die showing {die}")
        expect(page.locator(".sheet h2")).to_have_text(list(ship_names))
        expect(page.locator(".energy strong")).to_have_text([str(ship.energy) for ship in script.end.ships])
        assert fits_its_window(page)
        screenshot(page, f"black-hole-explorer-{name}")


def test_a_ship_is_built_and_flown_from_the_keyboard(server, visitors):
    ada = server.person("Ada")
    match = server.seeded_match(ada, "black-hole-explorer", ["me"], RICH_SEED)
    page = visitors.open(f"/matches/{match.id}", ada)
    page.get_by_role("button", name="Engines: 3").press("Enter")
    expect(page.locator("#bh-left")).to_contain_text("$40 million left")
    page.get_by_label("Ship's name").fill("Tab Key")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#confirm")).to_contain_text("$40 million left, and cannot keep it")
    page.locator("#confirm button[value=yes]").press("Enter")
    expect(page.locator(".sheet h2")).to_have_text("Tab Key")
    expect(page.locator(".energy strong")).to_have_text("18")
    page.locator(".controls button", has_text="Roll 3 dice").press("Enter")
    expect(page.locator(".explorer .roll").get_by_role("img")).to_have_count(3)


def test_an_ending_says_why_a_ship_was_out_and_playing_on_says_that_it_is_another_match(server, visitors):
    def misses_the_prize(script):
        return any(ship.status is ShipStatus.OUT for ship in script.end.ships) and script.end.ending

    script = next(filter(misses_the_prize, map(foresee, range(FIRST_SEED, FIRST_SEED + 5000))))
    ada, bo = server.person("Ada"), server.person("Bo")
    match = server.seeded_match(ada, "black-hole-explorer", ["me", "open"], script.seed)
    ok(bo.post(f"/matches/{match.id}/join", {"invite": match.invite, "entropy": GUEST_ENTROPY}))
    seats = [Seat(ada, match.id, 0), Seat(bo, match.id, 1)]
    for click in script.clicks:
        seats[click.seat].act(to_data(click.action))
    page = visitors.at(seats[0], width=390)
    expect(page.locator(".frame-scores + p")).to_contain_text("needed a roll of")
    page.get_by_role("button", name="Play on from before the end").click()
    expect(page.locator("#forked")).to_have_text("This match plays on from another, and does not change it.")
    assert fits_its_window(page)
    screenshot(page, "black-hole-explorer-playing-on")
    watcher = visitors.open(page.url.removeprefix(server.url), server.person("Cy"))
    expect(watcher.locator("[data-part=board]")).to_be_visible()
    expect(watcher.locator("#forked")).to_have_count(0)
