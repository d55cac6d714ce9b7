from domain.games.blackout_hong_kong.components import Reward
from domain.games.blackout_hong_kong.drawing.headlines import sum_up
from domain.games.blackout_hong_kong.events.abilities import CardRecovered
from domain.games.blackout_hong_kong.events.clean_up import PerishablesSold
from domain.games.blackout_hong_kong.events.cubes import CubePlaced
from domain.games.blackout_hong_kong.events.objectives import GoalMarked
from domain.games.blackout_hong_kong.events.payment import BatteriesBought
from domain.games.blackout_hong_kong.events.plan import ResourceDiceRolled
from domain.games.blackout_hong_kong.events.rewards import ResourceDelivered, RewardTaken
from domain.games.blackout_hong_kong.events.secure_districts import DistrictSecured
from tests.domain.games.blackout_hong_kong.positions import position


def test_a_long_turn_begins_with_what_scored_and_counts_its_small_steps():
    turn = [
        CardRecovered(1, "scout", 2),
        GoalMarked(1, "open-the-tunnel", 2),
        CubePlaced(1, "po-lam", "red", 2),
        RewardTaken(1, "lorry-park", Reward(vp=1)),
        GoalMarked(1, "open-the-tunnel", 1),
        CubePlaced(1, "kai-tak", "blue", 0),
        RewardTaken(1, "restart-the-turbines", Reward(vp=10)),
    ]
    assert list(sum_up(position().game.content, turn)) == [
        "{seat:1} scores 13 VP for Restart the Turbines, Lorry Park and healing Scout.",
        "{seat:1} meets 2 goals.",
        "{seat:1} places cubes at Po Lam and Kai Tak.",
    ]


def test_the_gains_of_a_turn_are_added_up():
    turn = [
        RewardTaken(1, "scout", Reward(money=2, resources=("medipack", "books"))),
        RewardTaken(1, "mechanic", Reward(money=3, cubes=("red",))),
        BatteriesBought(1, 1, 5),
        ResourceDelivered(1, "medipack"),
        PerishablesSold(1, food=1, water=0, money=2, gps=0),
        BatteriesBought(1, 1, 5),
    ]
    assert list(sum_up(position().game.content, turn)) == [
        "{seat:1} gains $7, 2 medipacks and 1 book.",
        "{seat:1} buys 2 batteries for $10.",
    ]


def test_several_districts_are_told_with_their_points_first():
    secured = [DistrictSecured("wong-tai-sin", (1,), (2, 5)), DistrictSecured("kwun-tong", (1,), (0, 5))]
    assert list(sum_up(position().game.content, secured)) == [
        "Districts bring 2 VP to {seat:0} and 10 VP to {seat:1}.",
        "{seat:1} secures Wong Tai Sin and Kwun Tong.",
    ]


def test_dice_that_were_rolled_again_are_told_as_they_ended():
    rolls = [
        ResourceDiceRolled({"yellow": "tools", "red": "tools", "blue": "food"}, ("yellow", "red")),
        ResourceDiceRolled({"yellow": "books", "red": "tools"}, ()),
    ]
    assert list(sum_up(position().game.content, rolls)) == ["The dice show books, tools and food."]
