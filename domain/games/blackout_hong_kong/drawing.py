"""What the board's templates need beyond the view: coordinates, and the legal actions of each piece."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import cos, radians, sin

from domain.action import Action, Choice
from domain.games.blackout_hong_kong import words
from domain.games.blackout_hong_kong.abilities import Recover, UseAbility
from domain.games.blackout_hong_kong.buying import PRICE_BY_ROW_LENGTH, BuyCard
from domain.games.blackout_hong_kong.city import PlaceCube, locations_skipped
from domain.games.blackout_hong_kong.cleaning_up import CleanUp
from domain.games.blackout_hong_kong.content import Card, Content, District, Goal, Good, Point, Tile
from domain.games.blackout_hong_kong.deploying import Procure, shift
from domain.games.blackout_hong_kong.objectives import ClosePlan, MeetGoal, unmet_condition
from domain.games.blackout_hong_kong.payment import BATTERY_PRICE, batteries_to_buy, shortfall
from domain.games.blackout_hong_kong.planning import PlanCard, SealPlan
from domain.games.blackout_hong_kong.refreshing import Refresh
from domain.games.blackout_hong_kong.rewards import Forgo, ReclaimCube
from domain.games.blackout_hong_kong.scoring import points_for
from domain.games.blackout_hong_kong.scouting import (
    JoinTeam,
    Level,
    ScoutDistrict,
    SendTeam,
    challenge_of,
    challenges,
    gps_needed,
    owns_kind,
    team_icons,
)
from domain.games.blackout_hong_kong.securing import PlaceHouse
from domain.games.blackout_hong_kong.state import Player
from domain.games.blackout_hong_kong.step import EndTurn
from domain.games.blackout_hong_kong.view import PlayerView, View
from domain.scene import Scene

_ACTIONS = (
    *(BuyCard, CleanUp, ClosePlan, EndTurn, Forgo, PlaceCube, PlaceHouse, PlanCard),
    *(Procure, ReclaimCube, Recover, Refresh, ScoutDistrict, SealPlan),
)
_USUAL_ORDER = ("city", "objectives", "crew", "market")
_FIRST_FOR_QUESTION = {
    "plan": ("crew", "objectives"),
    "deploy": ("objectives",),
    "objectives": ("objectives",),
    "buy": ("market", "objectives"),
    "clean up": ("objectives",),
    "refresh": ("crew", "objectives"),
    "search": ("objectives",),
    "checkmarks": ("objectives",),
}


@dataclass(frozen=True)
class Attempt:
    """A challenge as the picked team would face it. It has steps only if the team can meet it."""

    level: Level
    icons: int
    gps: int
    steps: list[Action]


class Board:
    def __init__(self, content: Content, scene: Scene[View]) -> None:
        self.content, self.scene, self.view = content, scene, scene.view
        self.labels = {choice.action: choice.label for choice in scene.choices}
        self.question = scene.view.question if scene.choices else None
        self.me = Player() if scene.seat is None else _as_player(scene.view.players[scene.seat])

    @property
    def sections(self) -> list[str]:
        """The parts of the page, with those that the question is about first."""
        return list(dict.fromkeys([*_FIRST_FOR_QUESTION.get(self.question or "", ()), *_USUAL_ORDER]))

    def payments(self, card: str, goal: int) -> list[Choice]:
        ways = [way for way in self.scene.actions(MeetGoal) if (way.card, way.goal) == (card, goal)]
        return [Choice(way, self.labels[way].rpartition(": ")[2]) for way in ways]

    def uses(self, card: str, offer: int | None) -> list[Choice]:
        ways = [way for way in self.scene.actions(UseAbility) if (way.card, way.offer) == (card, offer)]
        return [Choice(way, self.labels[way].rpartition(": ")[2]) for way in ways]

    def battery_note(self, way: MeetGoal | UseAbility) -> str:
        if bought := batteries_to_buy(self.me, way.batteries):
            return f"buying {words.amount(bought, 'battery')} for ${bought * BATTERY_PRICE}"
        return f"with {words.amount(len(way.batteries), 'battery')}" if way.batteries else ""

    def is_ready(self, goal: Goal) -> bool:
        """Whether the viewer could meet the goal with what they hold, buying nothing."""
        payable = shortfall(self.me, goal) <= self.me.resources["battery"] and goal.money <= self.me.money
        return payable and not unmet_condition(self.content, self.me, goal)

    def fare_to(self, location: str) -> int:
        return locations_skipped(self.content, self.me.cubes, location) if self.me.cubes else 0

    def die_for(self, volunteer: Card) -> Good | None:
        """What a volunteer in the viewer's hand would gather, while plans are being made."""
        if self.view.phase != "plan" or volunteer.id not in self.me.hand:
            return None
        return next((good for die, good in self.view.dice.items() if die == volunteer.colour), None)

    def shift_to(self, card: str, good: Good) -> int:
        return shift(self.content, self.view.dice, self.content.card[card], good)

    # A search team is picked in the browser, and sent together with its challenge.

    @property
    def team(self) -> list[str]:
        joined = self.view.search.team if self.view.search else []
        picked = self.scene.picks.get("team", "").split(",")
        return [*joined, *(join.card for join in self.scene.actions(JoinTeam) if join.card in picked)]

    @property
    def team_icons(self) -> int:
        return team_icons(self.content, self.team, self.me.face_down_tiles)

    def can_join(self, card: str) -> bool:
        return JoinTeam(card) in self.labels

    def toggled(self, card: str) -> str:
        return ",".join(sorted({*self.team} ^ {card}))

    def attempts(self, tiles: list[str], tile: Tile) -> Iterator[Attempt]:
        joins: list[Action] = [JoinTeam(card) for card in self.team if self.can_join(card)]
        for level in (level for each, level in challenges(self.content, tiles) if each is tile):
            challenge = challenge_of(tile, level)
            gps = gps_needed(self.team_icons, challenge)
            met = self.team and gps <= self.me.gps
            yield Attempt(level, challenge.icons, gps, [*joins, SendTeam(tile.id, level)] if met else [])

    def is_second(self, tile: Tile) -> bool:
        return owns_kind(self.content, self.me, tile)

    @property
    def discard(self) -> str | None:
        picked = self.scene.picks.get("discard")
        return picked if CleanUp(0, picked) in self.labels else None

    def outline(self, district: District) -> str:
        return " ".join("{},{}".format(*self.content.location[place].at) for place in district.ring)

    def centre(self, district: District) -> Point:
        xs, ys = zip(*(self.content.location[place].at for place in district.ring), strict=True)
        return district.label_at or (sum(xs) // len(xs), sum(ys) // len(ys))


def _as_player(seen: PlayerView) -> Player:
    """Enough of a player for the rules' own checks of a goal."""
    return Player(
        money=seen.money,
        gps=seen.gps,
        resources=seen.resources,
        cubes=seen.cubes,
        hand=seen.hand or [],
        slots=[slot.cards for slot in seen.slots],
        tiles=seen.tiles,
        face_down_tiles=seen.face_down_tiles,
    )


def coast(points: Sequence[Point]) -> str:
    """A closed path that rounds off each corner."""
    pairs = list(zip(points, [*points[1:], points[0]], strict=True))
    middles = [f"{(x + next_x) // 2} {(y + next_y) // 2}" for (x, y), (next_x, next_y) in pairs]
    curves = (f"Q{x} {y} {middle}" for (x, y), middle in zip(points, middles, strict=True))
    return f"M{middles[-1]}{''.join(curves)}Z"


def polar(radius: float, degrees: float) -> str:
    """Clockwise from the top."""
    return f"{radius * sin(radians(degrees)):.1f} {-radius * cos(radians(degrees)):.1f}"


def variables(content: Content, scene: Scene[View]) -> Mapping[str, object]:
    return {
        "board": Board(content, scene),
        "words": words,
        "coast": coast,
        "polar": polar,
        "points_for": points_for,
        "row_prices": PRICE_BY_ROW_LENGTH,
        **{action.__name__: action for action in _ACTIONS},
    }
