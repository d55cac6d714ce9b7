import pytest

from domain.games.black_hole_explorer.actions import BuildShip, Climb, Dock, Drop, LaunchProbe, Move
from domain.games.black_hole_explorer.drawing import geometry
from domain.games.black_hole_explorer.drawing.variables import builder
from projections.render.drawing import draw_board, draw_parts
from tests.domain.games.black_hole_explorer import positions
from tests.domain.games.black_hole_explorer.positions import at_the_zone, flying, funded, pass_turn


def controls(table):
    return {control.action: control for control in table.game.draw(table.scene(0))["controls"]}


@pytest.mark.parametrize(
    ("picks", "design"),
    [
        ({}, BuildShip(1, 0, 0, 1)),
        ({"probes": "3", "hull": "2"}, BuildShip(3, 0, 2, 1)),
        ({"probes": "3", "shielding": "3"}, BuildShip(3, 0, 0, 1)),
        ({"probes": "0", "hull": "lots", "engines": "-1", "name": "2"}, BuildShip(1, 0, 0, 1)),
    ],
)
def test_the_builder_holds_a_legal_ship_whatever_is_picked(picks, design):
    table = funded(3)
    assert table.game.draw(table.scene(0, picks))["builder"].design == design


def test_the_builder_offers_only_what_the_money_buys():
    built = builder(funded(2).game.content, 20, {"probes": "2"})
    assert (built.left, built.allows("hull", 1), built.allows("hull", 2)) == (5, True, False)


def test_ships_fly_counterclockwise_from_the_top_of_the_map():
    ring = geometry.rings(flying().game.content)[1]
    assert [ring.centre(square) for square in (0, 6, 12)] == [(0, -362), (-362, 0), (0, 362)]


def test_ships_on_one_square_are_drawn_apart():
    table = flying(players=6)
    tokens = table.game.draw(table.scene(0))["ship_marks"]
    assert len({(token.angle, token.radius) for token in tokens}) == 6


def test_the_board_asks_before_a_dive_and_before_the_last_energy_goes():
    assert controls(at_the_zone(orbit=8))[Drop()].warning
    assert not controls(at_the_zone(orbit=7))[Drop()].warning
    assert [bool(control.warning) for control in controls(flying(energy=2)).values()] == [False, False, True]


def test_the_board_asks_before_a_move_that_leaves_too_little_to_get_home():
    table = flying(orbit=1, probes=1, energy=7)
    assert table.game.draw(table.scene(0))["needed"] == 6
    assert [control.warning for control in controls(table).values()] == [
        None,
        None,
        "You would have 5 energy, and need 6 to get home. Go on anyway?",
    ]
    assert controls(at_the_zone(orbit=6, probes=1, energy=6))[Drop()].warning
    assert not controls(at_the_zone(orbit=5, probes=1, energy=6))[Drop()].warning
    assert not controls(flying(orbit=1, probes=1, energy=5))[Move(1)].warning


def test_the_board_points_inwards_with_probes_and_home_with_results():
    assert controls(at_the_zone(orbit=3))[Drop()].on_course
    assert controls(at_the_zone(orbit=1, probes=0, results=1))[Dock()].on_course
    assert not controls(at_the_zone(orbit=5, probes=0, results=1, energy=3))[Climb()].on_course
    assert not controls(flying())[Move()].on_course


def test_your_card_stays_on_the_table_while_the_others_move():
    table = flying(players=4, square=1)
    positions.move(table, 1, 1)
    table.draw("supply-drone")
    for _ in range(3):
        pass_turn(table)
    assert table.game.draw(table.scene(0))["turns_on_show"] == [0, 3, 2, 1]
    assert table.game.draw(table.scene(1))["turns_on_show"] == [1, 3, 2, 0]
    assert "You drew Supply Drone" in draw_board(table.game, table.scene(0))


def test_the_advice_sends_a_ship_home_only_if_it_has_the_energy():
    def advice(energy):
        table = flying(orbit=5, probes=0, results=1, energy=energy)
        return table.game.draw(table.scene(0))["advice"]

    assert advice(4).startswith("You climb an orbit after each lap")
    assert advice(3).startswith("You have too little energy to climb home")


def test_the_board_asks_before_a_climb_takes_the_last_energy_short_of_home():
    assert controls(at_the_zone(orbit=3, energy=1))[Climb()].warning
    assert controls(at_the_zone(orbit=2, energy=1, probes=1))[Climb()].warning
    assert not controls(at_the_zone(orbit=2, energy=1, probes=0))[Climb()].warning
    assert not controls(at_the_zone(orbit=3, energy=2))[Climb()].warning


def test_the_board_asks_before_a_launch_takes_the_last_energy():
    assert controls(positions.after_a_quiet_move(orbit=6, energy=1))[LaunchProbe()].warning
    assert not controls(positions.after_a_quiet_move(orbit=6, energy=2))[LaunchProbe()].warning


@pytest.mark.parametrize(
    ("orbit", "probes", "enough"), [(2, 1, 6), (6, 1, 6), (8, 1, 8), (6, 2, 7), (8, 3, 10)]
)
def test_the_advice_sends_a_ship_for_a_result_only_if_it_can_bring_one_home(orbit, probes, enough):
    def is_warned(energy):
        table = flying(orbit=orbit, probes=probes, energy=energy)
        return table.game.draw(table.scene(0))["advice"].startswith("Too little energy")

    assert (is_warned(enough - 1), is_warned(enough)) == (True, False)


@pytest.mark.parametrize("energy", [2, 10])
def test_a_ship_with_a_result_is_told_that_a_probe_keeps_it_from_docking(energy):
    table = flying(orbit=5, energy=energy, results=1)
    assert "cannot dock" in table.game.draw(table.scene(0))["advice"]


def test_a_card_that_led_to_another_is_named():
    table = positions.drawing("perfect-burn")
    table.draw("gas-scoop")
    assert "<strong>Perfect Burn</strong> led to another E" in draw_board(table.game, table.scene(0))


def test_a_ships_name_is_drawn_as_text():
    table = flying(name="<script>")
    board = draw_board(table.game, table.scene(0))
    assert "&lt;script&gt;" in board
    assert "<script>" not in board


def test_orbits_and_ships_explain_themselves():
    table = flying(orbit=3, energy=5, probes=2)
    board = draw_board(table.game, table.scene(0))
    assert "Orbit 7, in the Danger Zone: 12 squares a lap. A probe from here succeeds on 1 to 4." in board
    assert "Orbit 3, with 5 energy, 2 probes and 0 results." in board


def test_a_pilot_is_told_why_an_action_is_not_offered():
    def reasons(table):
        return dict(table.game.draw(table.scene(0))["not_offered"])

    assert "only from the Danger Zone" in reasons(flying(orbit=3))["Launch a probe"]
    assert "you have 1" in reasons(flying(energy=1))["Roll 4 dice"]
    assert "you have none" in reasons(at_the_zone(orbit=6, energy=0))["Launch a probe"]
    assert reasons(at_the_zone(orbit=3))["Drop an orbit"] == ""


def test_a_part_that_is_too_dear_says_so():
    table = funded(1)
    assert "That ship costs $15 million, and you have $10 million" in draw_board(table.game, table.scene(0))


def test_the_advice_says_to_dock_only_where_a_ship_can():
    def advice(square):
        table = flying(orbit=1, square=square, probes=0, results=1)
        return table.game.draw(table.scene(0))["advice"].partition(":")[0]

    assert (advice(0), advice(5)) == ("Dock at home", "Fly to the top of the map to dock")


def test_a_ship_that_docks_with_no_result_is_not_said_to_have_rolled_too_low():
    table = flying(probes=0)
    table.act(0, Dock())
    assert "No result, so no Nobel roll." in draw_board(table.game, table.scene(0))


@pytest.mark.parametrize("results", [3, 4])
def test_a_fourth_result_is_said_not_to_score(results):
    table = flying(results=results)
    assert ("4 results (only 3 score)" in draw_parts(table.game, table.scene(0)).beside[0]) == (results == 4)


def test_a_ship_that_is_out_is_told_why_until_the_end():
    table = at_the_zone(orbit=1, probes=0, results=1)
    assert "If you miss the prize, you are out." in table.game.prompt(table.state, 0)
    table.act(0, Dock())
    table.roll(4)
    pass_turn(table)
    drawing, why = (
        draw_parts(table.game, table.scene(0)),
        "docked with 1 result, needed a roll of 5 or more for the prize, and rolled 4.",
    )
    assert f"You {why}" in drawing.board
    assert drawing.score_notes == {0: why}


def test_docking_with_no_result_is_not_called_a_chance():
    table = at_the_zone(orbit=1, probes=0, results=0)
    assert table.game.prompt(table.state, 0).endswith("With no result, docking puts you out.")


def test_a_card_that_strands_a_ship_is_shown_with_the_warning():
    table = positions.drawing("gamma-ray-blast", probes=0, results=1, energy=5)
    table.roll(1)
    board = draw_board(table.game, table.scene(0))
    assert "You drew Gamma-ray Blast" in board
    assert 'class="advice trouble"' in board
