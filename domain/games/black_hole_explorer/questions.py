"""What the statistics ask of Black Hole Explorer."""

from collections.abc import Iterator
from typing import TypeVar

from domain.contract.questions import Answer, Answers, Finished, count, share
from domain.games.black_hole_explorer.components import Content
from domain.games.black_hole_explorer.events.flight import FundingGranted, ShipBuilt, ShipClimbed, ShipDropped
from domain.games.black_hole_explorer.events.mission import ProbeResolved, ShipFellIn, ShipLost
from domain.games.black_hole_explorer.state import HOME_ORBIT, State

FinishedMatch = Finished[State, Content]
ShipT = TypeVar("ShipT", FundingGranted, ShipBuilt)

_CAUSES = {"choice": "dropped by choice", "no_energy": "out of energy", "card": "pulled in by a card"}


@share("Wins by funding", by="Funding, $ million", order="label")
def wins_by_funding(match: FinishedMatch) -> Answers:
    """The share of ships that won, by their budget in millions of dollars. A lost ship did not win."""
    for granted, won in _with_wins(match, match.each(FundingGranted)):
        yield Answer(granted.millions, won)


@share("Wins by ship build", by="Build")
def wins_by_build(match: FinishedMatch) -> Answers:
    """Probes, shielding, hull and engines, as the ship left the yard. The surest winners come first."""
    for ship, won in _with_wins(match, match.each(ShipBuilt)):
        yield Answer(f"P{ship.probes} S{ship.shielding} H{ship.hull} E{ship.engines}", won)


@count("Where ships are lost", by="Where the fall began", of="Ships lost", order="label")
def ships_lost(match: FinishedMatch) -> Answers:
    """All fall in from the innermost orbit. This is the last orbit that each had chosen or climbed to."""
    for orbit, _ in _losses(match):
        yield Answer(f"Orbit {orbit}, {match.content.orbit(orbit).zone} zone")


@count("Why ships are lost", by="Cause of the last drop", of="Ships lost")
def causes_of_loss(match: FinishedMatch) -> Answers:
    """What took the ship over the event horizon."""
    for _, cause in _losses(match):
        yield Answer(cause)


@share("Probes that get through", by="Launched from", of="Success rate", order="label")
def probes_by_orbit(match: FinishedMatch) -> Answers:
    """A launch from deeper in is likelier to bring a result, and harder to come home from."""
    for probe in match.each(ProbeResolved):
        yield Answer(f"Orbit {probe.orbit}", probe.succeeded)


def _with_wins(match: FinishedMatch, ships: list[ShipT]) -> Iterator[tuple[ShipT, bool]]:
    """Whoever loses a ship builds another, so only a winner's last ship is the one that won."""
    last = {ship.seat: index for index, ship in enumerate(ships)}
    return ((ship, match.won(ship.seat) and index == last[ship.seat]) for index, ship in enumerate(ships))


def _losses(match: FinishedMatch) -> Iterator[tuple[int, str]]:
    """For each lost ship, the last orbit that it chose or climbed to, and what sent it in."""
    powered: dict[int, int] = {}
    causes: dict[int, str] = {}
    for event in match.events:
        match event:
            case ShipDropped(seat=seat, orbit=orbit, cause="choice") | ShipClimbed(seat=seat, orbit=orbit):
                powered[seat] = orbit
            case ShipFellIn(seat=seat, cause=cause):
                causes[seat] = _CAUSES[cause]
            case ShipLost(seat=seat):
                yield powered.pop(seat, HOME_ORBIT), causes[seat]
