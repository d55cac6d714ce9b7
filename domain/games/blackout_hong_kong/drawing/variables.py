"""The variables of `board.html`: coordinates, and the legal actions of each piece."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from domain.contract.action import Action, Choice
from domain.contract.scene import Scene
from domain.games.blackout_hong_kong import wording
from domain.games.blackout_hong_kong.actions import (
    BuyCard,
    CleanUp,
    ClosePlan,
    EndTurn,
    Forgo,
    JoinTeam,
    MeetGoal,
    PlaceCube,
    PlaceHouse,
    PlanCard,
    Procure,
    ReclaimCube,
    Recover,
    Refresh,
    ScoutDistrict,
    SealPlan,
    SendTeam,
    UseAbility,
)
from domain.games.blackout_hong_kong.components import Content, District, Goal, Good, MapPoint, Tile
from domain.games.blackout_hong_kong.drawing import help as explained
from domain.games.blackout_hong_kong.drawing.map_labels import (
    Box,
    Label,
    MapLabels,
    map_labels,
    target_labels,
)
from domain.games.blackout_hong_kong.drawing.marks import own_key
from domain.games.blackout_hong_kong.drawing.rings import Ring, open_rings
from domain.games.blackout_hong_kong.rules.cubes import locations_skipped
from domain.games.blackout_hong_kong.rules.deploy import shift
from domain.games.blackout_hong_kong.rules.ending import points_for
from domain.games.blackout_hong_kong.rules.new_objectives import PRICE_BY_ROW_LENGTH
from domain.games.blackout_hong_kong.rules.objectives import unmet_condition
from domain.games.blackout_hong_kong.rules.payment import (
    BATTERY_PRICE,
    batteries_to_buy,
    shortfall,
    ways_to_pay,
)
from domain.games.blackout_hong_kong.rules.search_team import (
    ICONS_PER_GPS,
    challenge_of,
    challenge_words,
    challenges,
    gps_needed,
    owns_kind,
    team_icons,
)
from domain.games.blackout_hong_kong.state import PlayerState
from domain.games.blackout_hong_kong.view import PlayerView, View
from domain.pieces.geometry import svg_points
from domain.pieces.words import counted

_ACTIONS = (
    *(BuyCard, CleanUp, ClosePlan, EndTurn, Forgo, JoinTeam, PlaceCube, PlaceHouse, PlanCard),
    *(Procure, ReclaimCube, Recover, Refresh, ScoutDistrict, SealPlan),
)
_ON_THE_MAP = ("first cube", "place a cube", "scout")
_ABOUT_CARDS = ("plan", "deploy", "buy")
_FARE_WIDTH, _DEBT_WIDTH = 52, 80


@dataclass(frozen=True)
class Attempt:
    """A challenge, and the GPS that the team so far would need for it."""

    action: SendTeam
    icons: int
    gps: int
    label: str
    steps: list[Action]
    """What sends the picked team, or nothing if it is too weak."""


class BoardDrawing:
    def __init__(self, content: Content, scene: Scene[View]) -> None:
        self.content, self.scene, self.view = content, scene, scene.view
        self.labels = {choice.action: choice.label for choice in scene.choices}
        self.question = scene.view.question if scene.choices else None
        self.me = PlayerState() if scene.seat is None else _as_player(scene.view.players[scene.seat])

    @cached_property
    def map(self) -> MapLabels:
        return map_labels(tuple(self.content.locations), tuple(self.content.districts))

    @cached_property
    def rings(self) -> dict[str, Ring]:
        return open_rings(self.content, self.view.players[self.followed].cubes, self.secured)

    @property
    def secured(self) -> list[str]:
        return [key for key, seen in self.view.districts.items() if seen.claims is not None]

    @property
    def closest_ring(self) -> Ring | None:
        return next((ring for ring in self.rings.values() if ring.held and self.view.phase != "over"), None)

    @property
    def is_led(self) -> bool:
        """Whether a guide offers a search one action at a time, so that no team can be picked ahead."""
        return not self.scene.actions(EndTurn)

    def why_unmet(self, card: str, goal: int) -> str:
        if self.question != "objectives":
            return ""
        batteries = next(iter(ways_to_pay(self.me, self.content.card[card].goals[goal])), ())
        return self.scene.why_not(MeetGoal(card, goal, batteries))

    @property
    def followed(self) -> int:
        """Whose goals and supplies are in sight: the viewer's or, for a spectator, the acting player's."""
        return next(iter(self.view.acting), 0) if self.scene.seat is None else self.scene.seat

    @property
    def is_on_map(self) -> bool:
        return self.asks_on_map if self.question else not self.watched

    @property
    def asks_on_map(self) -> bool:
        return self.question in _ON_THE_MAP

    @property
    def asks_of_goals(self) -> bool:
        return self.question in ("objectives", "clean up")

    @property
    def cubes(self) -> list[list[str]]:
        return [player.cubes for player in self.view.players]

    @property
    def dice_for_hand(self) -> object:
        """All that `die_for` goes by."""
        return self.view.phase == "plan" and self.view.dice

    @property
    def watched(self) -> str | None:
        """The question about cards that is being answered while the viewer only looks on."""
        return self.view.question if not self.question and self.view.question in _ABOUT_CARDS else None

    @property
    def rounds_left(self) -> int | None:
        """After this one. None until the deck has run out, and once the match is over."""
        last = self.view.last_round
        return last - self.view.round if last and self.view.phase != "over" else None

    @property
    def score_parts(self) -> dict[str, list[int]] | None:
        if not (finals := self.view.final_scores):
            return None
        return {
            "Won in play": [each.vp - end.vp for each, end in zip(self.view.players, finals, strict=True)],
            "Cards": [end.card_vp for end in finals],
            "Scout tiles": [end.tile_vp for end in finals],
            "Money": [end.money_vp for end in finals],
        }

    def supplies(self, seat: int) -> dict[str, int]:
        player = self.view.players[seat]
        return {
            "money": player.money,
            **{good: player.resources[good] for good in self.content.rondel},
            "battery": player.resources["battery"],
            "transport": player.transport,
            "gps": player.gps,
            "hand": player.hand_size,
        }

    @property
    def sales(self) -> list[Choice]:
        """The ways to clean up that discard nothing."""
        return [Choice(way, self.labels[way]) for way in self.scene.actions(CleanUp) if not way.discard]

    @property
    def seal_warning(self) -> str | None:
        """What to ask before a plan is sealed while a card in hand could still go on a slot."""
        plans = self.scene.actions(PlanCard)
        room = min(len({plan.card for plan in plans}), len({plan.slot for plan in plans}))
        if not room or self.scene.seat is None:
            return None
        if any(slot.has_plan for slot in self.view.players[self.scene.seat].slots):
            return f"Your slots have room for {counted(room, 'more card')} this round. Seal the plan anyway?"
        return "Your plan is empty, so you will deploy no cards this round. Seal it anyway?"

    def payments(self, card: str, goal: int) -> list[Choice]:
        ways = [way for way in self.scene.actions(MeetGoal) if (way.card, way.goal) == (card, goal)]
        return [Choice(way, self.labels[way].rpartition(": ")[2]) for way in ways]

    def uses(self, card: str, offer: int | None) -> list[Choice]:
        ways = [way for way in self.scene.actions(UseAbility) if (way.card, way.offer) == (card, offer)]
        return [Choice(way, self.labels[way].rpartition(": ")[2]) for way in ways]

    def battery_note(self, way: MeetGoal | UseAbility) -> str:
        note = f"with {wording.amount(len(way.batteries), 'battery')}" if way.batteries else ""
        bought = batteries_to_buy(self.me, way.batteries)
        return f"{note}, buying {bought} for ${bought * BATTERY_PRICE}" if bought else note

    @property
    def sells_first(self) -> bool:
        """Whether food and water will be sold before goals can next be met."""
        return self.view.phase in ("scout", "buy", "clean-up")

    def _shortfall(self, goal: Goal) -> int:
        sold: tuple[Good, ...] = ("food", "water") if self.sells_first else ()
        return shortfall(self.me, goal) + sum(
            min(self.me.resources[good], goal.pay.count(good)) for good in sold
        )

    def is_ready(self, goal: Goal) -> bool:
        """Whether the viewer could meet the goal with what they hold, buying nothing."""
        payable = self._shortfall(goal) <= self.me.resources["battery"] and goal.money <= self.me.money
        return payable and not unmet_condition(self.content, self.me, goal)

    def readiness(self, card: str) -> list[tuple[bool, bool]]:
        goals = self.content.card[card].goals if self.view.phase != "over" else ()
        return [(self.is_ready(goal), self.needs_battery(goal)) for goal in goals]

    def needs_battery(self, goal: Goal) -> bool:
        return self._shortfall(goal) > 0

    def fare_to(self, location: str) -> int:
        return locations_skipped(self.content, self.me.cubes, location) if self.me.cubes else 0

    def debt_for(self, location: str) -> int:
        """The VP that would buy the transport which the viewer lacks."""
        return max(0, self.fare_to(location) - self.me.transport)

    def fare_width(self, location: str) -> int:
        return _FARE_WIDTH * bool(self.fare_to(location)) + _DEBT_WIDTH * bool(self.debt_for(location))

    @cached_property
    def targets(self) -> dict[str, Label]:
        """The first cube may go anywhere for nothing, so the usual labels serve for it."""
        places = [way.location for way in self.scene.actions(PlaceCube) if self.view.round]
        secured = tuple(key for key, seen in self.view.districts.items() if seen.claims)
        return target_labels(self.map, tuple((place, self.fare_width(place)) for place in places), secured)

    def owners_at(self, location: str) -> tuple[int, ...]:
        return tuple(seat for seat, player in enumerate(self.view.players) if location in player.cubes)

    def gives_way(self, box: Box) -> bool:
        """Whether the label of a cube's target needs this room."""
        return bool(box.overlap(label.box for label in self.targets.values()))

    def die_for(self, card: str) -> Good | None:
        """What a volunteer in the viewer's hand would gather, while plans are being made."""
        colour = self.content.card[card].colour if self.view.phase == "plan" else None
        return next((good for die, good in self.view.dice.items() if die == colour), None)

    def shift_to(self, card: str, good: Good) -> int:
        return shift(self.content, self.view.dice, self.content.card[card], good)

    @property
    def picked(self) -> list[JoinTeam]:
        """The cards that are picked on the page. They join the team as it is sent."""
        return [way for way in self.scene.actions(JoinTeam) if way.card in self.scene.picks]

    @property
    def search_choices(self) -> list[Choice]:
        return [choice for choice in self.scene.choices if isinstance(choice.action, JoinTeam | SendTeam)]

    @property
    def team(self) -> list[str]:
        return [*self.view.search.team, *(way.card for way in self.picked)] if self.view.search else []

    @property
    def team_icons(self) -> int:
        return team_icons(self.content, self.team, self.me.face_down_tiles)

    @property
    def most_icons(self) -> int:
        """With the whole hand and every GPS."""
        able = [card for card in self.me.hand if not self.content.card[card].never_scouts]
        icons = team_icons(self.content, able, self.me.face_down_tiles) + self.me.gps * ICONS_PER_GPS
        return icons if able else 0

    def attempts(self, tiles: list[str], tile: Tile) -> Iterator[Attempt]:
        for level in (level for each, level in challenges(self.content, tiles) if each is tile):
            challenge = challenge_of(tile, level)
            send, gps = SendTeam(tile.id, level), gps_needed(self.team_icons, challenge)
            is_open = send in self.labels if self.is_led else self.team and gps <= self.me.gps
            steps: list[Action] = [*self.picked, send] if is_open else []
            yield Attempt(send, challenge.icons, gps, challenge_words(tile, level, gps), steps)

    def is_second(self, tile: Tile) -> bool:
        return owns_kind(self.content, self.me, tile)

    def outline(self, district: District) -> str:
        return svg_points(self.content.location[place].at for place in district.ring)


def _as_player(seen: PlayerView) -> PlayerState:
    """Enough of a player for the rules' own checks of a goal."""
    return PlayerState(
        money=seen.money,
        gps=seen.gps,
        transport=seen.transport,
        resources=seen.resources,
        cubes=seen.cubes,
        hand=seen.hand or [],
        slots=[slot.cards for slot in seen.slots],
        tiles=seen.tiles,
        face_down_tiles=seen.face_down_tiles,
    )


def coast(points: Sequence[MapPoint]) -> str:
    """A closed path that rounds off each corner."""
    pairs = list(zip(points, [*points[1:], points[0]], strict=True))
    middles = [f"{(x + next_x) // 2} {(y + next_y) // 2}" for (x, y), (next_x, next_y) in pairs]
    curves = (f"Q{x} {y} {middle}" for (x, y), middle in zip(points, middles, strict=True))
    return f"M{middles[-1]}{''.join(curves)}Z"


def variables(content: Content, scene: Scene[View]) -> Mapping[str, object]:
    return {
        "board": BoardDrawing(content, scene),
        "wording": wording,
        "help": explained,
        "coast": coast,
        "own_key": own_key,
        "points_for": points_for,
        "icons_per_gps": ICONS_PER_GPS,
        "row_prices": PRICE_BY_ROW_LENGTH,
        **{action.__name__: action for action in _ACTIONS},
    }
