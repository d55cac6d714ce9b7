"""A player's long turn in short. What scored comes first, since a small screen cuts off the end."""

from collections.abc import Iterator, Sequence

from domain.contract.event import Notice
from domain.games.black_hole_explorer.components import Content
from domain.games.black_hole_explorer.events import flight, mission
from domain.pieces.words import counted, who

_LASTING = (mission.ResultEarned, mission.ResultLost, mission.ShipLost, mission.ProbeResolved)
_MISSING_TURNS = (flight.ShipStalled, flight.TurnMissed)
_FLYING = (flight.DiceTaken, flight.ShipMoved, flight.ShipDropped, flight.ShipClimbed)
_OTHER_DEEDS = (
    *(flight.ShipBuilt, flight.CardDrawn, flight.HazardFaced),
    *(flight.EnergyChanged, flight.PartGained, flight.PartLost),
    *(mission.ShipFellIn, mission.WormholeFound, mission.ShipDocked, mission.NobelMissed, mission.NobelWon),
)
HEADLINE_EVENTS = (*_LASTING, *_MISSING_TURNS, *_FLYING, *_OTHER_DEEDS)


def sum_up(content: Content, notices: Sequence[Notice[Content]]) -> list[str]:
    lasting, missing, others = (
        [_short(content, each) for each in notices if isinstance(each, kinds)]
        for kinds in (_LASTING, _MISSING_TURNS, _OTHER_DEEDS)
    )
    # The last one says whether the turn to be missed is past or still to come.
    return [*lasting, *missing[-1:], *_flight(content, notices), *others]


def _flight(content: Content, notices: Sequence[Notice[Content]]) -> Iterator[str]:
    burns = [each for each in notices if isinstance(each, flight.DiceTaken) and each.energy_spent]
    if burns:
        yield f"{who(burns[0].seat)} burns {sum(each.energy_spent for each in burns)} energy on dice."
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
            return f"{who(seat)} launches a probe.{'' if succeeded else ' It falls silent.'}"
        case flight.ShipStalled(seat):
            return f"{who(seat)} loses the next turn."
        case flight.TurnMissed(seat):
            return f"{who(seat)} has sat out a turn."
        case flight.ShipDropped(seat, orbit, cause="no_energy"):
            return f"{who(seat)} sinks to orbit {orbit} for lack of energy."
        case flight.HazardFaced(seat):
            return f"{who(seat)} {'withstands it' if notice.withstood else 'takes a hit'}."
        case flight.ShipClimbed(seat, orbit):
            return f"{who(seat)} climbs to orbit {orbit}."
    return notice.sentence(content)
