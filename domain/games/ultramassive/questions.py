"""What the statistics ask of ULTRAMASSIVE."""

from collections import Counter

from domain.contract.questions import Answer, Answers, Finished, curve, share
from domain.games.ultramassive.components.pack import Content
from domain.games.ultramassive.events.black_hole import AnomalyBought
from domain.games.ultramassive.events.whole_table import RoundEnded
from domain.games.ultramassive.state import State

FinishedMatch = Finished[State, Content]


def _types_bought(match: FinishedMatch) -> list[list[str]]:
    """For each seat, the type of each anomaly in the order of buying."""
    bought = match.each(AnomalyBought)
    return [
        [match.content.type[each.anomaly_type].name for each in bought if each.seat == seat]
        for seat in range(len(match.result.scores))
    ]


@curve("Mass by round", by="Round", of="Mean mass", series="Black holes")
def mass_by_round(match: FinishedMatch) -> Answers:
    """At the end of each round, of those who went on to win and of the others."""
    for ended in match.each(RoundEnded):
        for seat, mass in enumerate(ended.masses):
            yield Answer(ended.round, mass, "Winners" if match.won(seat) else "Others")


@share("Wins by anomaly path", by="Path", order="cases")
def anomaly_paths(match: FinishedMatch) -> Answers:
    """The two types that a black hole took furthest, and to what level. The most travelled come first."""
    for seat, types in enumerate(_types_bought(match)):
        furthest = sorted(Counter(types).items(), key=lambda each: (-each[1], each[0]))[:2]
        yield Answer(
            ", ".join(f"{name} {level}" for name, level in furthest) or "No anomaly", match.won(seat)
        )


@share("Wins by first anomaly", by="Type")
def first_anomaly(match: FinishedMatch) -> Answers:
    """By the type of anomaly that was bought first."""
    for seat, types in enumerate(_types_bought(match)):
        yield Answer(types[0] if types else "No anomaly", match.won(seat))
