"""Geometry for the map."""

from collections.abc import Iterable
from dataclasses import dataclass

from domain.games.high_frontier.chart import Chart, Zone
from domain.games.high_frontier.page.navigator import Navigation
from domain.games.high_frontier.view import StackView, View
from domain.pieces.geometry import svg_dots, svg_points

ZONE_BOW = 105
"""How far a zone's edge curves towards the Sun at the top and the bottom of the map."""
STARS = 220
BERTHS = ((24, -26), (-24, -26), (24, 30), (-24, 30), (0, -46), (0, 50), (50, 0), (-50, 0))
"""Where the stacks at one space stand, from its centre."""
SITE_BERTHS = ((-46, 0), (-76, 0), (-46, 46), (46, 46))
"""Clear of a site's name and of its owner's marker."""


@dataclass(frozen=True)
class Band:
    zone: Zone
    outline: str
    label_x: int


@dataclass(frozen=True)
class Marker:
    seat: int
    stack: StackView
    x: int
    y: int


def bands(chart: Chart) -> list[Band]:
    """Outermost first, so that each is painted over the last."""
    starts = [0, *(zone.edge for zone in chart.zones)]
    drawn = []
    for start, zone in zip(starts, chart.zones, strict=False):
        end, tall = zone.edge - ZONE_BOW, chart.height
        outline = f"M0 0H{end}Q{zone.edge + ZONE_BOW} {tall // 2} {end} {tall}H0Z"
        if zone is chart.zones[-1]:
            outline = f"M0 0H{chart.width}V{tall}H0Z"
        drawn.append(Band(zone, outline, (max(0, start - ZONE_BOW) + end) // 2))
    return drawn[::-1]


def line(chart: Chart, places: Iterable[str]) -> str:
    return svg_points((chart.place[place].x, chart.place[place].y) for place in places)


def stars(chart: Chart) -> str:
    return "".join(svg_dots(STARS, chart.width, chart.height))


def markers(chart: Chart, view: View) -> list[Marker]:
    placed: list[Marker] = []
    for seat, player in enumerate(view.players):
        for stack in player.stacks:
            berths = SITE_BERTHS if stack.place in chart.site else BERTHS
            ring, berth = divmod(sum(other.stack.place == stack.place for other in placed), len(berths))
            (right, down), place = berths[berth], chart.place[stack.place]
            placed.append(Marker(seat, stack, place.x + right * (ring + 1), place.y + down * (ring + 1)))
    return placed


def focus(chart: Chart, view: View, navigation: Navigation) -> str:
    """The box that should be in sight, as "left top right bottom": the route, or else the stack in play."""
    if navigation.shown:
        places = [place for stage in navigation.shown.route.stages for place in stage.path]
    elif navigation.stack:
        places = [navigation.stack.place]
    else:
        places = [stack.place for player in view.players for stack in player.stacks] or [chart.home]
    xs, ys = [chart.place[place].x for place in places], [chart.place[place].y for place in places]
    return f"{min(xs)} {min(ys)} {max(xs)} {max(ys)}"
