"""What the audit page adds to the history: how each roll was derived. Reading a page checks its hashes."""

from collections.abc import Collection
from itertools import islice

from msgspec import Struct

from domain.codec import from_data
from domain.contract.chance import sample
from domain.match import fair_dice
from domain.match.engine_events import ChanceResolved
from events.log.envelope import Entry
from projections.views.history import MatchEvent, Move, moves_in
from projections.views.reading import Reading

MOVES_A_PAGE = 150
MOVES_SEARCHED = 600


class Chain(Struct, frozen=True):
    commitment: str
    entropy_digest: str
    seed: str | None


class AuditPage(Struct, frozen=True):
    """The events from `first` to `last` were read and their hashes checked. `moves` are the wanted ones."""

    moves: list[Move]
    first: int
    last: int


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
    return Chain(fair_dice.commitment(seed), digest, revealed)


def audit_page(reading: Reading, after: int, kinds: Collection[str] | None = None) -> AuditPage:
    """The moves after a version, or those with an event of these kinds. It never reads a long match whole."""
    entries: list[Entry] = []
    moves: list[Move] = []
    for entry, commit in islice(reading.loaded.since(after + 1, by_chain=True), MOVES_SEARCHED):
        entries.append(entry)
        (move,) = moves_in(reading, [(entry, commit)])
        if not kinds or any(event.type in kinds for event in move.events):
            moves.append(move)
        if len(moves) == MOVES_A_PAGE:
            break
    if not entries:
        return AuditPage([], after + 1, after)
    return AuditPage(moves, entries[0].first, entries[-1].version)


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
