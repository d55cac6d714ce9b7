"""Taking a reward, and running out of cubes."""

from domain.games.blackout_hong_kong.components import Content, CubeColour, Resource, Reward
from domain.games.blackout_hong_kong.events.base import Public
from domain.games.blackout_hong_kong.state import RAISED_REFRESH_LIMIT, SLOTS, State
from domain.games.blackout_hong_kong.wording import amount, reward_words
from domain.pieces.words import who


class RewardTaken(Public, frozen=True):
    seat: int
    source: str
    """The id of the card or scout tile that gave it."""
    reward: Reward
    waiting_for_cubes: tuple[Resource, ...] = ()

    def apply(self, state: State) -> None:
        player, reward = state.players[self.seat], self.reward
        player.vp += reward.vp
        player.money += reward.money
        player.gps += reward.gps
        player.transport += reward.transport
        for resource in reward.resources:
            player.resources[resource] += 1
        if reward.unlocks == "slot":
            player.open_slots = SLOTS
        if reward.unlocks == "refresh":
            player.refresh_limit = RAISED_REFRESH_LIMIT
        state.players[self.seat].due.resources += self.waiting_for_cubes
        state.players[self.seat].due.cubes += reward.cubes
        state.players[self.seat].due.recoveries += reward.recoveries
        state.players[self.seat].due.checkmarks += reward.checkmarks

    def sentence(self, content: Content) -> str:
        short = ", and is out of cubes for more" if self.waiting_for_cubes else ""
        return f"{who(self.seat)} gains {reward_words(self.reward)}{short}."


class CubeReclaimed(Public, frozen=True):
    seat: int
    resource: Resource

    def apply(self, state: State) -> None:
        state.players[self.seat].resources[self.resource] -= 1

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} gives up {amount(1, self.resource)} to free a cube."


class ResourceDelivered(Public, frozen=True):
    """A resource that had to wait for a free cube."""

    seat: int
    resource: Resource

    def apply(self, state: State) -> None:
        state.players[self.seat].due.resources.remove(self.resource)
        state.players[self.seat].resources[self.resource] += 1

    def sentence(self, content: Content) -> str:
        return f"{who(self.seat)} gains {amount(1, self.resource)}."


class GainForgone(Public, frozen=True):
    seat: int
    resources: tuple[Resource, ...] = ()
    cubes: tuple[CubeColour, ...] = ()
    recoveries: int = 0
    checkmarks: int = 0

    def apply(self, state: State) -> None:
        for resource in self.resources:
            state.players[self.seat].due.resources.remove(resource)
        for colour in self.cubes:
            state.players[self.seat].due.cubes.remove(colour)
        state.players[self.seat].due.recoveries -= self.recoveries
        state.players[self.seat].due.checkmarks -= self.checkmarks

    def sentence(self, content: Content) -> str:
        if self.recoveries:
            return f"{who(self.seat)} has no card in hospital to bring back."
        if self.checkmarks:
            return f"{who(self.seat)} uses no checkmark action."
        if self.cubes:
            return f"{who(self.seat)} does not place {reward_words(Reward(cubes=self.cubes))}."
        return f"{who(self.seat)} has no cube free for {reward_words(Reward(resources=self.resources))}."
