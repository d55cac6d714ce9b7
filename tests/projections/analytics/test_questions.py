"""Each game's own questions, on a few events whose answers are plain to see."""

from fractions import Fraction

from domain.contract.game import Result
from domain.contract.questions import Finished, questions_of
from domain.games.black_hole_explorer.events.flight import FundingGranted, ShipBuilt, ShipClimbed, ShipDropped
from domain.games.black_hole_explorer.events.mission import ProbeResolved, ShipFellIn, ShipLost
from domain.games.blackout_hong_kong.events.objectives import CardCompleted
from domain.games.blackout_hong_kong.events.secure_districts import DistrictSecured
from domain.games.celestian import events as war
from domain.games.high_frontier.components.cards import Part
from domain.games.high_frontier.events.earth_actions import AuctionWon
from domain.games.high_frontier.events.flying import HazardSurvived, RadiationRolled, StackWrecked
from domain.games.high_frontier.events.site_actions import FactoryBuilt, SiteClaimed
from domain.games.ultramassive.events.black_hole import AnomalyBought
from domain.games.ultramassive.events.whole_table import RoundEnded
from domain.packs.content import standard_content
from domain.plugins.registry import find_game
from tests.toys.gem_bids import GemBids


def content(game_id):
    return standard_content(find_game(game_id))


def answers(game_id, *events):
    """Of a match of two in which seat 0 wins."""
    match = Finished(content(game_id), None, Result((0,), "", (1, 0)), events)
    return {
        question.id: sorted(answer if question.series else answer[:2] for answer in question.answers(match))
        for question in questions_of(find_game(game_id))
    }


def test_a_game_needs_no_questions():
    assert questions_of(GemBids) == ()


def test_black_hole_explorer_credits_a_win_to_the_ship_that_won():
    found = answers(
        "black-hole-explorer",
        FundingGranted(0, 1, 10),
        ShipBuilt(0, None, 1, 0, 0, 1, 6, 10),
        ShipDropped(0, 6, 0, "choice"),
        ProbeResolved(0, 6, (1,), True),
        ShipClimbed(0, 5, 0, "choice", 1),
        ShipDropped(0, 8, 0, "no_energy"),
        ShipFellIn(0, "no_energy"),
        ShipLost(0, (1, 2), ()),
        FundingGranted(0, 4, 40),
        ShipBuilt(0, "{text:a/b}", 3, 0, 2, 3, 18, 40),
    )
    assert found == {
        "wins_by_funding": [(10, False), (40, True)],
        "wins_by_build": [("P1 S0 H0 E1", False), ("P3 S0 H2 E3", True)],
        "ships_lost": [("Orbit 5, warning zone", 1)],
        "causes_of_loss": [("out of energy", 1)],
        "probes_by_orbit": [("Orbit 6", True)],
    }


def test_celestian():
    wrecks = tuple(war.Wreck(owner, "@a1") for owner in (1, 1, 1, 1, 1, 0, 0))
    found = answers(
        "celestian",
        war.HyperspaceEntered(0, "c2", "@b2"),
        war.ShipMoved(1, "k11", "k10"),
        *[war.ShipCaptured(1, 0, "c12", False)] * 2,
        war.HyperspaceCollapsed(1, wrecks),
    )
    cells = found.pop("captures")
    assert (len(cells), [cell for cell in cells if cell.value]) == (14 * 14, [("c", 2, 12)])
    assert found == {
        "openings": [("c2 to @b2", True)],
        "sacrifices": [("5 own for 2 of rivals'", 1)],
        "wins_by_sacrifices": [("0 sacrifices", True), ("1 sacrifice", False)],
    }


def test_blackout():
    pack = content("blackout-hong-kong")
    card, (one, two) = pack.volunteers[0], sorted(pack.districts[:2], key=lambda each: each.name)
    found = answers(
        "blackout-hong-kong",
        CardCompleted(1, card.id, "hand", True),
        DistrictSecured(one.id, (0, 1), (3, 3)),
        DistrictSecured(two.id, (0,), (5,)),
    )
    assert found == {
        "winning_cards": [(card.name, False)],
        "winning_districts": [(one.name, False), (one.name, True), (two.name, True)],
        "wins_by_districts": [(1, False), (2, True)],
        "districts": [(one.name, 1), (one.name, 1), (two.name, 1)],
    }


def test_high_frontier():
    pack = content("high-frontier")
    card, site, belt = pack.cards[0], pack.map.sites[0], pack.map.spaces[0]
    found = answers(
        "high-frontier",
        AuctionWon(1, (card.id, pack.cards[-1].id), 3, None),
        SiteClaimed(0, site.id, "C", 1),
        FactoryBuilt(0, 1, site.id, "C", card.id, ()),
        HazardSurvived(0, 1, site.id, 4),
        StackWrecked(1, 1, site.id, 1, (Part("a"), Part("b")), Fraction(1)),
        RadiationRolled(1, 1, belt.id, 6, 4, (Part("a"),)),
        RadiationRolled(1, 1, belt.id, 1, 0, ()),
    )
    outcomes = ["Belt: cards lost", "Belt: unharmed", "Hazard: survived", "Hazard: wrecked"]
    assert found == {
        "sites": [(site.name, 1)],
        "winning_sites": [(site.name, True)],
        "prices_by_deck": [(card.deck, 3)],
        "prices_by_card": [(card.white.name, 3)],
        "losses": sorted([(site.name, 2), (f"{belt.name} (radiation)", 1)]),
        "dangers": [(outcome, 1) for outcome in outcomes],
    }


def test_ultramassive():
    first, second = content("ultramassive").types[:2]
    found = answers(
        "ultramassive",
        *(AnomalyBought(0, "", kind.id, 0, 0) for kind in (first, second, second)),
        RoundEnded(1, (9, 4), (), False),
    )
    assert found == {
        "mass_by_round": [(1, 4, "Others"), (1, 9, "Winners")],
        "anomaly_paths": sorted([(f"{second.name} 2, {first.name} 1", True), ("No anomaly", False)]),
        "first_anomaly": sorted([(first.name, True), ("No anomaly", False)]),
    }
