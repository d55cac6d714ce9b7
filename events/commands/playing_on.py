"""The one fork in which the players of a finished match play on from before its end."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from domain.contract.refusal import Forbidden
from domain.match import secrecy
from domain.match.line import walk
from events.commands.new_matches import SAME_SEAT, CreatedMatch, NewMatches
from events.log.live import Subscriber
from events.log.loader import Loaded, Loader
from events.log.rematches import playing_on_command
from events.log.writer import Command

_TRIED = (0, 1, 2, 3, 4, 6, 9, 13, 19, 28)
"""How many questions back each candidate is. Each costs a load, so they thin out."""
_MOST_COMMITS = 3000
"""Bots may play on for long after a person's last move."""
_SLIM_CHANCE = 0.1


class _Question(NamedTuple):
    version: int
    seat: int
    is_persons: bool


@dataclass(frozen=True)
class PlayingOn:
    new_matches: NewMatches
    subscriber: Subscriber

    def join(self, player: str, match_id: str, entropy: str | None) -> CreatedMatch:
        """Everyone's command has the same id, so the first makes the fork, and the others get its answer."""
        loader = self.new_matches.loader
        end = loader.load(match_id)
        secrecy.viewer_for(end.match, player, None)
        if end.record.status != "finished" or end.record.imported or not end.record.seats_of(player):
            raise Forbidden("Only a player of a finished match can play on from before its end.")
        command, seats = Command(playing_on_command(match_id), player), [SAME_SEAT] * len(end.record.seats)
        made = self.new_matches.fork(command, match_id, _starting_point(loader, end), seats, entropy)
        self.subscriber.announce(match_id)
        return made


def _starting_point(loader: Loader, end: Loaded) -> int:
    """A late choice of a person who did not win. One that still left them a chance is preferred."""
    winners = end.record.result.winners if end.record.result else ()
    asked = list(_questions(end))
    of_people = [each for each in asked if each.is_persons]
    of_losers = [each for each in of_people if each.seat not in winners]
    candidates, ranked = of_losers or of_people or asked, []
    for version, seat, _ in (candidates[back] for back in _TRIED if back < len(candidates)):
        with loader.at(end, version).match.table(private=False) as table:
            has_choice = len(table.actions(seat)) > 1
            is_open = _SLIM_CHANCE < table.game.prospects(table.state)[seat] < 1 - _SLIM_CHANCE
        ranked.append((has_choice, is_open, version))
    if not ranked:
        raise Forbidden("The match ended before anyone had a move to make.")
    return max(ranked)[-1]


def _questions(end: Loaded) -> Iterator[_Question]:
    """Latest first, each with the seat that answered it, or with all its seats if none did."""
    line = (step.commit for step in walk(end.history, end.record.version) if step.is_live)
    answer = None
    for commit in islice(line, _MOST_COMMITS):
        for seat in [answer.seat] if answer else commit.waits.questions:
            if seat in commit.waits.questions:
                # A bot may have stood in for a person, or have inherited a person's moves in a fork.
                is_persons = end.record.seats[seat].player is not None and not (answer and answer.bot)
                yield _Question(commit.version, seat, is_persons)
        answer = commit.action
