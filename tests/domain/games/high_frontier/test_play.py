"""Views, secrets, refusals and the bot, over positions and whole matches."""

from random import Random

import pytest

from domain.bots import choose
from domain.codec import pack
from domain.contract.event import Viewer
from domain.contract.game import Ask
from domain.contract.scene import Scene
from domain.games.high_frontier.actions import BidUpTo, ClaimSite, KeepToken, Research
from domain.games.high_frontier.game import HighFrontier
from domain.games.high_frontier.rules.sequence import objection
from domain.table import Table
from projections.render.drawing import draw_board
from tests.domain.games.high_frontier.positions import CONTENT, CREW, Position
from turnstream.simulation.play import Simulation, play


def all_that_is_shown(table, viewer):
    return pack((table.game.view(table.state, viewer), [event.seen_by(viewer) for event in table.events]))


def standing_bid(limit):
    table = Position.new(3)
    table.do(Research("thruster"), BidUpTo(limit))
    return table


def tokens_drawn(*values):
    table = Position.new(3)
    table.stack("themis", CREW)
    table.do(ClaimSite("themis", CREW))
    table.roll(1)
    table.draw(*map(str, values))
    return table


def token_kept(*values):
    table = tokens_drawn(*values)
    table.do(KeepToken(values[0]))
    return table


@pytest.mark.parametrize(
    ("make", "one", "other"),
    [(standing_bid, [1], [4]), (tokens_drawn, [2, 2], [1, 4]), (token_kept, [2, 2], [4, 1])],
)
def test_hf34_hf36_bids_and_tokens_are_seen_only_by_their_owner_until_the_end(make, one, other):
    tables = make(*one), make(*other)
    viewers = [Viewer(0), Viewer(1, all_open=True), Viewer(1), Viewer()]
    distinct = [len({all_that_is_shown(table, viewer) for table in tables}) for viewer in viewers]
    assert distinct == [2, 2, 1, 1]
    assert len({pack(table.as_known_to(1, Random(0)).state) for table in tables}) == 1


def test_hf40_hands_are_open_and_a_deck_shows_only_its_top_and_what_was_put_under_it(table):
    view = table.game.view(table.state, Viewer())
    named = {card for card in CONTENT.card if pack(card) in pack(view)}
    assert named == {deck.top for deck in view.decks}
    assert view.players[0].hand == [CREW]


@pytest.mark.parametrize(
    ("place", "cards", "deed", "reason"),
    [
        ("leo", ["hall-thruster"], "use a card", "needs a working generator of grade 1"),
        ("leo", ["hall-thruster"], "move", "no working thruster"),
        ("leo", ["solar-moth"], "enter a burn", "too little fuel"),
        ("titan-orbit", ["solar-sail"], "enter a burn", "acceleration is 0"),
        ("lunar-orbit", ["solar-moth"], "land on Shackleton", "takes acceleration 10"),
        ("shackleton", [CREW], "lift off", "fuel steps, and the stack has 0"),
        ("shackleton", [CREW], "claim Shackleton", "ISRU 4 is above"),
    ],
)
def test_a_stack_says_what_it_cannot_do_and_why(table, place, cards, deed, reason):
    table.stack(place, *cards)
    (stack,) = table.game.view(table.state, Viewer(0)).players[0].stacks
    assert reason in {each.deed: each.reason for each in stack.hindrances}[deed]


@pytest.mark.parametrize("nonsense", ["", "99", "vesta", "thruster thruster refinery", "<b>"])
def test_the_board_is_drawn_whatever_is_picked(table, nonsense):
    table.stack("leo", CREW)
    picks = dict.fromkeys(["stack", "thruster", "to", "aim", "safe", "lot"], nonsense)
    scene = Scene(table.game.view(table.state, Viewer(0)), 0, ("Ada", "Bo"), (), picks)
    assert "Flight plan" in draw_board(table.game, scene)


def test_an_action_is_listed_exactly_when_no_rule_objects():
    """Actions that were once legal are tried again in later positions. A tenth of the play is random."""
    rng, table, met = Random(1), Table.start(HighFrontier, 3, round_limit=30), {}
    while isinstance(waiting := table.settle(rng), Ask):
        (seat,) = waiting.questions
        legal = table.actions(seat)
        met |= dict.fromkeys(legal)
        for action in [*rng.sample(list(met), min(12, len(met))), rng.choice(legal)]:
            assert (objection(CONTENT, table.state, action) is None) == (action in legal), action
        table.act_unchecked(
            seat, choose("random" if rng.random() < 0.1 else "standard", table, seat, rng, None)
        )
    assert len({type(action) for action in met}) > 25


@pytest.mark.parametrize("number", range(2))
def test_the_standard_bot_builds_its_way_past_the_random_one(number):
    played = play(Simulation(HighFrontier, ("standard", "random"), rotate=True), number)
    assert played.result.winners == (played.bots.index("standard"),)
    assert played.actions["build_factory"] >= 2
