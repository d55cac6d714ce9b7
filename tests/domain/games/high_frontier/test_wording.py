from random import Random

import pytest

from domain.bots import choose
from domain.contract.event import Viewer
from domain.contract.game import Ask
from domain.games.high_frontier.actions import (
    Bid,
    BidUpTo,
    ClaimSite,
    EndMove,
    Enter,
    Land,
    Research,
    TakeIncome,
)
from domain.games.high_frontier.game import HighFrontier
from domain.games.high_frontier.wording.refusals import objection
from domain.table import Table
from tests.domain.games.high_frontier.positions import BUILD, CONTENT, CREW, DART, KILN, take_tokens


@pytest.mark.parametrize(
    ("place", "cards", "deed", "reason"),
    [
        ("leo", ["hall-thruster"], "use a card", "needs a working generator of grade 1"),
        ("leo", ["hall-thruster"], "move", "no working thruster"),
        ("leo", ["solar-moth"], "enter a burn", "too little fuel"),
        ("titan-orbit", ["solar-sail"], "enter a burn", "acceleration is 0"),
        ("lunar-orbit", ["solar-moth"], "land on Shackleton", "takes acceleration 10"),
        ("shackleton", [CREW], "lift off", "That takes 6 fuel steps, and the stack has 0"),
        ("shackleton", [CREW], "claim Shackleton", "ISRU 4 is above"),
    ],
)
def test_a_stack_says_what_it_cannot_do_and_why(table, place, cards, deed, reason):
    table.stack(place, *cards)
    (stack,) = table.game.view(table.state, Viewer(0)).players[0].stacks
    assert reason in {each.deed: each.reason for each in stack.hindrances}[deed]


def news(table, since):
    """What a rival reads in the recap."""
    seen = [event.seen_by(Viewer(1)) for event in table.events[since:]]
    told = [each.sentence(CONTENT) for each in seen if not isinstance(each, table.game.routine_events)]
    return [text.replace("{seat:0}", "Ada").replace("{seat:1}", "Bo") for text in told]


def test_the_recap_tells_every_bid_up_to_the_price(table):
    table.state.players[1].water = 2
    table.do(Research("thruster"), BidUpTo(3))
    since = len(table.events)
    table.do(Bid(2))
    assert news(table, since) == [
        "Bo bids 2 WT.",
        "Ada's standing bid goes to 2 WT.",
        "Bo cannot afford to bid.",
        "Ada wins Arcjet for 2 WT.",
    ]


def test_the_recap_accounts_for_the_fuel_of_each_stage_of_a_flight(table):
    table.stack("leo", CREW, fuel=2)
    since = len(table.events)
    table.fly(CREW, "transfer-orbit-burn", "van-allen-belts")
    table.roll(1)
    table.do(Enter("earth-moon-l1"), Enter("lunar-orbit"), EndMove(), Land(1, "shackleton", CREW))
    set_out, radiation, stopped, landed = news(table, since)
    assert set_out == "Ada's Alpha sets out on Lunar Pioneers: 6 fuel steps a burn."
    assert radiation.startswith("The radiation roll at Van Allen belts is 1")
    assert stopped == "Ada flies Alpha to Lunar orbit."
    assert landed == "Ada spends 6 fuel steps to land on Shackleton."


def test_a_claim_and_a_factory_are_not_buried_in_the_recap(table):
    table.stack("themis", CREW, DART, KILN)
    since = len(table.events)
    table.do(ClaimSite("themis", CREW))
    table.roll(1)
    take_tokens(table)
    table.do(table.actions(0)[0])
    table.turn_up()
    table.do(BUILD)
    take_tokens(table)
    claimed, _, built, _ = news(table, since)
    assert "Ada claims Themis" in claimed
    assert "Ada builds a factory at Themis" in built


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


def test_a_prompt_names_only_what_can_be_done(table):
    table.me.water = 0
    assert table.game.prompt(table.state, 0) == "Take income or research."
    table.stack("leo", "hall-thruster")
    table.do(TakeIncome())
    assert table.game.prompt(table.state, 0) == "Trade or end your turn."
