"""The content pack: cards, anomalies, the Siphon Track and the draft pool."""

from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta, Struct

from domain.games.ultramassive.components.resources import Matter, Resource, Siphon, SpaceNumber, with_article
from domain.games.ultramassive.components.tokens import FULL_STACK
from domain.pieces.components import Component, Id, Name, require_unique
from domain.pieces.words import counted, listed

HAND_SIZE = 5
MAX_PLAYERS = 4
DRAFT_SETS = 2
ANOMALIES_PER_TYPE = 3
STARTING_MASS = 1

Copies = Annotated[int, Meta(ge=1, le=20)]
Resources = Annotated[tuple[Resource, ...], Meta(min_length=1, max_length=6)]

Trigger = Literal["round", "full_stack", "double_absorption", "rift", "wormhole", "siphon"]
TRIGGERS: dict[Trigger, str] = {
    "round": "Each round",
    "full_stack": f"When you absorb a stack of {FULL_STACK}",
    "double_absorption": "When one orbit absorbs 2 or more stacks",
    "rift": "When your Rift absorbs antimatter",
    "wormhole": "After each Wormhole",
    "siphon": "After each Siphon",
}


class ExtraEntry(Component, frozen=True, tag_field="kind", tag="extra_entry"):
    of: Literal["matter", "antimatter"]
    space: SpaceNumber

    def __str__(self) -> str:
        return f"{self.of.capitalize()} may also enter on space {self.space}."


class LongerReach(Component, frozen=True, tag_field="kind", tag="longer_reach"):
    sizes: Annotated[int, Meta(ge=1, le=4)]

    def __str__(self) -> str:
        return f"Siphon as if you were {counted(self.sizes, 'size')} larger."


class Reward(Component, frozen=True, tag_field="kind", tag="reward"):
    when: Trigger
    mass: Annotated[int, Meta(ge=0, le=20)] = 0
    resources: Annotated[tuple[Resource, ...], Meta(max_length=3)] = ()

    def __post_init__(self) -> None:
        if not (self.mass or self.resources):
            raise ValueError("a reward needs mass or resources")
        # Placing matter sets off no reward, so no chain of rewards can run for ever.
        if self.when != "round" and not all(isinstance(each, Matter) for each in self.resources):
            raise ValueError("only a reward for each round may give resources other than matter")

    def __str__(self) -> str:
        return f"{TRIGGERS[self.when]}, gain {gains_in_words(self.mass, self.resources)}."


def gains_in_words(mass: int, resources: tuple[Resource, ...]) -> str:
    return listed([*([f"{mass} mass"] if mass else []), *map(with_article, resources)])


class Anomaly(Component, frozen=True):
    id: Id
    name: Name
    cost: Annotated[int, Meta(ge=1, le=20)]
    power: ExtraEntry | LongerReach | Reward


class AnomalyType(Component, frozen=True):
    id: Id
    name: Name
    motto: Annotated[str, Meta(max_length=80)]
    anomalies: Annotated[
        tuple[Anomaly, ...], Meta(min_length=ANOMALIES_PER_TYPE, max_length=ANOMALIES_PER_TYPE)
    ]

    def __post_init__(self) -> None:
        if any(first.cost >= second.cost for first, second in pairwise(self.anomalies)):
            raise ValueError(f"the anomalies of {self.id} must rise in cost")

    def level(self, owned: tuple[str, ...]) -> int:
        return sum(anomaly.id in owned for anomaly in self.anomalies)


class Card(Component, frozen=True):
    id: Id
    name: Name
    type: Id
    primary: Resources
    empowered: Resources
    copies: Copies = 1


class Size(Component, frozen=True):
    name: Name
    mass: int
    siphon: Annotated[tuple[Resource, ...], Meta(min_length=1, max_length=3)]

    def __post_init__(self) -> None:
        if Siphon() in self.siphon:
            raise ValueError("the Siphon Track cannot offer a Siphon")


class DraftOption(Component, frozen=True):
    id: Id
    resources: Resources
    rivals_gain: Annotated[tuple[Resource, ...], Meta(max_length=3)] = ()
    copies: Copies = 1

    def __str__(self) -> str:
        return listed(self.resources)


class Powers(Struct, frozen=True):
    """All that a set of anomalies gives its owner."""

    matter_entries: tuple[int, ...]
    antimatter_entries: tuple[int, ...]
    reach: int
    rewards: dict[Trigger, list[tuple[str, Reward]]]
    empowered_types: tuple[str, ...]
    for_sale: tuple[Anomaly, ...]
    """UM26: the next anomaly of each type."""


class Content(Component, frozen=True, dict=True):
    types: Annotated[tuple[AnomalyType, ...], Meta(min_length=1, max_length=4)]
    cards: tuple[Card, ...]
    sizes: Annotated[tuple[Size, ...], Meta(min_length=1, max_length=5)]
    draft: tuple[DraftOption, ...]

    def __post_init__(self) -> None:
        anomalies = [anomaly for kind in self.types for anomaly in kind.anomalies]
        require_unique((kind.id for kind in self.types), "the types")
        require_unique((anomaly.id for anomaly in anomalies), "the anomalies")
        require_unique((card.id for card in self.cards), "the cards")
        require_unique((option.id for option in self.draft), "the draft's options")
        for card in self.cards:
            if card.type not in self.type:
                raise ValueError(f"the card {card.id} has the unknown type {card.type}")
        masses = [size.mass for size in self.sizes]
        if masses[0] != STARTING_MASS or masses != sorted(set(masses)):
            raise ValueError(f"the sizes must start at mass {STARTING_MASS} and rise")
        if len(self.deck) < HAND_SIZE * MAX_PLAYERS:
            raise ValueError(f"the deck needs at least {HAND_SIZE * MAX_PLAYERS} cards")
        if len(self.draft_pool) < DRAFT_SETS * (MAX_PLAYERS + 1):
            raise ValueError(f"the draft pool needs at least {DRAFT_SETS * (MAX_PLAYERS + 1)} options")

    @cached_property
    def card(self) -> dict[str, Card]:
        return {card.id: card for card in self.cards}

    @cached_property
    def type(self) -> dict[str, AnomalyType]:
        return {kind.id: kind for kind in self.types}

    @cached_property
    def anomaly(self) -> dict[str, Anomaly]:
        return {anomaly.id: anomaly for kind in self.types for anomaly in kind.anomalies}

    @cached_property
    def type_of_anomaly(self) -> dict[str, AnomalyType]:
        return {anomaly.id: kind for kind in self.types for anomaly in kind.anomalies}

    @cached_property
    def option(self) -> dict[str, DraftOption]:
        return {option.id: option for option in self.draft}

    @cached_property
    def deck(self) -> tuple[str, ...]:
        return tuple(sorted(card.id for card in self.cards for _ in range(card.copies)))

    @cached_property
    def draft_pool(self) -> tuple[str, ...]:
        return tuple(sorted(option.id for option in self.draft for _ in range(option.copies)))

    @cached_property
    def _known_powers(self) -> dict[tuple[str, ...], Powers]:
        return {}

    def powers(self, owned: tuple[str, ...]) -> Powers:
        if owned not in self._known_powers:
            self._known_powers[owned] = self._sum_powers(owned)
        return self._known_powers[owned]

    def _sum_powers(self, owned: tuple[str, ...]) -> Powers:
        entries: dict[str, list[int]] = {"matter": [], "antimatter": []}
        rewards: dict[Trigger, list[tuple[str, Reward]]] = {trigger: [] for trigger in TRIGGERS}
        reach = 0
        for anomaly in owned:
            match self.anomaly[anomaly].power:
                case ExtraEntry(of, space):
                    entries[of].append(space)
                case LongerReach(sizes):
                    reach += sizes
                case Reward(when) as reward:
                    rewards[when].append((anomaly, reward))
        levels = [(kind, kind.level(owned)) for kind in self.types]
        return Powers(
            matter_entries=tuple(entries["matter"]),
            antimatter_entries=tuple(entries["antimatter"]),
            reach=reach,
            rewards=rewards,
            empowered_types=tuple(kind.id for kind, level in levels if level == ANOMALIES_PER_TYPE),
            for_sale=tuple(kind.anomalies[level] for kind, level in levels if level < ANOMALIES_PER_TYPE),
        )
