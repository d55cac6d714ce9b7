"""The scores of a game whose board does not give them."""

from collections.abc import Sequence
from random import Random

from domain.contract.refusal import RulesError
from projections.views.reading import Reading

_GUESSES = 32


def known_scores(reading: Reading) -> Sequence[int | None]:
    """A score may depend on a secret. So it is taken from guesses at the secrets, and shown if they agree."""
    match, viewer, guesses = reading.loaded.match, reading.viewer, []
    must_guess = match.has_secrets and not viewer.all_open
    try:
        for seed in range(_GUESSES if must_guess else 1):
            with match.table(private=must_guess) as table:
                if must_guess:
                    match.game.redraw(table.state, viewer.seat, Random(seed))
                guesses.append(match.game.scores(table.state))
    except RulesError:
        return []
    return [scores[0] if len(set(scores)) == 1 else None for scores in zip(*guesses, strict=True)]
