"""What a viewer may do about seats and the match as a whole, so that a page offers only what will work."""

from contextlib import suppress
from itertools import islice

from msgspec import Struct

from domain.contract.refusal import Refusal
from domain.match import hosting
from domain.match.engine_events import ProposalClosed, RewindVoted, Rewound
from domain.match.outcome import unrated_so_far
from domain.match.play import MOST_REQUESTS
from domain.match.ranking import starters
from domain.pieces.words import listed, who
from projections.views.reading import Reading

_MOST_SINCE_ANSWER = 50


class TableOffers(Struct, frozen=True):
    claim_from: list[int]
    hand_over: list[int]
    may_resume: bool
    is_host_in_charge: bool
    """False for a host who has left a match that others still play."""
    abandoning_is_a_loss: bool
    leaving_is_a_loss: bool
    has_handed_on: bool
    starters_replaced: list[str]
    """The names of those who began the match in a seat that another now holds."""
    may_request: bool
    answer: "Answer | None"


class Answer(Struct, frozen=True):
    """What became of the viewer's request to undo. It is shown until they move."""

    is_yes: bool
    text: str


def table_offers(reading: Reading) -> TableOffers:
    record, player, seat = reading.record, reading.player, reading.viewer.seat
    silence, hand_over = reading.reader.uptime.silence(record, reading.loaded.history), []
    is_playing = any(record.seats[each].human for each in reading.own_seats)
    for number in range(len(record.seats)) if reading.is_host else reading.own_seats:
        with suppress(Refusal):
            if hosting.right_to_hand_over(record, player, number) != "silent" or silence.is_long(number):
                hand_over.append(number)
    starts = starters(record)
    gone = [start.player for start in starts if start.player and not record.seats_of(start.player)]
    counts = unrated_so_far(record) is None and len(record.moved) == len(record.seats)
    return TableOffers(
        claim_from=silence.rivals_of(seat) if seat is not None and is_playing and not record.result else [],
        hand_over=hand_over,
        may_resume=record.paused and hosting.may_resume(record, player),
        is_host_in_charge=reading.is_host and (is_playing or not hosting.host_has_rivals(record)),
        abandoning_is_a_loss=hosting.abandoning_is_a_loss(record),
        leaving_is_a_loss=counts and any(start.player == player and not start.until for start in starts),
        has_handed_on=not reading.own_seats and record.has_played(player),
        starters_replaced=list(map(reading.wording.name_of, gone)),
        may_request=seat is not None and record.requests.get(seat, 0) < MOST_REQUESTS,
        answer=_answer(reading),
    )


def _answer(reading: Reading) -> Answer | None:
    record, own = reading.record, reading.own_seats
    is_waiting = record.proposal and record.proposal.by in own
    if not own or is_waiting or record.result or not (record.closed_proposal or record.undone):
        return None
    was_ours = record.closed_proposal and record.closed_proposal.by in own
    for commit in islice(reading.loaded.history.backwards(record.version), _MOST_SINCE_ANSWER):
        rewound, closed, vote = commit.find(Rewound), commit.find(ProposalClosed), commit.find(RewindVoted)
        if commit.by == reading.player:
            break
        if rewound and rewound.agreed and rewound.seat in own:
            return Answer(
                True, reading.wording.fill(f"{listed(map(who, rewound.agreed))} agreed to your request.")
            )
        if closed and was_ours:
            text = f"{who(vote.seat)} declined your request." if vote else "Your request to undo has lapsed."
            return Answer(False, reading.wording.fill(text))
    return None
