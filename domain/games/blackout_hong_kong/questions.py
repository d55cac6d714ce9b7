"""What the statistics ask of Blackout: Hong Kong."""

from domain.contract.questions import Answer, Answers, Finished, count, share
from domain.games.blackout_hong_kong.components import Content
from domain.games.blackout_hong_kong.events.objectives import CardCompleted
from domain.games.blackout_hong_kong.events.secure_districts import DistrictSecured
from domain.games.blackout_hong_kong.state import State

FinishedMatch = Finished[State, Content]


def _completed(match: FinishedMatch) -> set[tuple[int, str]]:
    """Cards go by name, so that copies count together."""
    return {(done.seat, match.content.card[done.card].name) for done in match.each(CardCompleted)}


def _secured(match: FinishedMatch) -> set[tuple[int, str]]:
    events = match.each(DistrictSecured)
    return {(seat, match.content.district[each.district].name) for each in events for seat in each.seats}


@share("Cards of winners", by="Card")
def winning_cards(match: FinishedMatch) -> Answers:
    """How often a player who completed the card went on to win. The surest come first."""
    return [Answer(card, match.won(seat)) for seat, card in _completed(match)]


@share("Districts of winners", by="District")
def winning_districts(match: FinishedMatch) -> Answers:
    """How often a player who secured the district went on to win."""
    return [Answer(district, match.won(seat)) for seat, district in _secured(match)]


@share("Wins by districts secured", by="Districts", order="label")
def wins_by_districts(match: FinishedMatch) -> Answers:
    """By how many districts a player secured."""
    seats = [seat for seat, _ in _secured(match)]
    return [Answer(seats.count(seat), match.won(seat)) for seat in range(len(match.result.scores))]


@count("Districts secured", by="District", of="Times secured")
def districts(match: FinishedMatch) -> Answers:
    """Each player who secures a district counts."""
    return [Answer(district) for _, district in _secured(match)]
