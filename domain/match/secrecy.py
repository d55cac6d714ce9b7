"""The secrecy filter. Every view and event that leaves the engine for a viewer passes through here."""

from typing import Any

from domain.contract.event import AnyEvent, Notice, Viewer
from domain.contract.refusal import HasSecrets, NotFound
from domain.match.match import Match
from domain.match.play import check_seat


class Hidden(Notice[Any], frozen=True):
    """Stands in for an event that the viewer may not see, so that everyone gets every seq."""

    def sentence(self, content: Any) -> str:
        return "Something happens in secret."


def no_such_match() -> NotFound:
    return NotFound("There is no such match, or it is private.")


def viewer_for(match: Match, player: str | None, seat: int | None) -> Viewer:
    """What this caller may see of the match as it stands, from a seat of theirs or as a spectator."""
    record = match.record
    if record.terms.visibility == "private" and player not in {*record.people(), *record.readers}:
        raise no_such_match()
    if seat is not None:
        check_seat(record, player, seat)
    return Viewer(seat, all_open=not holds_secrets(match))


def holds_secrets(match: Match) -> bool:
    return match.has_secrets and match.record.status != "finished"


def known_secrets(match: Match) -> str | None:
    """What a fork's players are told. Its inherited draws are facts of its log, so none is dealt again."""
    if not (match.record.terms.parent and holds_secrets(match)):
        return None
    return "Whoever can see the original match knows the secrets that this one began with."


def event_for(viewer: Viewer, event: AnyEvent) -> Notice[Any]:
    return event if viewer.all_open else event.seen_by(viewer) or Hidden()


def board_for(viewer: Viewer, match: Match) -> Any:
    with match.table(private=False) as table:
        return match.game.view(table.state, viewer)


def check_forkable(match: Match) -> None:
    if holds_secrets(match):
        raise HasSecrets("A running match with secrets cannot be forked: the fork would give them away.")


def looking_back(viewer: Viewer, then: Match) -> Viewer:
    """The same viewer, seeing no more than they could at an earlier version."""
    return Viewer(viewer.seat, all_open=viewer.all_open and not holds_secrets(then))
