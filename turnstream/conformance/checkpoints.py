"""A sample's state at some of its versions. An `apply` computes no rule, so later code must give the same."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from domain.codec import to_data
from domain.contract.upcasting import schema_version_of, upcast
from domain.match.commit import Commit
from domain.match.local import LocalMatch
from domain.match.match import Match
from turnstream.conformance.reopening import Incompatible

_EVENLY_SPREAD = 10


class Checkpoint(Struct, frozen=True):
    version: int
    events: list[str]
    """The game's events in the command that ends at this version."""
    schema_version: int
    state: Any

    def check(self, match: Match) -> None:
        after = f"After event {self.version} ({', '.join(self.events)})"
        try:
            kept = upcast(self.state, self.schema_version, match.game.state_type)
        except Exception as error:
            raise Incompatible("state", f"{after}, the kept state cannot be upcast: {error!r}.") from error
        for difference in _differences(kept, match.state, "state"):
            raise Incompatible("state", f"{after}, {difference}.")


def checkpoints_of(played: LocalMatch) -> Iterator[Checkpoint]:
    match = played.match
    for commit in _chosen([commit for commit in played.commits if commit.game_events]):
        state = _plain(match.state_at(played, commit.version))
        yield Checkpoint(commit.version, _names(commit), schema_version_of(match.game.state_type), state)


def _chosen(commits: Sequence[Commit]) -> Iterator[Commit]:
    """The first with each type of event, since a later event may overwrite its effect, and some between."""
    met: set[str] = set()
    stride = max(1, len(commits) // _EVENLY_SPREAD)
    for number, commit in enumerate(commits, 1):
        if not met.issuperset(_names(commit)) or number % stride == 0 or number == len(commits):
            yield commit
        met.update(_names(commit))


def _names(commit: Commit) -> list[str]:
    return list(dict.fromkeys(type(event).__name__ for event in commit.game_events))


def _parts(value: object) -> dict[str, Any] | None:
    """A struct's fields, even those that its encoding leaves out, or a dict's entries."""
    if isinstance(value, Struct):
        config = value.__struct_config__
        tag = {config.tag_field: config.tag} if config.tag_field else {}
        return tag | {name: getattr(value, name) for name in value.__struct_fields__}
    if isinstance(value, dict):
        return {str(to_data(key)): part for key, part in value.items()}
    return None


def _plain(value: object) -> Any:
    if (parts := _parts(value)) is not None:
        return {name: _plain(part) for name, part in parts.items()}
    return [_plain(part) for part in value] if isinstance(value, list | tuple) else to_data(value)


def _differences(kept: Any, now: object, place: str) -> Iterator[str]:
    """A struct may gain and lose fields. A dict's keys are data, and must stay."""
    parts = _parts(now)
    if (
        parts is not None
        and isinstance(kept, dict)
        and (isinstance(now, Struct) or parts.keys() == kept.keys())
    ):
        for name in (name for name in parts if name in kept):
            yield from _differences(kept[name], parts[name], f"{place}.{name}")
    elif isinstance(now, list | tuple) and isinstance(kept, list) and len(now) == len(kept):
        for index, pair in enumerate(zip(kept, now, strict=True)):
            yield from _differences(*pair, f"{place}[{index}]")
    elif _plain(kept) != _plain(now):
        yield f"`{place}` was {kept!r:.200} and is now {_plain(now)!r:.200}"
