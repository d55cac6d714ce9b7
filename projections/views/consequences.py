"""What an undo would take back or bring back, and who has seen what, in the history's own sentences."""

from collections.abc import Iterator

from msgspec import Struct

from domain.contract.event import AnyEvent, Viewer
from domain.match.commit import Commit
from domain.match.engine_events import ChanceResolved
from domain.match.line import change_between
from domain.pieces.words import listed, who
from projections.views.history import MatchEvent, Move, once_a_move, shared_moves
from projections.views.inherited import wording_at
from projections.views.reading import Reading
from projections.views.recap import in_short
from projections.views.undo_words import Extent

_MOST_LISTED = 12


class Consequences(Struct, frozen=True):
    takes_back: list[str]
    restores: list[str]
    seen: list[str]
    extent: Extent


def consequences(reading: Reading, to: int) -> Consequences:
    change = change_between(reading.loaded.history, reading.record.version, to)

    def told(commits: list[Commit]) -> list[str]:
        lines = (in_short(reading, move) for move in _moves(reading, commits))
        return _shortened([" ".join([event.text for event in line]) for line in lines if line], len(commits))

    shown = [commit for commit in change.commits if commit.shows_something_new]
    seen = [line for move in _moves(reading, shown) for line in _seen(reading, move)]
    return Consequences(
        told(change.taken_back), told(change.restored), _shortened(seen, len(shown)), Extent.of(change)
    )


@once_a_move
def _seen(reading: Reading, move: Move) -> list[str]:
    return list(_seen_in(reading, next(reading.loaded.history.backwards(move.version)), move.events))


def _seen_in(reading: Reading, commit: Commit, texts: list[MatchEvent]) -> Iterator[str]:
    """Who saw something is no secret, even where what they saw is."""
    chance, wording = commit.find(ChanceResolved), wording_at(reading, commit)
    has_secrets = reading.loaded.match.has_secrets
    is_open_roll = chance and not (has_secrets and chance.seen_by(Viewer()) is None)
    # The numbers on a die with pictures mean nothing to a player. The game's own sentence names the faces.
    shows_numbers = is_open_roll and reading.loaded.match.installed.has_numbered_dice
    sentences: dict[str, list[str]] = {}
    for event, told in zip(commit.events, texts, strict=True):
        if shows_numbers:
            is_news = event is chance
        else:
            is_news = event.reveals or (chance is not None and event in commit.game_events)
        if is_news and (lookers := _lookers(reading, event) if has_secrets else "Everyone has"):
            sentences.setdefault(lookers, []).extend([] if told.type == "Hidden" else [told.text])
    if not sentences:
        actor = chance.seat if chance else commit.action.seat if commit.action else None
        yield wording.fill(f"{'Someone' if actor is None else who(actor)} may have seen something hidden.")
    # What everyone is told after a private draw, such as whose turn it is, does not show the draw.
    if len(sentences) > 1 and not any(e.reveals and e.seen_by(Viewer()) is e for e in commit.events):
        sentences.pop("Everyone has", None)
    for lookers, lines in sentences.items():
        what = f": {' '.join(lines)}" if lines else " something that is hidden from you."
        yield f"{wording.fill(lookers)} seen{what}"


def _lookers(reading: Reading, event: AnyEvent) -> str:
    """Those who are told more of it than a spectator is, as the start of a sentence."""
    outside = event.seen_by(Viewer())
    if outside is event:
        return "Everyone has"
    seats = [seat for seat in range(len(reading.record.seats)) if event.seen_by(Viewer(seat)) != outside]
    return f"Only {listed(map(who, seats))} {'has' if len(seats) == 1 else 'have'}" if seats else ""


def _moves(reading: Reading, commits: list[Commit]) -> Iterator[Move]:
    read = reading.loaded.history.entries_backwards
    return shared_moves(reading, (next(read(commit.version, 1)) for commit in commits[:_MOST_LISTED]))


def _shortened(lines: list[str], of: int) -> list[str]:
    return lines + ([f"And {of - _MOST_LISTED} more."] if of > _MOST_LISTED else [])
