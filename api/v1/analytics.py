"""Routes for figures over the history. Each set is JSON, and each of its tables is also CSV."""

from collections.abc import Sequence
from typing import Any

from flask import Response
from marshmallow import Schema, fields, validate
from msgspec import Struct

from api.auth import caller_id
from api.services import game_named, queries
from api.v1.routing import Routes
from api.v1.schemas import about, whole
from domain.contract.options import check_players
from domain.contract.refusal import NotFound
from projections.analytics import game_figures
from projections.analytics.figure import Figure, as_csv
from projections.stored.game_totals import WHO, Who
from projections.views import match_figures, player_figures

routes = Routes("analytics", __name__, description="Figures over the history")

MOST_RANKS = 1000
_CSV = "text/csv"


class UndoneQuery(Schema):
    undone = fields.Boolean(load_default=False, **about("Count undone moves too."))


class WhoQuery(Schema):
    who = fields.String(
        load_default="all",
        validate=validate.OneOf(WHO),
        **about("Matches of people only, of people with bots (`mixed`), or of bots only."),
    )


class GameQuery(UndoneQuery, WhoQuery):
    players = whole("Only matches of this many players.", strict=False, load_default=None)


class RanksQuery(Schema):
    offset = whole("How many ranks to skip.", strict=False, load_default=0)
    limit = whole("How many to give.", strict=False, load_default=50, validate=validate.Range(1, MOST_RANKS))
    programs = fields.Boolean(load_default=False, **about("Programs are rated apart from people."))


class StatsTable(Struct):
    title: str
    note: str
    columns: dict[str, str]
    rows: list[dict[str, Any]]

    @classmethod
    def of(cls, figure: Figure) -> "StatsTable":
        return cls(
            figure.title, figure.note, {each.key: each.title for each in figure.columns}, list(figure.rows)
        )


class Stats(Struct):
    tables: dict[str, StatsTable]

    @classmethod
    def of(cls, figures: Sequence[Figure]) -> "Stats":
        return cls({figure.id: StatsTable.of(figure) for figure in figures})


def _csv(figures: Sequence[Figure], table: str) -> Response:
    for figure in figures:
        if figure.id == table:
            # Without the byte order mark, Excel misreads names that are not ASCII.
            response = Response(as_csv(figure).encode("utf-8-sig"), mimetype=_CSV)
            response.headers.set("Content-Disposition", "attachment", filename=f"{figure.id}.csv")
            return response
    raise NotFound(f"There is no such table. The tables are: {', '.join(each.id for each in figures)}.")


def _of_match(match_id: str, undone: bool) -> list[Figure]:
    return match_figures.match_figures(queries().matches.read(match_id, caller_id()), undone)


def _of_game(game_id: str, who: Who, players: int | None, undone: bool) -> list[Figure]:
    game = game_named(game_id)
    if players is not None:
        check_players(game, players)
    totals = queries().totals.read(game, who, players, undone)
    return [*game_figures.general_figures(totals), *game_figures.own_figures(game, totals)]


def _of_player(player_id: str, who: Who) -> list[Figure]:
    player = player_figures.known_player(queries().players, player_id)
    return player_figures.player_figures(queries().results, queries().ratings, player, caller_id(), who)


def _ranks(game_id: str, offset: int, limit: int, programs: bool) -> Figure:
    ratings = queries().ratings
    return player_figures.leaderboard(
        ratings, queries().players, game_named(game_id).id, offset, limit, programs
    )


@routes.endpoint_for("GET /matches/<match_id>/stats", Stats, query=UndoneQuery)
def match_stats(**query: Any) -> Stats:
    """How a finished match was won

    Progress, turning points, luck, thinking time and undos. A running match gets 409 `match_running`.
    """
    return Stats.of(_of_match(**query))


@routes.endpoint_for("GET /matches/<match_id>/stats/<table>.csv", _CSV, query=UndoneQuery)
def match_csv(table: str, **query: Any) -> Response:
    """One table of a match's figures"""
    return _csv(_of_match(**query), table)


@routes.endpoint_for("GET /games/<game_id>/stats", Stats, query=GameQuery)
def game_stats(**query: Any) -> Stats:
    """A game's figures over its finished matches

    Private matches, forks and matches with a content pack or options of their own are left out.
    The figures follow the log, and may be a moment behind it.
    """
    return Stats.of(_of_game(**query))


@routes.endpoint_for("GET /games/<game_id>/stats/<table>.csv", _CSV, query=GameQuery)
def game_csv(table: str, **query: Any) -> Response:
    """One table of a game's figures"""
    return _csv(_of_game(**query), table)


@routes.endpoint_for("GET /games/<game_id>/leaderboard", StatsTable, query=RanksQuery)
def leaderboard(**query: Any) -> StatsTable:
    """A game's rated players, best first"""
    return StatsTable.of(_ranks(**query))


@routes.endpoint_for("GET /games/<game_id>/leaderboard.csv", _CSV, query=RanksQuery)
def leaderboard_csv(**query: Any) -> Response:
    """A game's leaderboard as CSV"""
    return _csv([ranks := _ranks(**query)], ranks.id)


@routes.endpoint_for("GET /players/<player_id>/stats", Stats, query=WhoQuery)
def player_stats(**query: Any) -> Stats:
    """A player's ratings, wins and recent matches"""
    return Stats.of(_of_player(**query))


@routes.endpoint_for("GET /players/<player_id>/stats/<table>.csv", _CSV, query=WhoQuery)
def player_csv(table: str, **query: Any) -> Response:
    """One table of a player's figures"""
    return _csv(_of_player(**query), table)
