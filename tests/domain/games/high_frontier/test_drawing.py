import re

import pytest

from domain.contract.event import Viewer
from domain.contract.scene import Scene
from domain.games.high_frontier.actions import OfferCard, OfferFuel
from projections.render.drawing import draw_board
from tests.domain.games.high_frontier.positions import CONTENT, CREW, Position


def offering(action, water=1):
    table = Position.new()
    table.stack("leo", "arcjet*", fuel=3)
    table.stack("leo", seat=1)
    table.state.players[1].water = water
    table.do(action)
    return table


def offer_panel(table, seat):
    board = draw_board(table.game, table.scene(seat))
    return " ".join(re.search(r'id="hf-offer">(.*?)</section>', board, re.DOTALL)[1].split())


@pytest.mark.parametrize(("seat", "to"), [(0, "Player 2"), (1, "you"), (None, "Player 2")])
def test_everyone_sees_the_side_that_is_offered_and_only_the_receiver_can_answer(seat, to):
    panel = offer_panel(offering(OfferCard("arcjet", 1)), seat)
    assert f"Player 1 offers {to} a card at Low Earth orbit" in panel
    assert f'class="hf-name">{CONTENT.card["arcjet"].black.name}<' in panel
    assert panel.count("data-plays") == (2 if seat == 1 else 0)


def test_an_offer_that_cannot_be_taken_says_why():
    assert "the fee in WT" in offer_panel(offering(OfferCard("arcjet", 1), water=0), 1)
    fuel = offer_panel(offering(OfferFuel(1, 1, 2), water=0), 1)
    assert "2 tanks of fuel" in fuel
    assert "cannot take it" not in fuel


@pytest.mark.parametrize("nonsense", ["", "99", "vesta", "thruster thruster refinery", "<b>"])
def test_the_board_is_drawn_whatever_is_picked(table, nonsense):
    table.stack("leo", CREW)
    picks = dict.fromkeys(["stack", "thruster", "to", "aim", "safe", "lot"], nonsense)
    scene = Scene(table.game.view(table.state, Viewer(0)), 0, ("Ada", "Bo"), (), picks)
    assert "Flight plan" in draw_board(table.game, scene)
