"""A game's chance of winning, as fitted to simulated matches by `turnstream fit-chances`."""

import logging
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import starmap
from math import asinh, log, tanh
from operator import mul
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from domain.contract.game import AnyGame, Ask, Result

logger = logging.getLogger(__name__)

FILE = "chances.json"
STAGES = 6
_SUREST = 0.995


class Position(NamedTuple):
    """All that a fit reads of a position. Its lists are by seat."""

    move: int
    prospects: Sequence[float]
    scores: Sequence[int]
    asked: Sequence[bool]

    @classmethod
    def of(cls, game: AnyGame, state: Any, move: int) -> "Position":
        questions = waiting.questions if isinstance(waiting := game.waiting(state), Ask) else {}
        asked = [seat in questions for seat in range(game.players)]
        return cls(move, tuple(game.prospects(state)), tuple(game.scores(state)), asked)


class Fit(Struct, frozen=True):
    rules_version: int
    content: str
    matches: int
    lengths: dict[int, int]
    """By player count, how many moves a match usually has."""
    weights: list[float] = []
    """Of a logistic regression on `features`."""
    corrections: list[tuple[float, float]] = []
    """What the regression says, and how often that then came true."""
    corrections_by_players: dict[int, list[tuple[float, float]]] = {}
    """A second correction, of the seats' shares, for each player count that had enough matches."""

    def features(self, position: Position, seat: int) -> list[float]:
        """Each sign of a lead has its own weight at each stage of a match, and at each player count."""
        players, own = len(position.scores), min(max(position.prospects[seat], 1 - _SUREST), _SUREST)
        rivals = [score for other, score in enumerate(position.scores) if other != seat]
        lead, has_moved = position.scores[seat] - max(rivals, default=0), not position.asked[seat]
        # Where all play at once, an estimate is rougher while some have moved and others have not.
        is_level = len(set(position.asked)) == 1
        odds = log(own / (1 - own))
        signs = [
            1,
            odds,
            own,
            asinh(lead),
            has_moved,
            odds * is_level,
            odds * has_moved,
            asinh(lead) * is_level,
        ]
        stage = min(position.move / self.lengths[players], 1.25) / 1.25 * (STAGES - 1)
        shares = [max(0, 1 - abs(stage - each)) for each in range(STAGES)]
        by_stage = [share * sign for share in shares for sign in signs]
        return by_stage + [(count == players) * sign for count in self.lengths for sign in signs[:4]]

    def uncorrected(self, position: Position, seat: int) -> float:
        total = sum(starmap(mul, zip(self.weights, self.features(position, seat), strict=True)))
        return (1 + tanh(total / 2)) / 2

    def chances(self, position: Position) -> list[float]:
        """Each seat's chance of winning alone. What is left is that of a shared first place, or of none."""
        each = [
            _corrected(self.corrections, self.uncorrected(position, seat))
            for seat in range(len(position.scores))
        ]
        shares = [chance / max(1, sum(each)) for chance in each]
        if own := self.corrections_by_players.get(len(shares)):
            return _leaving_the_best([_corrected(own, share) for share in shares])
        return shares


def _corrected(corrections: list[tuple[float, float]], said: float) -> float:
    points = [(0.0, 0.0), *corrections, (1.0, 1.0)]
    above = max(1, bisect_left(points, (said,)))
    (low, at_low), (high, at_high) = points[above - 1], points[above]
    return at_low + (at_high - at_low) * (said - low) / (high - low or 1)


def _leaving_the_best(chances: list[float]) -> list[float]:
    """Any excess over 1 comes off the others, since taking it off all would undo the leader's correction."""
    best = max(chances)
    leading, others = best * chances.count(best), sum(each for each in chances if each < best)
    scale = min(1, max(0, 1 - leading) / (others or 1))
    return [each / max(1, leading) if each == best else each * scale for each in chances]


def chances_at_end(result: Result) -> list[float]:
    return [float(result.finish_of(seat) == "win") for seat in range(len(result.scores))]


def fit_for(game: AnyGame, content: str) -> Fit | None:
    """None unless the game has one for these rules, this pack, these options and so many players."""
    fit = stored_fit(type(game))
    is_like = fit and (fit.rules_version, fit.content) == (game.rules_version, content)
    return (
        fit
        if fit and is_like and game.players in fit.lengths and game.options == game.options_type()
        else None
    )


@cache
def stored_fit(game: type[AnyGame]) -> Fit | None:
    if not (file := game.folder / FILE).is_file():
        return None
    try:
        fit = msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=Fit)
        for players in fit.lengths:
            fit.chances(Position(0, [0.5] * players, [0] * players, [True] * players))
    except (ValueError, ArithmeticError, msgspec.DecodeError) as error:
        logger.error("%s cannot be used. Run `turnstream fit-chances %s`: %s", file, game.id, error)
        return None
    return fit
