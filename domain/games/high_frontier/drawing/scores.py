"""The scores, as far as the viewer knows them."""

from statistics import fmean

from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.rules.ending import FACTORY_POINTS, PROJECT_POINTS
from domain.games.high_frontier.view import View


def totals(content: Content, view: View) -> list[int | str]:
    """A rival's face-down tokens count as average ones."""
    return [
        f"≈{player.open_points + round(player.token_count * fmean(content.tokens))}"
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
