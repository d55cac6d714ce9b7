"""Phase 4, after the look: a team is sent for one of the tiles (BO15, BO16, BO32, BO34)."""

from collections.abc import Iterable, Iterator
from typing import Literal

from domain.contract.action import Action
from domain.contract.event import Event, Notice, Viewer
from domain.games.blackout_hong_kong.content import NOTHING, Challenge, Content, Tile
from domain.games.blackout_hong_kong.rewards import grant
from domain.games.blackout_hong_kong.state import Player, Search, Stack, State
from domain.games.blackout_hong_kong.step import EndTurn, Events, Public, Step, TurnEnded
from domain.games.blackout_hong_kong.words import names, reward_words
from domain.pieces.words import counted, listed, who

ICONS_PER_GPS, ICONS_PER_TILE = 3, 1
PROBE = Challenge(4, NOTHING)

Level = Literal["simple", "advanced", "probe"]


class JoinTeam(Action, frozen=True):
    card: str


class SendTeam(Action, frozen=True):
    tile: str
    challenge: Level


class TeamJoined(Public, frozen=True):
    seat: int
    card: str

    def apply(self, state: State) -> None:
        current_search(state).team.append(self.card)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} adds {content.card[self.card].name} to the search team."


class TeamSent(Public, frozen=True):
    seat: int
    team: tuple[str, ...]
    challenge: Level
    icons: int
    gps: int

    def apply(self, state: State) -> None:
        current_search(state).sent = True
        state.players[self.seat].gps -= self.gps

    def sentence(self, content: Content) -> str:
        gps = f", spending {self.gps} GPS" if self.gps else ""
        return f"{who(self.seat)} meets the {self.challenge} challenge of {self.icons} icons{gps}."


class TileTaken(Public, frozen=True):
    seat: int
    district: str
    tile: str
    face_up: bool

    def apply(self, state: State) -> None:
        state.stacks[self.district].tiles.remove(self.tile)
        if self.face_up:
            state.players[self.seat].tiles.append(self.tile)
        else:
            state.players[self.seat].face_down_tiles += 1
            state.put_away.append(Stack(tiles=[self.tile], shown=True))

    def sentence(self, content: Content) -> str:
        tile = content.tile[self.tile]
        kept = "" if self.face_up else f", face down as a second {tile.kind} tile"
        return f"{who(self.seat)} takes {tile.name}{kept}."


class UnseenTileProbed(Notice[Content], frozen=True):
    seat: int
    district: str

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} keeps a tile face down."


class TileProbed(Event[State, Content], frozen=True):
    """The tile is never shown, so only those who had seen it know which it was."""

    seat: int
    district: str
    tile: str
    was_face_up: bool
    witnesses: tuple[int, ...]

    def apply(self, state: State) -> None:
        state.stacks[self.district].tiles.remove(self.tile)
        state.players[self.seat].face_down_tiles += 1
        state.put_away.append(Stack(0, [self.tile], self.was_face_up, list(self.witnesses)))

    def seen_by(self, viewer: Viewer) -> Notice[Content]:
        known = self.was_face_up or any(map(viewer.sees, self.witnesses))
        return self if known else UnseenTileProbed(self.seat, self.district)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} keeps {content.tile[self.tile].name} face down."


class TilesTurnedUp(Public, frozen=True):
    district: str
    tiles: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.stacks[self.district].shown = True

    def sentence(self, content: Content) -> str:
        tiles = listed(content.tile[tile].name for tile in self.tiles)
        return f"Now face up in {content.district[self.district].name}: {tiles}."


class CardInjured(Public, frozen=True):
    seat: int
    card: str

    def apply(self, state: State) -> None:
        player = state.players[self.seat]
        player.hand.remove(self.card)
        player.hospital.append(self.card)

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} loses {content.card[self.card].name} to the hospital."


def current_search(state: State) -> Search:
    assert state.search
    return state.search


def challenge_of(tile: Tile, level: Level) -> Challenge:
    return {"simple": tile.simple, "advanced": tile.advanced, "probe": PROBE}[level]


def challenges(content: Content, tiles: list[str]) -> Iterator[tuple[Tile, Level]]:
    """Each tile's two challenges, and the probe of the tile whose simple challenge is lowest."""
    lowest = min((content.tile[tile].simple.icons for tile in tiles), default=0)
    for tile in map(content.tile.__getitem__, tiles):
        yield tile, "simple"
        yield tile, "advanced"
        if tile.simple.icons == lowest:
            yield tile, "probe"


def team_icons(content: Content, team: Iterable[str], face_down_tiles: int) -> int:
    return sum(content.card[card].search for card in team) + face_down_tiles * ICONS_PER_TILE


def gps_needed(icons: int, challenge: Challenge) -> int:
    return max(0, -((icons - challenge.icons) // ICONS_PER_GPS))


def owns_kind(content: Content, player: Player, tile: Tile) -> bool:
    return any(content.tile[owned].kind == tile.kind for owned in player.tiles)


class Searching(Step):
    question = "search"
    rule = "You have chosen this round's district: form a team and take a tile, or leave the tiles."

    def _gps_for(self, state: State, seat: int, challenge: Challenge) -> int:
        icons = team_icons(self.content, current_search(state).team, state.players[seat].face_down_tiles)
        return gps_needed(icons, challenge)

    def prompt(self, state: State, seat: int) -> str:
        team = names(self.content, current_search(state).team)
        start = f"Your team is {team}. Add cards" if team else "Pick cards for a search team"
        return f"{start}, then choose a challenge. One of the team, at random, goes to hospital."

    def actions(self, state: State, seat: int) -> Iterator[Action]:
        player, search = state.players[seat], current_search(state)
        for card in player.hand:
            if card not in search.team and not self.content.card[card].never_scouts:
                yield JoinTeam(card)
        if search.team:
            icons = team_icons(self.content, search.team, player.face_down_tiles)
            for tile, level in challenges(self.content, state.stacks[search.district].tiles):
                if gps_needed(icons, challenge_of(tile, level)) <= player.gps:
                    yield SendTeam(tile.id, level)
        yield EndTurn()

    def act(self, state: State, seat: int, action: Action) -> Events:
        match action:
            case JoinTeam(card):
                yield TeamJoined(seat, card)
            case SendTeam(tile, level):
                yield from self._send(state, seat, self.content.tile[tile], level)
            case EndTurn():
                yield TurnEnded(seat)

    def _send(self, state: State, seat: int, tile: Tile, level: Level) -> Events:
        search, challenge = current_search(state), challenge_of(tile, level)
        stack = state.stacks[search.district]
        yield TeamSent(
            seat, tuple(search.team), level, challenge.icons, self._gps_for(state, seat, challenge)
        )
        if level == "probe":
            yield TileProbed(seat, search.district, tile.id, stack.shown, tuple(stack.seen_by))
        else:
            is_first = not owns_kind(self.content, state.players[seat], tile)
            yield TileTaken(seat, search.district, tile.id, face_up=is_first)
        if stack.tiles and not stack.shown:
            yield TilesTurnedUp(search.district, tuple(stack.tiles))
        yield from grant(state, seat, tile.id, challenge.reward)

    def label(self, state: State, seat: int, action: Action) -> str:
        match action:
            case JoinTeam(card_id):
                card = self.content.card[card_id]
                return f"Add {card.name} ({counted(card.search, 'icon')})"
            case SendTeam(tile_id, level):
                tile = self.content.tile[tile_id]
                challenge = challenge_of(tile, level)
                gps = self._gps_for(state, seat, challenge)
                gain = "keep it face down" if level == "probe" else reward_words(challenge.reward)
                return f"{tile.name}, {level}: {gain}" + (f" (spending {gps} GPS)" if gps else "")
        return "Leave the tiles"

    def why_not(self, state: State, seat: int, action: Action) -> str | None:
        player, search = state.players[seat], current_search(state)
        tiles = state.stacks[search.district].tiles
        match action:
            case JoinTeam(card) if card not in player.hand or card in search.team:
                return "A team is made of cards from your hand, each added once."
            case JoinTeam(card):
                return f"{self.content.card[card].name} never scouts."
            case SendTeam(tile) if tile not in tiles:
                return "That tile is not in the district that you are scouting."
            case SendTeam() if not search.team:
                return "A search team needs at least one card from your hand."
            case SendTeam(tile, level) if (self.content.tile[tile], level) not in challenges(
                self.content, tiles
            ):
                return "A probe takes the tile with the lowest simple challenge."
            case SendTeam(tile, level):
                icons = challenge_of(self.content.tile[tile], level).icons
                return f"Your team, face-down tiles and GPS must add up to {icons} search icons."
        return None
