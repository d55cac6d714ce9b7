"""Fills the marks in what the rules wrote with today's names and typed text."""

import re
import time
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import msgspec

from domain.bots import BOT_NAMES
from domain.codec import from_data, to_json
from domain.contract.scene import ViewT
from domain.match.commit import Commit
from domain.match.record import MatchRecord, Seat
from domain.match.unnaming import PRIVATE_TEXT
from domain.pieces.words import MARK, who
from events.log.loader import Loaded
from events.people.players import Players
from events.people.typed_text import reads_as

ERASED = "(erased)"
_FORMER = "Former player"
_RECENT_SECONDS = 10
_BOT_NAMES: dict[str, str] = {name: f"{name.capitalize()} bot" for name in BOT_NAMES}


def seat_names(seats: Sequence[Seat], names: Mapping[str, str]) -> list[str | None]:
    """None for an open seat."""
    return [
        names.get(seat.player, _FORMER) if seat.player else _BOT_NAMES.get(seat.bot or "") for seat in seats
    ]


def name_of_opponent(who: str, names: Mapping[str, str]) -> str:
    """`who` is a player's id, or such as "bot:standard"."""
    return _BOT_NAMES.get(who.removeprefix("bot:")) or names.get(who, _FORMER)


def told_apart(names: Sequence[str | None]) -> tuple[str, ...]:
    """Names for sentences, in which no two seats may read alike."""
    numbered = [f"{name or 'Seat'} {number}" for number, name in enumerate(names, 1)]
    looks = [reads_as(name or "") for name in names]
    told = [
        name if name and looks.count(look) == 1 else own
        for name, look, own in zip(names, looks, numbered, strict=True)
    ]
    # Someone may be called "Ada 1".
    return tuple(told if len(set(map(reads_as, told))) == len(told) else numbered)


def isolated(text: str) -> str:
    """Right-to-left text would pull the numbers beside it into its own order, unless it is marked off."""
    is_plain = text.isascii() or not any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)
    return text if is_plain else f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def player_mark(player: str) -> str:
    """Under this, an export's header has the name of a player who no longer has a seat."""
    return f"{{player:{player}}}"


def _in_place_of(mark: str) -> str:
    return "(private)" if mark.startswith(PRIVATE_TEXT) else ERASED


class Wording:
    def __init__(
        self,
        names: Sequence[str | None],
        known: Mapping[str, str],
        players: Players | None,
        people: Mapping[str, str] | None = None,
    ) -> None:
        """`names` is by seat, and `people` by player."""
        self.plain_names = names
        self.names = told_apart(names)
        self.people = dict(people or {})
        self.given = tuple(names), frozenset(self.people.items())
        """All the names that it was made with. Others, and typed text, are looked up when they are needed."""
        self._players = players
        self._words = {**known, **{who(seat): name for seat, name in enumerate(self.names)}}

    @classmethod
    def of(cls, loaded: Loaded, players: Players) -> "Wording":
        record, words = loaded.record, loaded.secrets.words
        everyone = set(filter(None, [*record.people(), *(each.player for each in record.tenures)]))
        if not record.imported:
            people = players.names(everyone)
            return cls(seat_names(record.seats, people), words, players, people)
        names = [words.get(who(seat)) for seat in range(len(record.seats))]
        people = {each: words[player_mark(each)] for each in everyone if player_mark(each) in words}
        seated = zip(record.seats, names, strict=True)
        return cls(
            names, words, None, people | {seat.player: name for seat, name in seated if seat.player and name}
        )

    def name_of(self, player: str) -> str:
        if player not in self.people and self._players:
            self.people[player] = self._players.names([player]).get(player, _FORMER)
        return self.people.get(player, _FORMER)

    def as_of(self, record: MatchRecord, commit: Commit) -> "Wording":
        """With each seat named for whoever played it in that command."""
        by_bot = commit.action.seat if commit.action and commit.action.bot else None
        has_stand_in = by_bot is not None and record.seats[by_bot].player is not None
        if not (has_stand_in or any(each.until for each in record.tenures)):
            return self
        seats = range(len(record.seats))
        return self.with_names([self._name_in(record, commit, seat, seat == by_bot) for seat in seats])

    def with_names(self, names: Sequence[str | None]) -> "Wording":
        return Wording(names, self._words, self._players, self.people)

    @cached_property
    def shown_names(self) -> tuple[str, ...]:
        """For a page's own sentences."""
        return tuple(map(isolated, self.names))

    def _name_in(self, record: MatchRecord, commit: Commit, seat: int, by_bot: bool) -> str | None:
        tenure = record.tenure_at(seat, commit.first - 1) or record.tenure_at(seat, commit.version)
        if tenure is None:
            return self.plain_names[seat]
        player = record.player_at(seat, tenure.since - 1) if tenure.is_stand_in else tenure.player
        if player is None:
            return _BOT_NAMES.get(tenure.bot or "")
        return f"{self.name_of(player)}'s stand-in" if by_bot or tenure.is_stand_in else self.name_of(player)

    def look_up(self, texts: Iterable[str]) -> dict[str, str]:
        """The words for every mark in these texts, fetched in one trip."""
        marks = {mark for text in texts for mark in MARK.findall(text)}
        if missing := marks - self._words.keys():
            found = self._players.texts(missing) if self._players else {}
            self._words |= {mark: found.get(mark, _in_place_of(mark)) for mark in missing}
        return {mark: self._words[mark] for mark in sorted(marks)}

    def fill(self, text: str) -> str:
        # One pass, so that a name which looks like a mark stays as it was typed.
        return MARK.sub(lambda mark: isolated(self._word_for(mark)), text) if "{" in text else text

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
    """Names seldom change, so a request, or a stream's quick run of moves, reads them once."""

    def __init__(self) -> None:
        self._kept: tuple[Wording, tuple[Seat, ...], float] | None = None

    def __call__(self, loaded: Loaded, players: Players) -> Wording:
        wording, seats, until = self._kept or (None, (), 0)
        if wording is None or seats != loaded.record.seats or time.monotonic() > until:
            wording = Wording.of(loaded, players)
            self._kept = wording, loaded.record.seats, time.monotonic() + _RECENT_SECONDS
        return wording
