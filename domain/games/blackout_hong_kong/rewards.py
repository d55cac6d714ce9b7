"""Taking a reward, and what happens when a player runs out of cubes (BO10, BO13, BO31)."""

from collections.abc import Iterator

from msgspec.structs import replace

from domain.contract.action import Action
from domain.games.blackout_hong_kong.content import NOTHING, Content, CubeColour, Resource, Reward
from domain.games.blackout_hong_kong.state import CUBES, RAISED_REFRESH_LIMIT, SLOTS, Player, State
from domain.games.blackout_hong_kong.step import Events, Public, Step
from domain.games.blackout_hong_kong.words import amount, reward_words
from domain.pieces.words import who


class ReclaimCube(Action, frozen=True):
    resource: Resource


class Forgo(Action, frozen=True):
    pass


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
        state.due.resources += self.waiting_for_cubes
        state.due.cubes += reward.cubes
        state.due.recoveries += reward.recoveries
        state.due.checkmarks += reward.checkmarks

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
        state.due.resources.remove(self.resource)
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
            state.due.resources.remove(resource)
        for colour in self.cubes:
            state.due.cubes.remove(colour)
        state.due.recoveries -= self.recoveries
        state.due.checkmarks -= self.checkmarks

    def sentence(self, content: Content) -> str:
        lost = Reward(
            resources=self.resources, cubes=self.cubes, recoveries=self.recoveries, checkmarks=self.checkmarks
        )
        return f"{who(self.seat)} goes without {reward_words(lost)}."


def grant(state: State, seat: int, source: str, reward: Reward) -> Events:
    supply = state.players[seat].supply
    if len(reward.resources) > supply:
        fitting = replace(reward, resources=reward.resources[:supply])
        yield RewardTaken(seat, source, fitting, reward.resources[supply:])
    elif reward != NOTHING:
        yield RewardTaken(seat, source, reward)


def reclaimable(player: Player, wanted: Resource | None = None) -> Iterator[ReclaimCube]:
    return (ReclaimCube(each) for each, count in player.resources.items() if count and each != wanted)


class OutOfCubes(Step):
    question = "free a cube"
    rule = f"All {CUBES} of your cubes are in use: take one off another space of the rondel, or go without."

    def prompt(self, state: State, seat: int) -> str:
        wanted = amount(1, state.due.resources[0]) if state.due.resources else "the map"
        return f"You are out of cubes. Take one off the rondel for {wanted}, or go without."

    def actions(self, state: State, seat: int) -> Iterator[Action]:
        yield from reclaimable(state.players[seat], next(iter(state.due.resources), None))
        yield Forgo()

    def act(self, state: State, seat: int, action: Action) -> Events:
        waiting = state.due.resources
        if isinstance(action, ReclaimCube):
            yield CubeReclaimed(seat, action.resource)
        elif waiting:
            yield GainForgone(seat, resources=tuple(each for each in waiting if each == waiting[0]))
        else:
            yield GainForgone(seat, cubes=tuple(state.due.cubes))

    def label(self, state: State, seat: int, action: Action) -> str:
        return f"Give up {amount(1, action.resource)}" if isinstance(action, ReclaimCube) else "Go without"
