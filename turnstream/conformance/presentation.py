"""Checks that every event has a sentence, and that every position can be shown and drawn."""

import html
import json
import re
from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import Any

from domain.contract.action import Choice
from domain.contract.event import AnyEvent, Viewer
from domain.contract.game import AnyGame, Result
from domain.contract.scene import Scene
from domain.match.secrecy import event_for
from domain.table import Table
from projections.render.drawing import draw_board, draw_parts
from projections.render.frame import Drawing
from projections.render.wording import Wording
from turnstream.conformance.broken import require
from turnstream.conformance.choices import asked_seats

_MARKUP_AS_A_NAME = "<u>'\"</u>"
_FORBIDDEN_BY_POLICY = re.compile(r"<(style|script)\b|<[^<>]*\s(style|on[a-z]+)=")


def check_sentences(game: AnyGame, events: Iterable[AnyEvent]) -> None:
    viewers = [Viewer(all_open=True), *map(Viewer, [None, *range(game.players)] if game.has_secrets else [])]
    for event in events:
        for viewer in viewers:
            notice = event_for(viewer, event)
            require(notice.sentence(game.content).strip(), "sentences", f"{notice} has no sentence.")


def check_position(table: Table[Any], rng: Random) -> None:
    game, state = table.game, table.state
    wording = Wording([_MARKUP_AS_A_NAME] * game.players, {}, None)
    for seat in {*asked_seats(table)[:1], rng.choice([None, *range(game.players)])}:
        scene = table.scene(seat)
        choices = tuple(Choice(choice.action, wording.fill(choice.label)) for choice in scene.choices)
        if seat is not None and (actions := [choice.action for choice in choices]):
            labelled = game.prompt(state, seat).strip() and all(choice.label.strip() for choice in choices)
            require(labelled, "sentences", f"Seat {seat}'s prompt or one of its labels is blank.")
            require(
                len(game.rate(state, seat, actions)) == len(actions), "bots", "`rate` must rate each action."
            )
        view = wording.fill_view(scene.view)
        _check_drawing(game, replace(scene, view=view, names=wording.names, choices=choices), rng)
        if isinstance(table.waiting, Result):
            _check_scores(draw_parts(game, Scene(view, seat, wording.names)), table.waiting)
    require(
        len(game.scores(state)) == len(game.prospects(state)) == game.players, "bots", "A seat has no score."
    )


def _check_drawing(game: AnyGame, scene: Scene[object], rng: Random) -> None:
    """As it first shows, after a click on one of its picks, and with nonsense for that pick."""
    offered = re.findall(r'data-picks="([^"]*)"', _drawn(game, scene))
    scenes = [scene, replace(scene, names=tuple(f"Player {rng.random()}" for _ in scene.names))]
    if offered:
        picks = {
            name: value for name, value in json.loads(html.unescape(rng.choice(offered))).items() if value
        }
        scenes.append(picked := replace(scene, picks=picks))
        _drawn(game, picked)
        _drawn(game, replace(scene, picks=dict.fromkeys(picks, "no such thing")))
    if rng.random() < 0.2:
        same = all(draw_board(game, each) == draw_board(game, each, afresh=True) for each in scenes)
        require(same, "drawing", "A `once` block shows something that its key does not name.")


def _check_scores(drawing: Drawing, result: Result) -> None:
    parts = drawing.scores.parts.values() if drawing.scores else ()
    sums = tuple(map(sum, zip(*parts, strict=False)))
    message = f"The score table adds up to {sums}, but the scores are {result.scores}."
    require(not parts or sums == tuple(result.scores), "drawing", message)


def _drawn(game: AnyGame, scene: Scene[object]) -> str:
    board = str(draw_board(game, scene))
    require(board.strip(), "drawing", "The board is blank.")
    require("<u>" not in board, "drawing", "A player's name reaches the board as markup.")
    forbidden = _FORBIDDEN_BY_POLICY.search(board)
    require(
        not forbidden, "drawing", f"The content security policy forbids {forbidden and forbidden[0][-60:]}"
    )
    return board
