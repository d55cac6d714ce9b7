"""A player's long turn in short. What scored comes first, since a small screen cuts off the end."""

from collections.abc import Iterator, Sequence

from domain.contract.event import Notice
from domain.games.ultramassive.components.pack import Content
from domain.games.ultramassive.events.black_hole import (
    AnomalyBought,
    AnomalyTriggered,
    CardPlayed,
    StackAbsorbed,
    StacksAnnihilated,
)
from domain.games.ultramassive.events.whole_table import OptionDrafted
from domain.pieces.words import counted, who

# In the order in which they are told, after the mass.
_OTHER_DEEDS = (StacksAnnihilated, OptionDrafted, AnomalyBought, CardPlayed)
HEADLINE_EVENTS = (StackAbsorbed, *_OTHER_DEEDS)


def sum_up(content: Content, notices: Sequence[Notice[Content]]) -> Iterator[str]:
    gains = [each for each in notices if isinstance(each, StackAbsorbed | AnomalyTriggered)]
    if mass := sum(each.mass for each in gains):
        extra = sum(each.mass for each in gains if isinstance(each, AnomalyTriggered))
        source = f" ({extra} from anomalies)" if extra else ""
        yield f"{who(gains[0].seat)} gains {mass} mass{source}."
    absorbed = [each for each in notices if isinstance(each, StackAbsorbed)]
    if counters := sum(each.counters for each in absorbed):
        yield f"{who(absorbed[0].seat)} absorbs antimatter for {counted(counters, 'counter')}."
    for kind in _OTHER_DEEDS:
        yield from (each.sentence(content) for each in notices if isinstance(each, kind))
