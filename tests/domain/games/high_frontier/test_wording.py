from random import Random

import pytest

from domain.bots import choose
from domain.contract.event import Viewer
from domain.contract.game import Ask
from domain.games.high_frontier.game import HighFrontier
from domain.games.high_frontier.wording.refusals import objection
from domain.table import Table
from tests.domain.games.high_frontier.positions import CONTENT, CREW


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
