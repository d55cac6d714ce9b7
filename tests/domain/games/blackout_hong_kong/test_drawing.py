import html
import re
from collections import Counter
from dataclasses import replace

import pytest
from msgspec import structs

from domain.codec import to_json
from domain.games.blackout_hong_kong.actions import (
    JoinTeam,
    MeetGoal,
    PlanCard,
    Procure,
    Refresh,
    ScoutDistrict,
    SendTeam,
    UseAbility,
)
from projections.render.drawing import draw_board, draw_parts
from tests.domain.games.blackout_hong_kong.positions import (
    asked,
    at,
    begin,
    dealt,
    deploying,
    give,
    play_until,
    position,
)

RING = ["tsing-yi", "lai-king", "mei-foo"]


def after(table, *actions):
    for action in actions:
        table.act(0, action)
    return table


def searching():
    table = after(at("scout", gps=2), ScoutDistrict("wong-tai-sin"))
    table.draw("wet-market", "tank-farm", "boatyard")
    return after(table, JoinTeam("scout"))


POSITIONS = {
    "plan": position,
    "deploy": lambda: deploying("tutor", "scout", "mechanic", books=1, battery=1),
    "lead": lambda: after(deploying("leader", checkmarks=["clinic"], water=1), UseAbility("leader")),
    "recover": lambda: after(deploying("doctor", medipack=1), UseAbility("doctor", 0)),
    "free a cube": lambda: after(deploying("dockers", books=24), Procure("dockers", "food")),
    "objectives": lambda: at(
        "objectives", objectives=["cold-store"], marks={"cold-store": [1]}, food=1, battery=2
    ),
    "place a cube": lambda: after(at("objectives", objectives=["wholesaler"]), MeetGoal("wholesaler")),
    "scout": lambda: at("scout"),
    "search": searching,
    "buy": lambda: at("buy"),
    "clean up": lambda: at("clean-up", objectives=["florist", "grocer"], water=4),
    "house": lambda: at("secure", cubes=RING),
    "refresh": lambda: at("refresh", hand=[]),
    "checkmarks": lambda: after(at("refresh", hand=[], checkmarks=["clinic"], water=1), Refresh(1)),
}


def drawn(table):
    return str(draw_board(table.game, table.scene(0)))


@pytest.mark.parametrize("question", [question for question in POSITIONS if question != "search"])
def test_the_board_offers_exactly_the_legal_actions(question):
    table = POSITIONS[question]()
    assert asked(table)[0] == question
    offered = {
        html.unescape(plays) for plays in re.findall(r'(?:data-plays|<option value)="([^"]*)"', drawn(table))
    }
    assert offered == {to_json([action]).decode() for action in table.actions(0)}


def test_a_picked_team_joins_as_it_is_sent():
    table = searching()
    picks = dict.fromkeys(["clerk", "tutor", "doctor", "no such card"], "team")
    board = str(draw_board(table.game, replace(table.scene(0), picks=picks)))
    offered = {html.unescape(plays) for plays in re.findall(r'data-plays="([^"]*send_team[^"]*)"', board)}
    joins = [JoinTeam("clerk"), JoinTeam("tutor")]
    sends = [action for action in after(table, *joins).actions(0) if isinstance(action, SendTeam)]
    assert sends
    assert offered == {to_json([*joins, send]).decode() for send in sends}


def test_a_slot_that_waits_to_be_taken_back_is_announced():
    table = position(hand=[])
    give(table, 1, hand=[])
    begin(table, "refresh").act(0, Refresh(1))
    assert "You are taking back slot 2." in drawn(table)


@pytest.mark.parametrize(("last_round", "words"), [(1, "Last round"), (2, "1 more round")])
def test_the_end_is_announced(last_round, words):
    table = position()
    table.state.last_round = last_round
    assert f">{words}<" in drawn(table)


def test_an_onlooker_sees_the_cards_while_plans_are_made():
    table = position()
    assert "blackout on-cards" in str(draw_board(table.game, table.scene(None)))


@pytest.mark.parametrize(("books", "marks"), [(1, 0), (2, 1)])
def test_a_goal_that_can_be_met_is_marked_ready_in_any_phase(books, marks):
    assert drawn(position(objectives=["librarian"], books=books)).count(">ready<") == marks


@pytest.mark.parametrize(("batteries", "flags"), [(0, []), (1, ["battery"])])
def test_a_goal_is_not_ready_with_water_that_will_be_sold_first(batteries, flags):
    [goal] = position().game.content.card["midwife"].goals
    assert goal.pay.count("water") == 1
    table = position(objectives=["midwife"], money=9, battery=batteries, **Counter(goal.pay))
    for phase, wanted in [("plan", ["ready"]), ("buy", flags), ("plan", ["ready"])]:
        scene = replace(table.scene(0), view=structs.replace(table.scene(0).view, phase=phase), choices=())
        assert re.findall('class="flag">(ready|battery)<', draw_board(table.game, scene)) == wanted


@pytest.mark.parametrize(
    ("hand", "planned", "warning"),
    [
        ("tutor clerk scout doctor", 0, "Your plan is empty"),
        ("tutor clerk scout doctor", 1, "room for 2 more cards"),
        ("tutor clerk", 1, "room for 1 more card "),
        ("tutor clerk", 2, None),
        ("tutor clerk scout doctor", 3, None),
    ],
)
def test_the_board_asks_before_sealing_a_plan_that_could_hold_more(hand, planned, warning):
    cards = hand.split()
    table = after(position(hand=list(cards)), *(PlanCard(cards[slot], slot) for slot in range(planned)))
    questions = re.findall(r'data-confirm="([^"]*)"', drawn(table))
    assert [warning in question for question in questions] == ([True] if warning else [])


@pytest.mark.parametrize(("transport", "debts"), [(9, False), (0, True)])
def test_a_cube_is_priced_in_vp_only_for_transport_that_is_lacking(transport, debts):
    table = at("objectives", objectives=["wholesaler"], transport=transport)
    assert ('class="debt"' in drawn(after(table, MeetGoal("wholesaler")))) == debts


def test_the_final_scores_parts_add_up():
    table = dealt()
    table.state.last_round = 1
    play_until(table, lambda _: False)
    scores = draw_parts(table.game, table.scene(0)).scores
    assert [sum(column) for column in zip(*scores.parts.values(), strict=True)] == list(table.waiting.scores)


@pytest.mark.parametrize(
    ("cubes", "note", "explained"),
    [
        (RING[:2], "2 of 3", "To secure it for 3 VP, place cubes at Mei Foo (red)."),
        (RING, "3 of 3", "Surrounded: it will be secured in phase 7, for 3 VP."),
    ],
)
def test_the_board_tells_how_close_a_district_is(cubes, note, explained):
    board = drawn(position(cubes=list(cubes)))
    assert f"Kwai Chung: {note}." in board
    assert f"Kwai Chung. {explained}" in board


def test_a_secured_district_is_no_longer_the_closest():
    assert "Kwai Chung: 3 of 3" not in drawn(at("secure", cubes=RING))


def test_a_goal_explains_itself_and_why_it_cannot_be_met():
    table = at("objectives", objectives=["wholesaler", "librarian"], books=2)
    parts = draw_parts(table.game, table.scene(0))
    assert "Pay 2 books. Reward: a cube on blue." in parts.board
    assert "Librarian" not in parts.not_offered
    assert parts.not_offered["Reconnect the Grid"].startswith("One slot must hold")


def test_a_guide_that_offers_one_challenge_lights_no_other():
    table = searching()
    scene = table.scene(0)
    [send, *_] = [choice for choice in scene.choices if isinstance(choice.action, SendTeam)]
    board = str(draw_board(table.game, replace(scene, choices=(send,))))
    assert [html.unescape(each) for each in re.findall(r'data-plays="([^"]*)"', board)] == [
        to_json([send.action]).decode()
    ]
