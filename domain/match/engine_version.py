"""The version of the engine's own rules. Each commit records it, beside the version of its game's."""

ENGINE_VERSION = 2
"""Version 1 did not store who gave a command, the clocks, or why a seat changed hands."""

LAST_CHANGED: dict[str, int] = {
    "ClockRanOut": 2,
    "MatchAbandoned": 2,
    "MatchPaused": 2,
    "Resigned": 2,
    "RewindProposed": 2,
    "SeatHandedOver": 2,
    "SeatOffered": 2,
}
"""For each command whose rule has changed, by the name of its first event: the version that changed it.

When you change who may give a command, or when, raise ENGINE_VERSION and add it here. The
verifier then names older uses that do not fit as not judged, where it would have called them forged. The rule
that sets deadlines is "clocks".
"""
