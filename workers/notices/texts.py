"""The words of each message."""

from typing import NamedTuple

from domain.match.engine_events import verdict
from domain.pieces.words import listed
from events.log.loader import Loaded
from events.people.accounts import Account, Accounts
from events.people.outbox import Message, MessageKind
from events.people.players import Players
from events.store import clock
from projections.render.wording import Wording

NEWS: dict[MessageKind, tuple[str, str]] = {
    "undo_granted": ("Your undo is granted in {}", "Your request to go back was granted in {}."),
    "undo_refused": (
        "Your undo is not granted in {}",
        "Your request to go back was declined, or has lapsed, in {}.",
    ),
    "timed_out": ("Your time ran out in {}", "Your time ran out in {}, and a bot takes that turn for you."),
    "forfeit": ("You have forfeited in {}", "You did not move in time in {}. A bot plays on in your seat."),
    "seat_offered": (
        "Your seat is offered to another in {}",
        "The host has offered your seat in {} to someone else.",
    ),
    "seat_lost": ("You have lost your seat in {}", "The host has handed your seat in {} to someone else."),
    "paused": ("{} is paused", "The host has paused your match of {}."),
}
"""A subject, which names the game, and a text, which names the match."""


class NoticeText(NamedTuple):
    """The subject holds nothing that a player typed."""

    subject: str
    text: str
    link: str
    unsubscribe: str | None = None


def account_text(accounts: Accounts, site: str, account: Account, message: Message) -> NoticeText:
    if message.kind == "confirm":
        text = "Follow this link to get Turnstream's notices here. If you did not ask for them, do nothing."
        return NoticeText("Confirm your address", text, f"{site}/confirm/{accounts.link(account, 'confirm')}")
    text = "Follow this link within an hour to choose a new password. If you did not ask to, do nothing."
    return NoticeText("Reset your password", text, f"{site}/reset/{accounts.link(account, 'reset')}")


def match_text(
    accounts: Accounts, players: Players, site: str, account: Account, message: Message, loaded: Loaded
) -> NoticeText:
    record, game, wording = loaded.record, loaded.match.installed.name, Wording.of(loaded, players)
    seats = zip(record.seats, wording.names, strict=True)
    others = [name for seat, name in seats if seat.player != account.id and not seat.is_open]
    match = f"{game} with {listed(others)}" if others else game
    if message.kind in NEWS:
        subject, text = NEWS[message.kind][0].format(game), NEWS[message.kind][1].format(match)
    elif message.kind == "rematch":
        subject, text = f"A rematch of {game}", f"A seat is kept for you in a rematch of {match}."
    elif record.result:
        subject, text = (
            f"{game} is over",
            f"Your match of {match} is over: {wording.fill(verdict(record.result))}.",
        )
    elif message.kind == "undo" and record.proposal:
        subject, text = (
            f"An undo request in {game}",
            f"{wording.names[record.proposal.by]} asks to undo in {game}.",
        )
    elif message.kind == "stall":
        subject, text = f"{game} cannot go on", f"Your match of {match} cannot go on. Its page says why."
    elif message.kind == "deadline":
        until = clock.iso(int(message.occasion))[:16].replace("T", " ")
        subject, text = f"Time is running out in {game}", f"You have until {until} UTC to move in {match}."
    else:
        subject, text = f"Your turn in {game}", f"It is your turn in {match}."
    unsubscribe = f"{site}/unsubscribe/{accounts.link(account, 'unsubscribe')}"
    return NoticeText(subject, text, f"{site}/sign-in?next=/matches/{record.id}", unsubscribe)
