from domain.games.high_frontier.components.cards import Part
from domain.games.high_frontier.drawing.headlines import sum_up
from domain.games.high_frontier.events.free_actions import CardDecommissioned
from domain.games.high_frontier.events.site_actions import FactoryBuilt, TokensEarned
from tests.domain.games.high_frontier.positions import CONTENT


def test_a_long_turn_begins_with_what_scored_and_counts_the_cards_given_up():
    turn = [
        *(CardDecommissioned(1, Part(card), 1) for card in ("hall-thruster", "flywheel-bank")),
        FactoryBuilt(1, 1, "shackleton", "S", "ablation-laser", ()),
        TokensEarned(1, "shackleton", "factory", draws=2, choice=2),
    ]
    assert list(sum_up(CONTENT, turn)) == [
        "{seat:1} builds a factory at Shackleton (2 VP).",
        "{seat:1} earns 2 VP tokens.",
        "{seat:1} decommissions 2 cards.",
    ]
