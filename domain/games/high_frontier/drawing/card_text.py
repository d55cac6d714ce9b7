"""The text on a card's face."""

from domain.games.high_frontier.components.cards import Side
from domain.pieces.words import counted, listed


def abilities(side: Side) -> list[str]:
    """What a card does, in a few words each."""
    lines = []
    if thruster := side.thruster:
        steps = "steps" if thruster.consumption > 1 or not thruster.consumption else "step"
        lines += [f"Thrust {thruster.thrust}", f"{thruster.consumption} {steps} a burn"]
        if thruster.afterburner is not None:
            lines.append(f"Afterburner: {counted(thruster.afterburner, 'step')}")
    if side.isru is not None:
        lines.append(f"ISRU {side.isru}" + ", buggy" * side.buggy + ", raygun" * side.raygun)
    if side.output:
        lines.append(f"Gives grade {side.output}")
    if side.cooling:
        lines.append(f"Gives {side.cooling} cooling")
    return lines + ["Solar powered"] * side.solar


def wants(side: Side) -> str:
    return listed(
        [f"{deck} {grade}" for deck, grade in side.needs] + [f"cooling {side.heat}"] * bool(side.heat)
    )


def summary(side: Side, with_mass: bool = True) -> str:
    needs = [f"Needs {wants(side)}"] if wants(side) else []
    return ". ".join([*[f"Mass {side.mass}"] * with_mass, *abilities(side), *needs])
