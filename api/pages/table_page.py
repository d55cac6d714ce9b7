"""What the templates of a match's page are given. The whole page and its live stream draw the same."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from flask import request

from api.pages.board_model import Picks, board_model, picks_asked
from api.pages.forms import number
from api.pages.shared_screen import Uncovered, screen_for, uncover_link
from api.services import queries
from domain.match.given_orders import GivenOrders
from domain.orders import FORCED, FORCED_LABEL
from events.people.chat import ChatLine
from projections.views.consequences import consequences
from projections.views.guide import guide
from projections.views.in_group import InGroup, in_group
from projections.views.orders import orders_view, will_act, would_save_this_visit
from projections.views.reading import Reading
from projections.views.recap import recap_with_moves
from projections.views.summary import summary
from projections.views.table_offers import table_offers
from projections.views.undo_offers import Offer, is_harmless, offers, retracted_choice

MOVES_SHOWN = 50
_LINES_SHOWN = 100

ReadT = TypeVar("ReadT")


@dataclass(frozen=True)
class Wanted:
    """What the viewer has asked to see."""

    seat: int | None
    at: int | None
    """An earlier position to show in place of the board."""
    picks: Picks
    uncovered: Uncovered | None

    @classmethod
    def asked(cls, uncovered: Uncovered | None) -> "Wanted":
        return cls(number(request.args, "seat"), number(request.args, "at"), picks_asked(), uncovered)


@dataclass(frozen=True)
class Beside:
    """All that the page shows and that is not in the match's log."""

    names: tuple[str, ...]
    said: int
    chat: tuple[ChatLine, ...]
    notes: str | None
    rematch: str | None
    played_on: str | None
    silent_seats: tuple[int, ...]
    orders: tuple[tuple[int, GivenOrders], ...]
    group: InGroup | None

    @classmethod
    def of(cls, reading: Reading, kept: dict[Hashable, Any] | None = None) -> "Beside":
        """`kept` holds what has been read for this match since a change to it was last announced."""
        record, player, known = reading.record, reading.player, {} if kept is None else kept

        def read(key: Hashable, reader: Callable[..., ReadT], *arguments: object) -> ReadT:
            if key not in known:
                known[key] = reader(*arguments)
            found: ReadT = known[key]
            return found

        is_in = player is not None and player in record.people()
        is_over = is_in and record.status == "finished"
        silence = reading.reader.uptime.silence(record, reading.loaded.history) if is_in else None
        has_orders = reading.own_seats and record.status == "playing"
        given = read("orders", queries().orders.of, record.id) if has_orders else {}
        said = read("said", queries().chat.lines_said, record.id) if is_in else 0
        chat_key = "chat", reading.wording.given, record.seats
        return cls(
            reading.wording.names,
            said,
            read(chat_key, _chat, reading, said) if said and record.is_at_table(player) else (),
            read(("notes", player), queries().chat.notes, player, record.id) if is_in else None,
            reading.reader.rematch_of(record.id) if is_over else None,
            reading.reader.played_on_in(record.id) if is_over else None,
            tuple(filter(silence.is_long, record.asked)) if silence else (),
            tuple(each for each in given.items() if each[0] in reading.own_seats),
            in_group(queries().groups, reading),
        )


def _chat(reading: Reading, said: int) -> tuple[ChatLine, ...]:
    first = max(0, said - _LINES_SHOWN)
    return tuple(queries().chat.lines(reading.record, reading.player, first, _LINES_SHOWN))


def table_variables(unseated: Reading, wanted: Wanted, beside: Beside) -> dict[str, object]:
    screen = screen_for(unseated, wanted.seat, wanted.uncovered)
    reading = unseated.from_seat(screen.seat)
    record, undoing = reading.record, offers(reading)
    at = wanted.at if wanted.at and wanted.at < record.version else None
    said = guide(reading, dict(wanted.picks).get("guide", ""))
    now = board_model(reading, wanted.picks, is_drawn=at is None, guide=said)
    at_table = record.is_at_table(reading.player)
    told, moves = recap_with_moves(reading, MOVES_SHOWN)

    def doubts(offer: Offer) -> object:
        if is_harmless(reading, offer):
            return None
        return offer.kind == "retraction" or consequences(reading, offer.version)

    return {
        **match_variables(reading),
        "now": now,
        "guide": None if at else said,
        "model": board_model(reading.at(at), playable=False) if at else now,
        "looking_at": at,
        "screen": screen,
        "uncover_link": uncover_link,
        "beside": beside,
        "at_table": at_table,
        "chat": beside.chat,
        "offers": undoing,
        "doubts": doubts,
        "asked_for": consequences(reading, record.proposal.to) if record.proposal else None,
        "retracted": retracted_choice(reading, now.choices),
        "table": table_offers(reading),
        **_orders(reading, beside, is_offered=said is None),
        "moves": moves[:MOVES_SHOWN],
        "recap": told,
        "summary": summary(reading, told, moves),
    }


def _orders(reading: Reading, beside: Beside, is_offered: bool) -> dict[str, object]:
    record, seat = reading.record, reading.viewer.seat
    if seat is None or record.status != "playing" or not (is_offered and record.seats[seat].human):
        return {"orders": None}
    given = dict(beside.orders).get(seat)
    orders = orders_view(reading, seat, given)
    labels = {FORCED: FORCED_LABEL} | {
        each.id: f"{each.group} {each.label}".strip() for each in orders.offered
    }
    was_undone = given and given.stop(record, seat) == "undo"
    stopped = [each for each in given.ids if each in labels] if given and was_undone else []
    return {
        "orders": orders,
        "is_ordered": will_act(reading, seat, given),
        "timely_orders": would_save_this_visit(reading, seat, given)
        if seat in record.waits.questions
        else [],
        "stopped_orders": stopped,
        "stopped_labels": [labels[each] for each in stopped],
        "forced_label": FORCED_LABEL,
    }


def match_variables(reading: Reading) -> dict[str, object]:
    return {
        "reading": reading,
        "record": reading.record,
        "game": reading.loaded.match.installed,
        "names": reading.wording.shown_names,
        "seat": reading.viewer.seat,
    }
