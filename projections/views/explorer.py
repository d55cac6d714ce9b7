"""The opening explorer: from here, what was played, how often, and how it went."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from domain.codec import to_data, to_json
from domain.contract.action import Choice
from domain.contract.event import Viewer
from domain.contract.game import AnyGame
from domain.contract.refusal import NotFound
from domain.contract.scene import Scene
from domain.pieces.words import MARK
from events.log.loader import Loader
from projections.analytics.results import result_counts
from projections.render.wording import Wording
from projections.stored.game_totals import Who
from projections.stored.openings import Example, Openings, Played


class OpeningMove(Struct, frozen=True):
    """Its results are those of whoever played it."""

    label: str
    line: str
    seat: int
    action: dict[str, Any]
    matches: int
    wins: int
    shared: int
    losses: int


@dataclass(frozen=True)
class Explored:
    so_far: list[tuple[str, Played]]
    moves: list[OpeningMove]
    example: Example | None


def explore(openings: Openings, game: type[AnyGame], line: str, who: Who, players: int | None) -> Explored:
    if (so_far := openings.moves_of(game, line)) is None:
        raise NotFound("No counted match has that line. Give one from an earlier answer.")
    branches, example = openings.read(game, line, who, players)
    fill = _nameless(game.max_players, "").fill
    moves = [
        OpeningMove(fill(played.label), longer, played.seat, played.action, own.total(), **result_counts(own))
        for longer, played, own in branches
    ]
    return Explored([(line, each._replace(label=fill(each.label))) for line, each in so_far], moves, example)


def example_scene(
    loader: Loader, example: Example, moves: Sequence[OpeningMove]
) -> tuple[AnyGame, Scene[Any]]:
    """As whoever moves next saw it. It may be of an unlisted match, so it has no names and no typed text."""
    ended = loader.load(example.match)
    match = loader.at(ended, example.version_in(ended)).match
    asked = match.record.waits.questions
    seat = next((move.seat for move in moves if move.seat in asked), None)
    labels = {to_json(move.action): move.label for move in moves if move.seat == seat}
    with match.table(private=False) as table:
        view = match.game.view(table.state, Viewer(seat, all_open=not match.has_secrets))
        legal = {to_json(dict(sorted(to_data(each).items()))): each for each in table.actions(seat or 0)}
    choices = tuple(Choice(action, labels[key]) for key, action in legal.items() if key in labels)
    wording = _nameless(match.game.players, to_json(view).decode())
    return match.game, Scene(wording.fill_view(view), seat, wording.names, choices)


def _nameless(players: int, with_marks: str) -> Wording:
    names = [f"Player {seat + 1}" for seat in range(players)]
    return Wording(names, dict.fromkeys(MARK.findall(with_marks), "…"), None)
