"""The scores, as far as the viewer knows them."""

from domain.games.high_frontier.rules.ending import FACTORY_POINTS, PROJECT_POINTS
from domain.games.high_frontier.view import View


def totals(view: View) -> list[int | str]:
    """A rival's face-down tokens are a question mark."""
    return [
        f"{player.open_points}+?"
        if player.tokens is None and player.token_count
        else player.open_points + sum(player.tokens or ())
        for player in view.players
    ]


def parts(view: View) -> dict[str, list[int]]:
    claims = [[each for each in view.claims.values() if each.seat == n] for n in range(len(view.players))]
    factories = [FACTORY_POINTS * sum(each.factory for each in own) for own in claims]
    projects = [PROJECT_POINTS * sum(each.project for each in own) for own in claims]
    rows = {
        "VP from factories": factories,
        "VP from projects": projects,
        "VP tokens": [sum(player.tokens or ()) for player in view.players],
    }
    rest = [player.open_points - factories[n] - projects[n] for n, player in enumerate(view.players)]
    return rows | ({"Empty bag": rest} if any(rest) else {})
