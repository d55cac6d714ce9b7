"""Invites to a match's seats. They are derived from its seed, so none has to be stored."""

import base64
import hmac

from domain.contract.refusal import BadInvite
from domain.match.match import Match
from domain.match.secrecy import viewer_for


def invite_for(seed: bytes, offer: int | None = None) -> str:
    """The invite to the open seats or, given the version of an offer, to the seat that was offered."""
    digest = hmac.digest(seed, f"invite:{offer or ''}".encode(), "sha256")
    return base64.b32encode(digest).decode().lower()[:24]


def check_invite(match: Match, player: str | None, invite: str | None) -> int | None:
    """Returns the seat, if the invite is to one that has been offered."""
    if match.record.terms.visibility == "public" and invite is None:
        return None
    offers = [(seat, offer.version) for seat, offer in match.record.offered.items()]
    for seat, offer in [(None, None), *offers]:
        if hmac.compare_digest((invite or "").encode(), invite_for(match.seed, offer).encode()):
            return seat
    # Of a private match, a stranger is told only that it does not exist.
    viewer_for(match, player, None)
    raise BadInvite("That invite is not for this match, or has been used. Ask its host for a new link.")
