"""The words of each message."""

from typing import NamedTuple

from domain.match.engine_events import verdict
from domain.words import listed
from events import clock
from events.accounts import Account
from events.engine import Engine
from events.loader import Loaded
from events.outbox import Message
from projections.wording import Wording


class Letter(NamedTuple):
    """The subject holds nothing that a player typed."""

    subject: str
    text: str
    link: str
    unsubscribe: str | None = None


def account_letter(engine: Engine, site: str, account: Account, message: Message) -> Letter:
    if message.kind == "confirm":
        text = "Follow this link to get Turnstream's notices here. If you did not ask for them, do nothing."
        return Letter(
            "Confirm your address", text, f"{site}/confirm/{engine.accounts.link(account, 'confirm')}"
        )
    text = "Follow this link within an hour to choose a new password. If you did not ask to, do nothing."
    return Letter("Reset your password", text, f"{site}/reset/{engine.accounts.link(account, 'reset')}")


def match_letter(engine: Engine, site: str, account: Account, message: Message, loaded: Loaded) -> Letter:
    ledger, game, wording = loaded.ledger, loaded.match.game.name, Wording.of(loaded, engine.players)
    others = [name for seat, name in enumerate(wording.names) if ledger.seats[seat].player != account.id]
    match = f"{game} with {listed(others)}" if others else game
    if ledger.result:
        subject, text = (
            f"{game} is over",
            f"Your match of {match} is over: {wording.fill(verdict(ledger.result))}.",
        )
    elif message.kind == "undo" and ledger.proposal:
        subject, text = (
            f"An undo request in {game}",
            f"{wording.names[ledger.proposal.by]} asks to undo in {game}.",
        )
    elif message.kind == "deadline":
        until = clock.iso(int(message.occasion))[:16].replace("T", " ")
        subject, text = f"Time is running out in {game}", f"You have until {until} UTC to move in {match}."
    else:
        subject, text = f"Your turn in {game}", f"It is your turn in {match}."
    unsubscribe = f"{site}/unsubscribe/{engine.accounts.link(account, 'unsubscribe')}"
    return Letter(subject, text, f"{site}/sign-in?next=/matches/{ledger.id}", unsubscribe)
