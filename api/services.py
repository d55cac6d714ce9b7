"""What the routes work with. It is wired up elsewhere, and handed to the app."""

from dataclasses import dataclass
from typing import Any

from flask import current_app, request, url_for

from api.limits import Limiter
from api.metrics import Metrics
from api.streams.gateway import Gateway
from domain.contract.game import AnyGame
from domain.contract.options import check_players
from domain.contract.refusal import NotFound
from domain.plugins.registry import UnknownGame, find_game
from events.commands.side import CommandSide
from events.people.bans import Bans
from events.people.known_tokens import KnownTokens
from events.people.presence import Presence
from events.people.quotas import Quotas
from events.store.store import Store
from projections.side import QuerySide
from workers.notices.webhook import Webhooks


@dataclass(frozen=True)
class Services:
    commands: CommandSide
    queries: QuerySide
    store: Store
    presence: Presence
    gateway: Gateway
    tokens: KnownTokens
    limiter: Limiter
    quotas: Quotas
    bans: Bans
    metrics: Metrics
    webhooks: Webhooks
    sends_mail: bool
    public_url: str | None


def services() -> Services:
    found: Services = current_app.extensions["turnstream"]
    return found


def commands() -> CommandSide:
    return services().commands


def queries() -> QuerySide:
    return services().queries


def game_named(game_id: str, players: int | None = None) -> type[AnyGame]:
    """`players`, if given, must be a count that it takes."""
    try:
        game = find_game(game_id)
    except UnknownGame as error:
        raise NotFound(str(error)) from error
    if players is not None:
        check_players(game, players)
    return game


def absolute(endpoint: str, **values: Any) -> str:
    """A link to pass on: under the operator's public address, or else the one that this request came to."""
    site = services().public_url
    if site is None:
        return url_for(endpoint, **values, _external=True)
    return site + url_for(endpoint, **values).removeprefix(request.script_root)
