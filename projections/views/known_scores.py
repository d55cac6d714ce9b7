"""The scores of a game whose board does not give them."""

from collections.abc import Sequence
from random import Random

from domain.contract.refusal import RulesError
from projections.views.reading import Reading

_GUESSES = 3


def known_scores(reading: Reading) -> Sequence[int | None]:
    """A score may depend on a secret. So it is taken from guesses at the secrets, and shown if they agree."""
    match, viewer, guesses = reading.loaded.match, reading.viewer, []
    try:
        for seed in range(1 if viewer.all_open else _GUESSES):
            with match.table(private=not viewer.all_open) as table:
                if not viewer.all_open:
                    match.game.redraw(table.state, viewer.seat, Random(seed))
                guesses.append(match.game.scores(table.state))
    except RulesError:
        return []
    return [scores[0] if len(set(scores)) == 1 else None for scores in zip(*guesses, strict=True)]
