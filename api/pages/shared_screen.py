"""Which seat a match's page shows, and the cover of a screen that several seats share.

No address takes the cover off twice, so a reload, Back or a bookmark shows nothing secret. The page's script
says in a header which seat has been uncovered. With no script, the cover's link holds a ticket for one use.
"""

import re
import secrets
from dataclasses import dataclass

from flask import request, session, url_for

from api.pages.forms import number
from domain.match import secrecy
from projections.views.reading import Reading

Uncovered = tuple[int, int]
"""The seat whose player has said that they have the screen, and the version at which they did."""


@dataclass(frozen=True)
class Screen:
    seat: int | None
    """The seat whose view is shown."""
    hand_over_to: int | None = None
    """The seat that is asked, while the screen is covered."""
    may_uncover: tuple[int, ...] = ()
    is_uncovered: bool = False


def needs_cover(reading: Reading) -> bool:
    return len(reading.own_seats) > 1 and secrecy.holds_secrets(reading.loaded.match)


def screen_for(reading: Reading, wanted: int | None, uncovered: Uncovered | None) -> Screen:
    own, record = reading.own_seats, reading.record
    asked = [seat for seat in record.waits.questions if seat in own and record.seats[seat].human]
    choices = asked or own
    following = wanted if wanted in choices else next(iter(choices), None)
    if not needs_cover(reading) or record.status == "open":
        return Screen(following)
    seat, since = uncovered or (None, None)
    # A seat stays uncovered through its turn and its dice. A look out of turn lasts until the next move.
    if seat in choices and (asked or record.waits.on == "chance" or since == record.version):
        return Screen(seat, is_uncovered=True)
    if asked and following is not None:
        return Screen(None, following, (following,))
    return Screen(None, None, tuple(own))


def uncover_link(match_id: str, seat: int) -> str:
    ticket = session.setdefault("uncover", secrets.token_hex(8))
    return url_for("match.page", match_id=match_id, seat=seat, uncover=ticket)


def uncovered_by_script() -> Uncovered | None:
    found = re.fullmatch(r"([0-9]{1,3}) ([0-9]{1,15})", request.headers.get("Turnstream-Uncovered", ""))
    return (int(found[1]), int(found[2])) if found else None


def uncovered_by_link(version: int) -> Uncovered | None:
    if "uncover" not in session or request.args.get("uncover") != session["uncover"]:
        return None
    del session["uncover"]
    return None if (seat := number(request.args, "seat")) is None else (seat, version)
