"""The strong bot: an information-set Monte Carlo tree search that works for any game.

An iteration draws anew all that the seat cannot see, plays a few turns ahead, and scores the position
with `Game.prospects`. Each seat on the way chooses for itself, from statistics that are kept by what it
can see, so no choice in the tree leans on another seat's secret. Past the tree, `Game.rate` chooses.

The heuristic's favourite is played unless another action has clearly done better against the same
secrets and dice. So with little time, or in a game of much luck, the bot plays as `standard` does.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import Any

from domain.bots.heuristic import best_rated
from domain.codec import pack
from domain.contract.action import Action
from domain.contract.event import Viewer
from domain.contract.game import Ask, Result
from domain.pieces.standings import win_shares
from domain.table import Table

# An iteration ends when play has come back to the searching seat this often, or after this many actions.
TURNS_AHEAD = 2
MAX_ACTIONS_AHEAD = 40
WIDENING = 1.0
"""After n visits, a decision considers its best-rated 1 + WIDENING * sqrt(n) actions."""
EXPLORATION = 1.0
MIN_TRIALS = 4
STANDARD_ERRORS = 1.5
MIN_GAIN = 0.005
"""The chance of winning that an action must gain over the favourite, after STANDARD_ERRORS are taken off."""
GAIN_FOR_WORST_RATED = 0.15
"""A badly rated action must gain up to this much more: the heuristic may plan further than the search."""


@dataclass
class Branch:
    action: Action
    rating: float
    values: list[float] = field(default_factory=list)
    total: float = 0.0

    @property
    def mean(self) -> float:
        return self.total / len(self.values)


class DecisionNode:
    """One seat's choice, shared by all states that look alike to it. The branches are best-rated first."""

    def __init__(self, table: Table[Any], seat: int, actions: Sequence[Action], rng: Random) -> None:
        ratings = table.game.rate(table.state, seat, actions)
        ranked = sorted(zip(ratings, actions, strict=True), key=lambda rated: (-rated[0], rng.random()))
        self.seat = seat
        self.branches = [Branch(action, rating) for rating, action in ranked]
        self.visits = 0
        self.lowest, self.highest = 1.0, 0.0

    def select(self) -> Branch:
        """PUCT. Ratings and values have no fixed scale, so it uses ranks and this node's range of values."""
        considered = self.branches[: 1 + int(WIDENING * sqrt(self.visits))]
        for branch in considered:
            if not branch.values:
                return branch
        curiosity = EXPLORATION * (self.highest - self.lowest or 1.0) * sqrt(self.visits)
        urges = [
            branch.mean + curiosity / (sqrt(rank) * (1 + len(branch.values)))
            for rank, branch in enumerate(considered, 1)
        ]
        return considered[urges.index(max(urges))]

    def record(self, branch: Branch, value: float) -> None:
        self.visits += 1
        self.lowest, self.highest = min(self.lowest, value), max(self.highest, value)
        branch.values.append(value)
        branch.total += value


class Root(DecisionNode):
    """The choice at hand, in which the other actions challenge the heuristic's favourite."""

    def select(self) -> Branch:
        """The favourite is tried as often as any challenger, so that each trial has its pair."""
        branch, favourite = super().select(), self.branches[0]
        return branch if len(branch.values) < len(favourite.values) else favourite

    def gain_needed(self, branch: Branch) -> float:
        best, worst = self.branches[0].rating, self.branches[-1].rating
        return MIN_GAIN + GAIN_FOR_WORST_RATED * (best - branch.rating) / (best - worst or 1.0)

    def verdict(self) -> Action:
        favourite, *others = self.branches
        better = [branch for branch in others if _sure_gain(branch, favourite) > self.gain_needed(branch)]
        return max(better, key=lambda branch: (len(branch.values), branch.mean), default=favourite).action


def _sure_gain(branch: Branch, favourite: Branch) -> float:
    """A lower bound on the gain. Trials are paired: the nth of each had the same dice and secrets."""
    gains = [ours - theirs for ours, theirs in zip(branch.values, favourite.values, strict=False)]
    if len(gains) < MIN_TRIALS or branch.mean <= favourite.mean:
        return 0.0
    return fmean(gains) - STANDARD_ERRORS * stdev(gains) / sqrt(len(gains))


class Tree:
    def __init__(self, table: Table[Any], seat: int, actions: Sequence[Action], rng: Random) -> None:
        self.table, self.seat = table, seat
        self.root = Root(table, seat, actions, rng)
        self.decisions: dict[bytes, DecisionNode] = {}
        self.first_seed = rng.getrandbits(64)

    def iterate(self, in_time: Callable[[], bool]) -> None:
        """Play one line and learn from it. A line that runs out of time teaches nothing."""
        first = self.root.select()
        luck = Random(self.first_seed + len(first.values))
        ties = Random(luck.getrandbits(64))
        table = self.table.as_known_to(self.seat, luck)
        table.act_unchecked(self.seat, first.action)
        path: list[tuple[DecisionNode, Branch]] = [(self.root, first)]
        in_tree = bool(first.values)
        acted, returns = self.seat, 0
        for _ in range(MAX_ACTIONS_AHEAD):
            waiting = table.settle(luck)
            if isinstance(waiting, Result):
                break
            seat = _next_to_act(waiting, acted)
            returns += seat == self.seat and acted != self.seat
            if returns == TURNS_AHEAD:
                break
            if not in_time():
                return
            actions = table.game.actions(table.state, seat)
            if len(actions) == 1:
                action = actions[0]
            elif in_tree:
                decision = self.decision_at(table, seat, actions, returns, ties)
                branch = decision.select()
                path.append((decision, branch))
                action, in_tree = branch.action, bool(branch.values)
            else:
                action = best_rated(table, seat, actions, ties)
            table.act_unchecked(seat, action)
            acted = seat
        end, game = table.settle(luck), table.game
        values = (
            game.prospects(table.state) if isinstance(end, Ask) else win_shares(end.winners, game.players)
        )
        for decision, branch in path:
            decision.record(branch, values[decision.seat])

    def decision_at(
        self, table: Table[Any], seat: int, actions: Sequence[Action], returns: int, rng: Random
    ) -> DecisionNode:
        known = pack((seat, returns, table.game.view(table.state, Viewer(seat)), actions))
        if known not in self.decisions:
            self.decisions[known] = DecisionNode(table, seat, actions, rng)
        return self.decisions[known]


def _next_to_act(ask: Ask, acted: int) -> int:
    """The order of simultaneous actions does not matter, so each seat finishes before the next begins."""
    return acted if acted in ask.questions else min(ask.questions)


def search(
    table: Table[Any], seat: int, actions: Sequence[Action], rng: Random, go_on: Callable[[int], bool]
) -> Action:
    """`go_on` gets the count of finished iterations. It is also called within one, to stop on time."""
    tree = Tree(table, seat, actions, rng)

    def in_time() -> bool:
        return go_on(tree.root.visits)

    while in_time():
        tree.iterate(in_time)
    return tree.root.verdict()
