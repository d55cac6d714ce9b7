"""What the audit page adds to the history: the state of the chain, and how each roll was derived."""

from msgspec import Struct

from domain.codec import from_data
from domain.contract.chance import sample
from domain.match import fair_dice
from domain.match.engine_events import ChanceResolved
from events.log.chain import GENESIS, link
from projections.views.history import MatchEvent, entries_after
from projections.views.reading import Reading


class Chain(Struct, frozen=True):
    commitment: str
    entropy_digest: str
    seed: str | None
    broken_at: int | None


class Pick(Struct, frozen=True):
    word: int
    bound: int
    index: int


class Derivation(Struct, frozen=True):
    """`picks` is empty until the seed is out."""

    n: int
    message: str
    picks: list[Pick]
    agrees: bool | None


def chain_of(reading: Reading) -> Chain:
    seed, record = reading.loaded.match.seed, reading.record
    revealed = seed.hex() if record.status == "finished" else None
    digest = fair_dice.entropy_digest(record.entropy)
    return Chain(fair_dice.commitment(seed), digest, revealed, _first_break(reading))


def derivation(reading: Reading, event: MatchEvent) -> Derivation | None:
    if event.type != ChanceResolved.__name__ or event.inherited:
        return None
    chance, record = from_data(event.data, ChanceResolved), reading.record
    message = fair_dice.message(fair_dice.entropy_digest(record.entropy), chance.n, 0)
    if record.status != "finished":
        return Derivation(chance.n, message, [], None)
    stream = fair_dice.words(reading.loaded.match.seed, record.entropy, chance.n)
    picks: list[Pick] = []

    def below(bound: int) -> int:
        word = fair_dice.unbiased_word(stream, bound)
        picks.append(Pick(word, bound, word % bound))
        return word % bound

    return Derivation(chance.n, message, picks, sample(chance.asked, below) == chance.outcome)


def _first_break(reading: Reading) -> int | None:
    head = GENESIS
    for entry in entries_after(reading, 0):
        for seq, (body, stored) in enumerate(zip(entry.bodies, entry.hashes, strict=False), entry.first):
            if (head := link(head, reading.loaded.match.seed, seq, body)) != stored:
                return seq
    return None
