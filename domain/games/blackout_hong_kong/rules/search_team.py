"""Phase 4, after the look: a team is sent for one of the tiles (BO15, BO16, BO32, BO34)."""

from collections.abc import Iterable, Iterator

from domain.contract.action import Action
from domain.games.blackout_hong_kong.actions import EndTurn, JoinTeam, SendTeam
from domain.games.blackout_hong_kong.components import NOTHING, Challenge, Content, Level, Tile
from domain.games.blackout_hong_kong.events.base import Events, TurnEnded
from domain.games.blackout_hong_kong.events.search_team import (
    TeamJoined,
    TeamSent,
    TileProbed,
    TilesTurnedUp,
    TileTaken,
)
from domain.games.blackout_hong_kong.rules.rewards import grant
from domain.games.blackout_hong_kong.rules.step import Step
from domain.games.blackout_hong_kong.state import PlayerState, State, current_search
from domain.games.blackout_hong_kong.wording import reward_words
from domain.pieces.words import counted

ICONS_PER_GPS, ICONS_PER_TILE = 3, 1

PROBE = Challenge(4, NOTHING)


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


def owns_kind(content: Content, player: PlayerState, tile: Tile) -> bool:
    return any(content.tile[owned].kind == tile.kind for owned in player.tiles)


def challenge_words(tile: Tile, level: Level, gps: int) -> str:
    gain = "keep it face down" if level == "probe" else reward_words(challenge_of(tile, level).reward)
    return f"{tile.name}, {level}: {gain}" + (f" (spending {gps} GPS)" if gps else "")


class Searching(Step):
    question = "search"
    rule = "You have chosen this round's district: form a team and take a tile, or leave the tiles."

    def _gps_for(self, state: State, seat: int, challenge: Challenge) -> int:
        icons = team_icons(self.content, current_search(state).team, state.players[seat].face_down_tiles)
        return gps_needed(icons, challenge)

    def prompt(self, state: State, seat: int) -> str:
        team = current_search(state).team
        if not team and all(self.content.card[card].never_scouts for card in state.players[seat].hand):
            return "You have no card in hand that can join a search team, so you can only leave the tiles."
        start = "Add cards to the team, or choose" if team else "Pick cards for a search team, then"
        return f"{start} a challenge. One card of the team, at random, goes to hospital."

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
                return challenge_words(tile, level, self._gps_for(state, seat, challenge_of(tile, level)))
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
