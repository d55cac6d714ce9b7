"""Settles a new match's terms."""

from typing import Any

from domain.codec import to_data
from domain.contract.game import AnyGame
from domain.contract.options import check_players, options_of
from domain.contract.upcasting import schema_version_of
from domain.match.record import Terms


def new_terms(game: type[AnyGame], players: int, options: object, **chosen: Any) -> Terms:
    """`chosen` are the other fields of Terms. What the game says of itself today is recorded with them."""
    check_players(game, players)
    settled = options_of(game, options)
    return Terms(
        game=game.id,
        players=players,
        options=to_data(settled),
        has_own_options=not settled.make_a_standard_match(),
        content_version=schema_version_of(game.content_type),
        options_version=schema_version_of(game.options_type),
        has_secrets=game.has_secrets,
        **chosen,
    )
