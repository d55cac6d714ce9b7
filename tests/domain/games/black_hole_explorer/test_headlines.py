import pytest

from domain.games.black_hole_explorer.components import ShipPart, Zone
from domain.games.black_hole_explorer.drawing.headlines import sum_up
from domain.games.black_hole_explorer.events import flight, mission
from domain.games.black_hole_explorer.game import BlackHoleExplorer
from domain.table import Table
from projections.render.sentences import joined

FLIGHT = [flight.DiceTaken(1, 2, energy_spent=0, adrift=False), flight.ShipMoved(1, 7, 3, 6, "event_square")]
LAUNCH = mission.ProbeLaunched(1, 8, 1)
GOOD, SILENT = (mission.ProbeResolved(1, 8, (), succeeded) for succeeded in (True, False))
RESULT = mission.ResultEarned(1, "slow-clocks")


def card(name, needs_roll=False):
    return flight.CardDrawn(1, Zone.DANGER, name, needs_roll)


def told(*events):
    sentences = sum_up(Table.start(BlackHoleExplorer, players=2).game.content, events)
    return joined(sentences, ["{seat:1}"], is_in_order=False).replace("{seat:1}", "Bo")


def test_a_long_turn_begins_with_its_result_and_adds_up_its_squares():
    turn = [
        flight.DiceTaken(1, count=4, energy_spent=2, adrift=False),
        flight.ShipMoved(1, 7, 0, 6, "change_orbit_zone"),
        flight.ShipDropped(1, 8, 0, "choice"),
        flight.ShipMoved(1, 8, 5, 5, "plain_square"),
    ]
    assert (
        told(*turn, LAUNCH, GOOD, RESULT)
        == "Bo earns a result with a probe; drops to orbit 8, flying 11 squares; burns 2 energy on dice."
    )


def test_launches_are_counted_by_whether_they_gave_a_result():
    assert told(LAUNCH, SILENT, *[LAUNCH, GOOD, RESULT] * 2, LAUNCH, SILENT) == (
        "Bo earns 2 results with probes; launches 2 probes that fall silent."
    )


def test_half_a_launch_is_told_as_far_as_it_goes():
    assert told(GOOD, RESULT) == "Bo earns a result with a probe."
    assert told(SILENT) == "Bo launches a probe that falls silent."
    assert told(LAUNCH) == told(GOOD) == "Bo sends off a probe."
    assert told(GOOD, RESULT, LAUNCH) == "Bo earns a result with a probe; sends off a probe."


@pytest.mark.parametrize(
    ("events", "sentence"),
    [
        (
            [card("blinded-sensors"), mission.ResultLost(1, "slow-clocks"), LAUNCH, GOOD, RESULT],
            "Bo loses a result to Blinded Sensors; earns a result with a probe; flies 6 squares.",
        ),
        (
            [card("scorching-corona"), flight.PartLost(1, ShipPart.PROBES), flight.EnergyChanged(1, -1)],
            "Bo loses a probe and 1 energy to Scorching Corona; flies 6 squares.",
        ),
        (
            [card("waiting-for-orders"), flight.ShipStalled(1)],
            "Bo misses the next turn because of Waiting for Orders; flies 6 squares.",
        ),
        (
            [card("waiting-for-orders"), flight.ShipStalled(1), flight.TurnMissed(1)],
            "Bo has sat out a turn because of Waiting for Orders; flies 6 squares.",
        ),
        (
            [card("blinded-sensors"), mission.ResultLost(1, "slow-clocks"), flight.EnergyChanged(1, -1)],
            "Bo loses a result and 1 energy to Blinded Sensors; flies 6 squares.",
        ),
        (
            [
                *(LAUNCH, GOOD, RESULT, card("waiting-for-orders"), flight.ShipStalled(1), *FLIGHT),
                *(mission.ShipFellIn(1, "choice"), mission.ShipLost(1, (1, 2), ("slow-clocks",))),
            ],
            "Bo dives into the hole, losing the ship and 1 result.",
        ),
        ([card("dust-cloud")], "Bo flies 6 squares; draws Dust Cloud, to no effect."),
        (
            [card("unstable-orbit"), mission.ShipFellIn(1, "card"), mission.WormholeFound(1, (6, 6))],
            "Bo wins, by coming home through a wormhole.",
        ),
        ([card("lucky-snapshot")], "Bo flies 6 squares; draws Lucky Snapshot."),
        ([card("tumbling-ship", needs_roll=True)], "Bo flies 6 squares; draws Tumbling Ship."),
        (
            [
                *(card("gamma-ray-blast"), flight.EnergyChanged(1, -3), flight.DriftStarted(1)),
                *(mission.ShipFellIn(1, "no_energy"), mission.ShipLost(1, (1, 2), ("slow-clocks",))),
            ],
            "Bo falls into the hole with no energy after Gamma-ray Blast, losing the ship and 1 result.",
        ),
        (
            [mission.ShipDocked(1, 1), mission.NobelMissed(1, 1, (4,))],
            "Bo is out, having docked with 1 result and won no prize.",
        ),
    ],
)
def test_what_matters_most_comes_first_with_its_own_cause(events, sentence):
    assert told(*FLIGHT, *events) == sentence
