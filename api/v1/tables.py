"""Routes for running a table: hosting, rematches, chat and notes."""

from functools import partial

from msgspec import Struct

from api.auth import count_new_match, required_caller
from api.services import commands, queries
from api.v1 import schemas
from api.v1.queries import reading
from api.v1.routing import Routes, command
from events.log.draft import Receipt
from events.people.chat import ChatLine
from events.people.groups import Placed

routes = Routes("tables", __name__, description="Hosting, chat and notes")
repeatable = partial(routes.endpoint_for, repeatable=True)


class ChatPage(Struct):
    lines: list[ChatLine]


class Said(Struct):
    number: int


class Seen(Struct):
    version: int


class Notes(Struct):
    text: str


@repeatable("POST /matches/<match_id>/leave", Receipt, body=schemas.OwnSeat)
def leave(match_id: str, seat: int) -> Receipt:
    """Give up your seat before the start"""
    return commands().matches.leave(command(), match_id, seat)


@routes.endpoint_for("POST /matches/<match_id>/rematch", Placed, body=schemas.Entropy)
def rematch(match_id: str, entropy: str | None = None) -> Placed:
    """Take a seat in a finished match's rematch. The first to ask makes it"""
    return take_rematch_seat(match_id, entropy)


def take_rematch_seat(match_id: str, entropy: str | None) -> Placed:
    player = required_caller().id
    count_new_match()
    return commands().rematches.join(player, match_id, entropy)


@repeatable("POST /matches/<match_id>/call-off", Receipt, body=schemas.OwnSeat)
def call_off(match_id: str, seat: int) -> Receipt:
    """End a match with no winner, and unrated

    Any player may, if the view has `may_call_off`: the match cannot go on, or was restored from a backup.
    """
    return commands().matches.call_off(command(), match_id, seat)


@repeatable("POST /matches/<match_id>/abandon", Receipt, body=schemas.Nothing)
def abandon(match_id: str) -> Receipt:
    """As the host, end the match with no winner, or cancel it before the start

    Once everyone has moved, a host who plays against others resigns by it instead.
    """
    return commands().matches.abandon(command(), match_id)


@repeatable("POST /matches/<match_id>/pause", Receipt, body=schemas.Switch)
def pause(match_id: str, on: bool) -> Receipt:
    """As the host, pause or resume the match and its clocks. If the host plays, any player may resume"""
    return commands().matches.pause(command(), match_id, on)


@repeatable("POST /matches/<match_id>/chat-switch", Receipt, body=schemas.Switch)
def switch_chat(match_id: str, on: bool) -> Receipt:
    """As the host, turn chat on or off"""
    return commands().matches.switch_chat(command(), match_id, on)


@repeatable("POST /matches/<match_id>/handovers", Receipt, body=schemas.Handover)
def hand_over(match_id: str, seat: int, to: str) -> Receipt:
    """Hand a seat to a bot, or offer it to someone else

    Anyone may hand on their own, and a host who does not play may hand on any. A host who plays gets 409
    `too_early` for a rival's, until that rival has long been silent. An offered seat's invite is in the view
    of whoever offered it, under `seats`. Whoever joins with it takes the seat.
    """
    return commands().matches.hand_over(command(), match_id, seat, to)


@repeatable("POST /matches/<match_id>/claims", Receipt, body=schemas.OwnSeat)
def claim(match_id: str, seat: int) -> Receipt:
    """Claim the match from a player on move who has long been silent

    They forfeit, which ends the match unless several others are left.
    Before then the answer is 409 `too_early`.
    """
    return commands().matches.claim(command(), match_id, seat)


@routes.endpoint_for("GET /matches/<match_id>/chat", ChatPage, query=schemas.ChatQuery, token=True)
def chat(match_id: str, after: int, limit: int) -> ChatPage:
    """A match's chat, for its players and its host"""
    return ChatPage(queries().chat.lines(reading(match_id, None).record, required_caller().id, after, limit))


@repeatable("POST /matches/<match_id>/chat", Said, body=schemas.Words, statuses=(201,))
def say(match_id: str, text: str) -> Said:
    """Say a line of at most 500 characters"""
    return Said(commands().chat.say(command(), reading(match_id, None).record, text))


@routes.endpoint_for("GET /matches/<match_id>/notes", Notes, token=True)
def notes(match_id: str) -> Notes:
    """Your private notes on a match"""
    return Notes(queries().chat.notes(required_caller().id, reading(match_id, None).record.id))


@routes.endpoint_for("PUT /matches/<match_id>/notes", None, body=schemas.NewNotes)
def keep_notes(match_id: str, text: str, was: str | None = None) -> None:
    """Replace your notes, with at most 5,000 characters"""
    commands().chat.keep_notes(required_caller().id, reading(match_id, None).record.id, text, was)


@routes.endpoint_for("GET /matches/<match_id>/seen", Seen, token=True)
def seen(match_id: str) -> Seen:
    """The version that you last saw. The pages mark what came after it as new"""
    return Seen(queries().chat.last_seen(required_caller().id, reading(match_id, None).record.id))


@routes.endpoint_for("PUT /matches/<match_id>/seen", None, body=schemas.Version)
def mark_seen(match_id: str, version: int) -> None:
    """Say how far you have seen"""
    record = reading(match_id, None).record
    commands().chat.mark_seen(required_caller().id, record.id, min(version, record.version))
