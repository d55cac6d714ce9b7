"""Who wins and who is placed where. Those who stayed rank above those who left."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from domain.contract.game import Result
from domain.match.record import MatchRecord, Tenure

RESIGNATION = "resignation"
ABANDONED = "abandoned"
FORFEIT = "forfeit"
CLAIMED = "claimed"
FILLED = "filled"
ENGINE_ENDINGS = {
    RESIGNATION: "The match ended by resignation.",
    ABANDONED: "The match was abandoned.",
    FORFEIT: "The clock ran out.",
    CLAIMED: "The match was claimed from a player who had long been silent.",
    FILLED: "One player filled the match's history to its limit. The others are placed as they stood.",
}


def starter(record: MatchRecord, seat: int) -> Tenure | None:
    """The tenure of whoever held the seat when the match began."""
    return next((each for each in record.tenures if each.seat == seat and each.why != "left"), None)


def starters(record: MatchRecord) -> list[Tenure]:
    """By seat. A seat that nobody has taken is left out."""
    return [start for seat in range(len(record.seats)) if (start := starter(record, seat))]


def was_left(record: MatchRecord, seat: int) -> bool:
    """Whether a bot has taken the seat over from a person."""
    played = (each.player for each in record.tenures_in_play() if each.seat == seat)
    return record.seats[seat].bot is not None and any(played)


def contenders(record: MatchRecord, leaving: Collection[int] = ()) -> list[int]:
    """The seats that can still win. If everyone has left, it is the bots that were handed a seat."""
    playing = [seat for seat, each in enumerate(record.seats) if not (each.resigned or seat in leaving)]
    return [seat for seat in playing if not was_left(record, seat)] or playing


def with_winners(record: MatchRecord, result: Result, leaving: Collection[int] = ()) -> Result:
    """If only seats that were left would win, the best of the others does."""
    seats = contenders(record, leaving)
    if result.reason == ABANDONED or len(seats) in (0, len(record.seats)):
        return result
    best = max(_score(result, seat) for seat in seats)
    winners = [seat for seat in result.winners if seat in seats]
    return replace(result, winners=tuple(winners or (seat for seat in seats if _score(result, seat) == best)))


def places(record: MatchRecord) -> list[int] | None:
    """By seat, from 1: the winners, the others by score, then those who left. None without a result."""
    result = record.result
    if result is None or result.reason == ABANDONED:
        return None
    seats = contenders(record)

    def merit(seat: int) -> tuple[int, int]:
        return (2, 0) if seat in result.winners else (1, _score(result, seat)) if seat in seats else (0, 0)

    return _ranks([merit(seat) for seat in range(len(record.seats))])


def starters_places(record: MatchRecord) -> list[int]:
    """As `places`, but of those who began the match. Whoever handed a seat on has left, whoever won in it.

    If they all have, the last to leave ranks first: the others had lost by then.
    """
    ends = [start.until for start in starters(record)]
    last = None if None in ends else max(end for end in ends if end)
    both = zip(ends, places(record) or (), strict=True)
    return _ranks([(1, -place) if end == last else (0, 0) for end, place in both])


def _score(result: Result, seat: int) -> int:
    return result.scores[seat] if result.scores else 0


def _ranks(merits: Sequence[tuple[int, int]]) -> list[int]:
    return [1 + sum(other > own for other in merits) for own in merits]
