"""Fills the marks in what the rules wrote with today's names and typed text."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from domain.codec import from_data, to_json
from domain.contract.scene import ViewT
from domain.match.record import Seat
from domain.pieces.words import MARK, who
from events.log.loader import Loaded
from events.people.players import Players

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
        seats, secrets = loaded.record.seats, loaded.secrets
        if secrets.imported:
            return cls([secrets.words.get(who(seat)) for seat in range(len(seats))], secrets.words, None)
        names = players.names({seat.player for seat in seats if seat.player})
        return cls(seat_names(seats, names), secrets.words, players)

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

    def fill_view(self, view: ViewT) -> ViewT:
        """The view with every mark filled in, however deep."""
        text = to_json(view).decode()
        if "{seat:" not in text and "{text:" not in text:
            return view
        words = {mark: to_json(word).decode()[1:-1] for mark, word in self.look_up([text]).items()}
        return from_data(msgspec.json.decode(MARK.sub(lambda mark: words[mark[0]], text)), type(view))


class RecentWording:
    """For one stream. Names seldom change, so a quick run of moves asks the store for them once."""

    def __init__(self) -> None:
        self._kept: tuple[Wording, tuple[Seat, ...], float] | None = None

    def __call__(self, loaded: Loaded, players: Players) -> Wording:
        wording, seats, until = self._kept or (None, (), 0)
        if wording is None or seats != loaded.record.seats or time.monotonic() > until:
            wording = Wording.of(loaded, players)
            self._kept = wording, loaded.record.seats, time.monotonic() + _RECENT_SECONDS
        return wording
