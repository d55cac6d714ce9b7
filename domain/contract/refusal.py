"""Why a command or a query is turned down. Each has a stable code; its message is for the player."""

from typing import ClassVar


class Refusal(Exception):
    code: ClassVar[str]


class InvalidRequest(Refusal):
    code = "invalid_request"


class IllegalAction(Refusal):
    code = "illegal_action"


class IdempotencyMismatch(Refusal):
    code = "idempotency_mismatch"

    def __init__(self) -> None:
        super().__init__("This Idempotency-Key was already used for another request.")


class Unauthorized(Refusal):
    code = "unauthorized"


class NotFound(Refusal):
    code = "not_found"


class Forbidden(Refusal):
    code = "forbidden"


class NotYourSeat(Forbidden):
    code = "not_your_seat"


class NotHost(Forbidden):
    code = "not_host"


class BadInvite(Forbidden):
    code = "bad_invite"


class UndoForbidden(Forbidden):
    code = "undo_forbidden"


class Conflict(Refusal):
    """The match has moved on, or is not in a state for this."""


class StalePrompt(Conflict):
    code = "stale_prompt"


class StaleVersion(Conflict):
    code = "stale_version"


class StaleProposal(Conflict):
    code = "stale_proposal"


class MatchFull(Conflict):
    code = "match_full"


class AlreadyFinished(Conflict):
    code = "match_finished"


class Paused(Conflict):
    code = "match_paused"


class AlreadyStarted(Conflict):
    code = "match_started"


class TooEarly(Conflict):
    code = "too_early"


class RequestLimit(Conflict):
    code = "request_limit"


class LoginTaken(Conflict):
    code = "login_taken"


class GameUnavailable(Conflict):
    """The match's game is not installed, or cannot read the match."""

    code = "game_unavailable"


class HasSecrets(Conflict):
    code = "has_secrets"


class TooMany(Refusal):
    code = "rate_limited"

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Busy(Refusal):
    """The same request may soon succeed."""

    code = "busy"


class RulesError(Refusal):
    """A game's own code failed. The message never quotes the failure, which could hold a secret."""

    code = "rules_error"
