"""Leaderboards and a player's figures. Names are looked up here, on the way out."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from domain.contract.refusal import NotFound
from domain.plugins.registry import game_name
from events.people.players import Player, Players
from events.store import clock
from projections.analytics.figure import Column, Figure, Plot, Row, estimate_columns, estimated, rounded
from projections.analytics.inference import share_of
from projections.stored.game_totals import Who
from projections.stored.player_results import PlayerResult, PlayerResults
from projections.stored.ratings import Rating, Ratings

RECENT_MATCHES = 30
_NAMES_A_TRIP = 200
_GAME = [Column("game", "Game id", "hidden"), Column("game_name", "Game", "text")]
_RATING = [Column("rating", "Rating", "number"), Column("mu", "μ", "number"), Column("sigma", "σ", "number")]
_RATING_NOTE = "A rating is the estimate of skill, μ, less three times the doubt about it, σ. It starts at 0."
_AGAINST = {"people": "people", "mixed": "with bots", "bots": "with bots"}


def known_player(players: Players, player_id: str) -> Player:
    if player := players.named(player_id):
        return player
    raise NotFound("There is no such player.")


def leaderboard(
    ratings: Ratings, players: Players, game_id: str, offset: int = 0, limit: int = 50, programs: bool = False
) -> Figure:
    standings = ratings.standings(game_id, programs)

    def named() -> Iterator[Row]:
        """Whoever has been erased has no name, and takes no rank."""
        for start in range(0, len(standings), _NAMES_A_TRIP):
            page = standings[start : start + _NAMES_A_TRIP]
            names = players.names([each.player for each in page])
            for player, rating, matches in page:
                if player in names:
                    yield {"player": player, "name": names[player], **_rating(rating), "matches": matches}

    return Figure(
        "programs" if programs else "leaderboard",
        "Leaderboard of programs" if programs else "Leaderboard",
        f"{_RATING_NOTE} Only matches between {'programs' if programs else 'people'} count, "
        "and not hotseat play, forks, private matches or those with free undo or a pack of their own.",
        [
            Column("rank", "Rank"),
            Column("player", "Player id", "hidden"),
            Column("name", "Player", "text"),
            *_RATING,
            Column("matches", "Matches"),
        ],
        list(islice(_ranked(named()), offset, offset + limit)),
    )


def _ranked(rows: Iterator[Row]) -> Iterator[Row]:
    """Those who are shown the same rating share a rank."""
    rank, rating = 0, None
    for number, row in enumerate(rows, 1):
        if row["rating"] != rating:
            rank, rating = number, row["rating"]
        yield {"rank": rank} | row


def player_figures(
    results: PlayerResults, ratings: Ratings, player: Player, caller: str | None, who: Who = "all"
) -> list[Figure]:
    played = results.of(player.id)
    rated = sorted({each.game for each in played if not each.unrated})
    histories = {
        game: own
        for game in rated
        if (own := ratings.history(game, player.id) or ratings.history(game, player.id, program=True))
    }
    chosen = [each for each in played if who in ("all", each.company)]
    # Whoever has an unlisted match's id may watch it, so only its own player is told.
    listed = [each for each in chosen if each.public or caller == player.id]
    return [_ratings(histories), _rating_history(histories), _record(chosen), _recent(listed)]


def _rating(rating: Rating) -> Row:
    return {"rating": rounded(rating.shown), "mu": rounded(rating.mu), "sigma": rounded(rating.sigma)}


def _game(game_id: str) -> Row:
    return {"game": game_id, "game_name": game_name(game_id)}


def _ratings(histories: dict[str, list[Rating]]) -> Figure:
    rows = [_game(game) | _rating(own[-1]) | {"matches": len(own)} for game, own in histories.items()]
    return Figure("ratings", "Ratings", _RATING_NOTE, [*_GAME, *_RATING, Column("matches", "Matches")], rows)


def _rating_history(histories: dict[str, list[Rating]]) -> Figure:
    return Figure(
        "rating_history",
        "Rating over time",
        "",
        [*_GAME, Column("number", "Rated match"), *_RATING],
        [
            _game(game) | {"number": number} | _rating(rating)
            for game, own in histories.items()
            for number, rating in enumerate(own, 1)
        ],
        Plot("lines", "number", "rating", "game_name"),
    )


def _record(played: list[PlayerResult]) -> Figure:
    results: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for each in played:
        if each.won is not None:
            results[each.game, _AGAINST[each.company]].append(each.won)
    return Figure(
        "record",
        "Wins",
        "Hotseat play, forks, private matches and those with a content pack of their own are left out.",
        [
            *_GAME,
            Column("company", "Company", "text"),
            Column("matches", "Matches"),
            Column("wins", "Wins"),
            *estimate_columns("rate", "Win rate", "percent"),
        ],
        [
            _game(game)
            | {"company": company, "matches": len(won), "wins": sum(won)}
            | estimated("rate", share_of(sum(won), len(won)))
            for (game, company), won in sorted(results.items())
        ],
        Plot("bars", "{game_name}, {company}", "rate"),
    )


def _recent(played: list[PlayerResult]) -> Figure:
    return Figure(
        "matches",
        "Recent matches",
        "Only public matches are listed for others.",
        [
            Column("match", "Match id", "hidden"),
            *_GAME,
            Column("ended", "Ended", "text"),
            Column("players", "Players"),
            Column("won", "Won"),
            Column("unrated", "Not rated", "text"),
        ],
        [
            {"match": each.match, **_game(each.game), "ended": clock.iso(each.ended), "players": each.players}
            | {"won": each.won, "unrated": each.unrated}
            for each in played[:RECENT_MATCHES]
        ],
    )
