"""What an author can do about a sample that the new code does not take."""

import msgspec

from domain.codec import from_data
from domain.contract.upcasting import upcast
from domain.match.match import Match
from domain.packs.source import Pack
from turnstream.conformance.reopening import Cause, Incompatible

_ADVICE: dict[Cause, str] = {
    "terms": (
        "Keep the game's id and its player counts. "
        "If its content or options changed, raise that type's `schema_version` and add an upcaster."
    ),
    "unreadable": (
        "Keep the event in `event_types`. "
        "If its fields changed, raise its `schema_version` and add an upcaster."
    ),
    "apply": "An `apply` must take every event that was ever stored. Put checks in the rules.",
    "showing": "It must take all that earlier versions stored.",
    "older_code": "Never lower `rules_version`.",
    "outcome": "If you meant to change a rule, raise the game's `rules_version`.",
    "state": (
        "Old events must give the same state: mend the `apply`, the upcaster or `blank_state`. "
        "If you reshaped the state, raise its `schema_version` and add an upcaster for the kept states."
    ),
}
_FILLED = (
    "Its content lacks a new field, which was filled from today's standard pack. "
    "To give it the old value, raise the content's `schema_version` and add an upcaster."
)


def advice_on(fault: Incompatible, match: Match | None, pack: Pack) -> str:
    """`match` is the sample as far as it opened."""
    may_be_content = fault.cause in ("outcome", "state") and match and _lacks_a_field(match, pack)
    return f"{_FILLED}\n{_ADVICE[fault.cause]}" if may_be_content else _ADVICE[fault.cause]


def _lacks_a_field(match: Match, pack: Pack) -> bool:
    kind = match.game.content_type
    try:
        from_data(upcast(pack, match.record.terms.content_version, kind), kind)
    except msgspec.ValidationError:
        return True
    return False
