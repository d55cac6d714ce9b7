"""A player's long turn in short. What scored comes first, since a small screen cuts off the end."""

from collections.abc import Iterator, Sequence

from domain.contract.event import Notice
from domain.games.black_hole_explorer.components import Content
from domain.games.black_hole_explorer.events import flight, mission
from domain.pieces.words import counted, who

_SCORING = (mission.ResultEarned, mission.ResultLost, mission.ShipLost)
_FLYING = (flight.DiceTaken, flight.DriftStarted, flight.ShipMoved, flight.ShipDropped, flight.ShipClimbed)
_OTHER_DEEDS = (
    *(flight.ShipBuilt, flight.CardDrawn, flight.HazardFaced),
    *(flight.EnergyChanged, flight.PartGained, flight.PartLost, flight.ShipStalled),
    *(mission.ProbeResolved, mission.ShipFellIn, mission.WormholeFound),
    *(mission.ShipDocked, mission.NobelMissed, mission.NobelWon),
)
HEADLINE_EVENTS = (*_SCORING, flight.TurnMissed, *_FLYING, *_OTHER_DEEDS)


def sum_up(content: Content, notices: Sequence[Notice[Content]]) -> list[str]:
    scoring = [_short(content, each) for each in notices if isinstance(each, _SCORING)]
    others = [_short(content, each) for each in notices if isinstance(each, _OTHER_DEEDS)]
    # After the flight, it would seem to be of the turn to come.
    missed = [f"{who(each.seat)} misses a turn." for each in notices if isinstance(each, flight.TurnMissed)]
    return [*scoring, *missed, *_flight(content, notices), *others]


def _flight(content: Content, notices: Sequence[Notice[Content]]) -> Iterator[str]:
    burns = [each for each in notices if isinstance(each, flight.DiceTaken) and each.energy_spent]
    if burns:
        yield f"{who(burns[0].seat)} burns {sum(each.energy_spent for each in burns)} energy on dice."
    yield from [each.sentence(content) for each in notices if isinstance(each, flight.DriftStarted)][:1]
    if moves := [each for each in notices if isinstance(each, flight.ShipMoved)]:
        yield f"{who(moves[0].seat)} flies {counted(sum(each.squares for each in moves), 'square')}."
    changes = [each for each in notices if isinstance(each, flight.ShipDropped | flight.ShipClimbed)]
    yield from (_short(content, each) for each in changes[-1:])


def _short(content: Content, notice: Notice[Content]) -> str:
    match notice:
        case mission.ResultEarned(seat, card):
            return f"{who(seat)} earns the result {content.result_cards[card].name}."
        case mission.ShipLost(seat, results=results):
            return (
                f"{who(seat)} loses the ship{' and ' + counted(len(results), 'result') if results else ''}."
            )
        case mission.ProbeResolved(seat, succeeded=succeeded):
            return f"{who(seat)} launches a probe{'' if succeeded else ', which falls silent'}."
        case flight.HazardFaced(seat):
            return f"{who(seat)} {'withstands it' if notice.withstood else 'takes a hit'}."
        case flight.ShipClimbed(seat, orbit):
            return f"{who(seat)} climbs to orbit {orbit}."
    return notice.sentence(content)
