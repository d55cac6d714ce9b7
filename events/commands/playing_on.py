"""The one fork in which the players of a finished match play on from before its end."""

from dataclasses import dataclass
from itertools import islice

from domain.contract.refusal import Forbidden
from domain.match import secrecy
from domain.match.line import walk
from events.commands.new_matches import SAME_SEAT, CreatedMatch, NewMatches
from events.log.live import Subscriber
from events.log.loader import Loaded, Loader
from events.log.rematches import playing_on_command
from events.log.writer import Command

_MOST_TRIED = 12
_MOST_COMMITS = 3000
"""Bots may play on for long after a person's last move."""
_AS_GOOD_AS_WON = 0.9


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
        made = self.new_matches.fork(command, match_id, _last_real_choice(loader, end), seats, entropy)
        self.subscriber.announce(match_id)
        return made


def _last_real_choice(loader: Loader, end: Loaded) -> int:
    """The last position that was still open, in which a person who did not win had more than one move."""
    winners = end.record.result.winners if end.record.result else ()
    line = (step.commit for step in walk(end.history, end.record.version) if step.is_live)
    asking = [commit for commit in islice(line, _MOST_COMMITS) if commit.waits.on == "seats"]
    people = {number for number, seat in enumerate(end.record.seats) if seat.player}
    of_people = [commit for commit in asking if people & set(commit.waits.questions)]
    of_losers = [commit for commit in of_people if (people - set(winners)) & set(commit.waits.questions)]
    ranked = []
    for commit in (of_losers or of_people or asking)[:_MOST_TRIED]:
        with loader.at(end, commit.version).match.table(private=False) as table:
            has_choice = any(len(table.actions(seat)) > 1 for seat in commit.waits.questions)
            is_open = max(table.game.prospects(table.state)) < _AS_GOOD_AS_WON
        ranked.append((has_choice, is_open, commit.version))
    if not ranked:
        raise Forbidden("The match ended before anyone had a move to make.")
    return max(ranked)[-1]
