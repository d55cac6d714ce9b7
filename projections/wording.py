"""Fills the marks in what the rules wrote with today's names and typed text."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import msgspec

from domain.codec import from_data, to_json
from domain.match.ledger import Seat
from domain.words import MARK, who
from events.loader import Loaded
from events.players import Players

RecordT = TypeVar("RecordT")

ERASED = "(erased)"
_RECENT_SECONDS = 10
_BOT_NAMES = {"random": "Random bot", "standard": "Standard bot", "strong": "Strong bot"}


def seat_names(seats: Sequence[Seat], names: Mapping[str, str]) -> list[str | None]:
    """None for an open seat."""
    return [
        names.get(seat.player, "Former player") if seat.player else _BOT_NAMES.get(seat.bot or "")
        for seat in seats
    ]


def told_apart(names: Sequence[str | None]) -> tuple[str, ...]:
    """Names for sentences, in which no two seats may read alike."""
    uses = Counter(names)
    return tuple(
        name if name and uses[name] == 1 else f"{name or 'Seat'} {number}"
        for number, name in enumerate(names, 1)
    )


class Wording:
    def __init__(
        self, names: Sequence[str | None], known: Mapping[str, str], players: Players | None
    ) -> None:
        self.plain_names = names
        self.names = told_apart(names)
        self._players = players
        self._words = {**known, **{who(seat): name for seat, name in enumerate(self.names)}}

    @classmethod
    def of(cls, loaded: Loaded, players: Players) -> "Wording":
        seats, annex = loaded.ledger.seats, loaded.annex
        if annex.imported:
            return cls([annex.words.get(who(seat)) for seat in range(len(seats))], annex.words, None)
        names = players.names({seat.player for seat in seats if seat.player})
        return cls(seat_names(seats, names), annex.words, players)

    def look_up(self, texts: Iterable[str]) -> dict[str, str]:
        """The words for every mark in these texts, fetched in one trip."""
        marks = {mark for text in texts for mark in MARK.findall(text)}
        if missing := marks - self._words.keys():
            found = self._players.texts(missing) if self._players else {}
            self._words |= {mark: found.get(mark, ERASED) for mark in missing}
        return {mark: self._words[mark] for mark in sorted(marks)}

    def fill(self, text: str) -> str:
        # One pass, so that a name which looks like a mark stays as it was typed.
        return MARK.sub(self._word_for, text) if "{" in text else text

    def _word_for(self, mark: re.Match[str]) -> str:
        return self._words.get(mark[0]) or self.look_up([mark[0]])[mark[0]]

    def fill_record(self, record: RecordT) -> RecordT:
        """The record with every mark filled in, however deep."""
        text = to_json(record).decode()
        if "{seat:" not in text and "{text:" not in text:
            return record
        words = {mark: to_json(word).decode()[1:-1] for mark, word in self.look_up([text]).items()}
        return from_data(msgspec.json.decode(MARK.sub(lambda mark: words[mark[0]], text)), type(record))


class RecentWording:
    """For one stream. Names seldom change, so a quick run of moves asks the store for them once."""

    def __init__(self) -> None:
        self._kept: tuple[Wording, tuple[Seat, ...], float] | None = None

    def __call__(self, loaded: Loaded, players: Players) -> Wording:
        wording, seats, until = self._kept or (None, (), 0)
        if wording is None or seats != loaded.ledger.seats or time.monotonic() > until:
            wording = Wording.of(loaded, players)
            self._kept = wording, loaded.ledger.seats, time.monotonic() + _RECENT_SECONDS
        return wording
