"""Which cards work together, and what a mission still lacks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from domain.contract.scene import Scene
from domain.games.high_frontier.components.cards import SUPPORT_DECKS, Part
from domain.games.high_frontier.components.pack import Content
from domain.games.high_frontier.rules.rockets import capabilities_of, chains, cooling, heat
from domain.games.high_frontier.view import View
from domain.pieces.words import listed

JOBS = {
    "thruster": "to fly on little fuel",
    "robonaut": "to claim a site",
    "refinery": "to build a factory",
    "crew": "to land on a big site",
}


@dataclass(frozen=True)
class Verdict:
    state: str
    """Its class on the board: works, lacks or absent."""
    text: str
    help: str = ""


def at_earth(content: Content, scene: Scene[View]) -> tuple[Part, ...]:
    """The viewer's cards that could fly together next: those in hand and in low Earth orbit."""
    if scene.seat is None:
        return ()
    player = scene.view.players[scene.seat]
    waiting = [part for stack in player.stacks if stack.place == content.map.home for part in stack.parts]
    return (*map(Part, player.hand), *waiting)


def lowest_isru(content: Content, parts: Sequence[Part]) -> int | None:
    """Of the cards that could claim a site. None if there is none."""
    return min((each.isru for each in capabilities_of(content, parts).prospectors), default=None)


@lru_cache(maxsize=2048)
def lacking(content: Content, part: Part, parts: tuple[Part, ...]) -> str:
    """What a card still needs among these, in a few words. Empty if it works."""
    if supported := list(chains(content, part, parts)):
        short = min(heat(content, chain) for chain in supported) - cooling(content, parts)
        return f"{short} cooling" if short > 0 else ""
    needs = content.side(part).needs
    unmet = [
        f"{deck} {grade}"
        for deck, grade in needs
        if not any(content.kind[each.card] == deck and content.side(each).output >= grade for each in parts)
    ]
    return listed(unmet) or listed(f"a working {deck}" for deck, _ in needs)


def checklist(content: Content, parts: tuple[Part, ...]) -> list[Verdict]:
    """One verdict for each job of a mission."""
    found = []
    for kind, job in JOBS.items():
        held = [part for part in parts if content.kind[part.card] == kind]
        if not held:
            found.append(
                Verdict(
                    "absent", f"No {kind}{' card' * (kind == 'thruster')}", f"A mission takes a {kind} {job}."
                )
            )
            continue
        best = min(held, key=lambda part: len(lacking(content, part, parts)))
        name, lack = content.side(best).name, lacking(content, best, parts)
        if lack:
            found.append(
                Verdict("lacks", f"{kind.capitalize()} lacks {lack}", f"{name} needs {lack} beside it {job}.")
            )
        else:
            found.append(Verdict("works", kind.capitalize(), f"{name} has the supports that it needs {job}."))
    return found


def fit(content: Content, card: str, owned: tuple[Part, ...], lot: Iterable[str]) -> Verdict:
    """How a card on offer would go with the viewer's own, and with the rest of its lot."""
    part, others = Part(card), (*owned, *(Part(each) for each in lot if each != card))
    together = (*others, part)
    if lack := lacking(content, part, together):
        return Verdict("lacks", f"You lack {lack}")
    served = [
        each for each in others if lacking(content, each, others) and not lacking(content, each, together)
    ]
    own = [each for each in served if each in owned]
    if own[1:]:
        return Verdict("works", f"Runs {len(own)} of yours")
    if served:
        kind = content.kind[(own or served)[0].card]
        return Verdict("works", f"Runs your {kind}" if own else f"Runs the lot's {kind}")
    if content.kind[card] in SUPPORT_DECKS:
        return Verdict("absent", "Not needed yet")
    side = content.side(part)
    return Verdict("works", "You can run it" if side.needs or side.heat else "Works alone")
