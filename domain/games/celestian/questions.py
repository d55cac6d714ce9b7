"""What the statistics ask of Celestian."""

from collections.abc import Iterator

from domain.contract.questions import Answer, Answers, Finished, count, heat_map, share
from domain.games.celestian.components import Content, board_of, coordinates
from domain.games.celestian.events import Flight, HyperspaceCollapsed, ShipCaptured
from domain.games.celestian.state import State
from domain.pieces.words import counted

FinishedMatch = Finished[State, Content]


def _cell(quadrant: str) -> tuple[str, int]:
    return quadrant[0], coordinates(quadrant)[1] + 1


def _systems(content: Content) -> Iterator[tuple[str, int]]:
    return map(_cell, board_of(content).system_at)


@share("Openings", by="First move", order="cases")
def openings(match: FinishedMatch) -> Answers:
    """The first move of the match, and how often whoever made it won. The most played come first."""
    for flight in match.each(Flight)[:1]:
        yield Answer(f"{flight.origin} to {flight.target}", match.won(flight.seat))


@heat_map("Where ships are captured", across="Column", up="Row", of="Captures", landmarks=_systems)
def captures(match: FinishedMatch) -> Answers:
    """The quadrants of the systems are outlined."""
    taken = [capture.quadrant for capture in match.each(ShipCaptured)]
    for quadrant in board_of(match.content).quadrants:
        column, row = _cell(quadrant)
        yield Answer(column, taken.count(quadrant), row)


@count("Sacrifices", by="Ships destroyed", of="Collapses")
def sacrifices(match: FinishedMatch) -> Answers:
    """A baron who collapses hyperspace gives up their own ships in it, to destroy their rivals'."""
    for collapse in match.each(HyperspaceCollapsed):
        own = sum(wreck.owner == collapse.seat for wreck in collapse.wrecks)
        yield Answer(f"{own} own for {len(collapse.wrecks) - own} of rivals'")


@share("Wins by sacrifices made", by="Sacrifices", order="label")
def wins_by_sacrifices(match: FinishedMatch) -> Answers:
    """By how many times a baron collapsed hyperspace."""
    collapses = [collapse.seat for collapse in match.each(HyperspaceCollapsed)]
    for seat in range(len(match.result.scores)):
        yield Answer(counted(collapses.count(seat), "sacrifice"), match.won(seat))
