"""The projection behind the opening explorer: each game's first moves, with how they went.

A counted match is one member of a sorted set: its kind, the hashes of its first moves, the hashes of their
labels, and its id. Matches that share a line are then neighbours, so Redis can count them at once.
A tree with a key for each line would take several kilobytes a match.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, groupby, islice, product
from typing import Any, NamedTuple

import msgspec
import rfc8785

from domain.contract.game import AnyGame, Finish
from domain.match.commit import Commit
from domain.match.engine_events import ActionTaken
from domain.match.line import live_line
from domain.match.outcome import company, counts_for_game, was_played_out
from domain.packs.content import pack_hash, standard_pack
from events.log.loader import Loaded, Loader
from events.store import keys
from events.store.store import Store
from projections.stored import generations
from projections.stored.game_totals import Who, kinds_of_table
from projections.stored.projection import StoredCommit

DEPTH = 24

_KIND_BYTES, _STEP_BYTES, _LABEL_BYTES = 4, 4, 2
_LABELS_AT = _KIND_BYTES + DEPTH * _STEP_BYTES
_ID_AT = _LABELS_AT + DEPTH * _LABEL_BYTES
_NO_STEP = bytes(_STEP_BYTES)
_LINE = re.compile(rf"([0-9a-f]{{8}}(\.[0-9a-f]{{8}}){{0,{DEPTH - 1}}})?")

# Groups the members that begin with ARGV[1] by the next ARGV[2] bytes. Gives each group's first and size.
_BRANCHES = f"""#!lua flags=no-writes
local beyond, found = string.rep('\\255', {2 * _ID_AT}), {{}}
local from = '[' .. ARGV[1]
while true do
  local first = redis.call('ZRANGEBYLEX', KEYS[1], from, '(' .. ARGV[1] .. beyond, 'LIMIT', 0, 1)[1]
  if not first then return found end
  from = '(' .. string.sub(first, 1, #ARGV[1] + ARGV[2]) .. beyond
  found[#found + 1] = {{first, redis.call('ZLEXCOUNT', KEYS[1], '[' .. first, from)}}
end
"""


class Played(NamedTuple):
    seat: int
    action: dict[str, Any]
    label: str


class Example(NamedTuple):
    """A match that reached this line, after so many of its opening moves."""

    match: str
    moves: int

    def version_in(self, loaded: Loaded) -> int:
        following = _opening_of(loaded)[self.moves :]
        return following[0].first - 1 if following else loaded.record.version


class Branch(NamedTuple):
    line: str
    played: Played
    finishes: Counter[Finish]


class Opening(NamedTuple):
    branches: list[Branch]
    """The most played first."""
    example: Example | None


class _Kind(NamedTuple):
    players: int
    company: str
    finishes: tuple[Finish, ...]


class _Matches(NamedTuple):
    """Those of one kind that go on from a line in the same way."""

    first: bytes
    total: int
    kind: _Kind


class _Keys(NamedTuple):
    lines: str
    kinds: str
    moves: str

    @classmethod
    def of(cls, generation: str, game_id: str, content: str) -> "_Keys":
        kinds = (keys.OPENING_LINES, keys.OPENING_KINDS, keys.OPENING_MOVES)
        return cls(*(key(generation, f"{game_id}:{content}") for key in kinds))


class Openings:
    name = "{openings}"

    def __init__(self, store: Store, loader: Loader) -> None:
        self._redis = store.redis
        self._loader = loader
        self._branches = self._redis.register_script(_BRANCHES)

    def handle(self, stored: StoredCommit, generation: str) -> None:
        record = stored.record
        if not (record.result and counts_for_game(record) and was_played_out(record)):
            return
        loaded = self._loader.load(record.id, record.version)
        # What was standard when the match was made may be another game today.
        if not loaded.match.missing and not loaded.match.game.options.make_a_standard_match():
            return
        finishes = tuple(map(record.result.finish_of, range(record.terms.players)))
        kind = msgspec.json.encode(_Kind(record.terms.players, company(record), finishes))
        moves = [_played(each.action) for each in _opening_of(loaded)[:DEPTH] if each.action]
        steps = [_hashed(rfc8785.dumps([each.seat, each.action]), _STEP_BYTES) for each in moves]
        labels = [_hashed(each.label.encode(), _LABEL_BYTES) for each in moves]
        line = (_hashed(kind, _KIND_BYTES) + b"".join(steps)).ljust(_LABELS_AT, b"\0")
        member = (line + b"".join(labels)).ljust(_ID_AT, b"\0") + record.id.encode()
        own = _Keys.of(generation, record.terms.game, record.terms.content)
        batch = self._redis.pipeline(transaction=False).sadd(own.kinds, kind)
        if moves:
            batch.hset(
                own.moves,
                mapping={_move_at(member, n): msgspec.json.encode(each) for n, each in enumerate(moves)},
            )
        batch.zadd(own.lines, {member: 0}).execute()

    def read(self, game: type[AnyGame], line: str, who: Who = "all", players: int | None = None) -> Opening:
        own, depth, tables = self._keys(game), _depth(line), set(product(*kinds_of_table(game, who, players)))
        kinds = [kind for kind in self._kinds(own) if kind[:2] in tables]
        found = self._matches(own, kinds, line, _STEP_BYTES if depth < DEPTH else 0)
        by_step = defaultdict[bytes, list[_Matches]](list)
        for each in found if depth < DEPTH else ():
            by_step[_step_at(each.first, depth)].append(each)
        by_step.pop(_NO_STEP, None)
        branches, moves = [], self._moves(own, [_move_at(all_[0].first, depth) for all_ in by_step.values()])
        for (step, matches), played in zip(by_step.items(), moves, strict=True):
            finishes = Counter[Finish]()
            for each in matches:
                finishes[each.kind.finishes[played.seat]] += each.total
            branches.append(Branch(f"{line}.{step.hex()}".lstrip("."), played, finishes))
        branches.sort(key=lambda each: (-each.finishes.total(), each.line))
        # One that went on is better, since its position offers the moves.
        example = next(chain(*by_step.values(), found), None)
        return Opening(branches, example and Example(example.first[_ID_AT:].decode(), depth))

    def moves_of(self, game: type[AnyGame], line: str) -> list[tuple[str, Played]] | None:
        """Each with the line that it ends. None if nobody has played this one."""
        own, steps = self._keys(game), line.split(".")
        if not line:
            return []
        if not _LINE.fullmatch(line) or _NO_STEP.hex() in steps:
            return None
        if not (found := self._matches(own, self._kinds(own), line, 0)):
            return None
        moves = self._moves(own, [_move_at(found[0].first, depth) for depth in range(len(steps))])
        return [(".".join(steps[:n]), each) for n, each in enumerate(moves, 1)]

    def _keys(self, game: type[AnyGame]) -> _Keys:
        return _Keys.of(generations.current(self._redis, self.name), game.id, _standard_hash(game))

    def _kinds(self, own: _Keys) -> list[_Kind]:
        return sorted(msgspec.json.decode(each, type=_Kind) for each in self._redis.smembers(own.kinds))

    def _matches(self, own: _Keys, kinds: list[_Kind], line: str, bytes_ahead: int) -> list[_Matches]:
        """One kind a trip, so that Redis serves others in between."""
        steps = bytes.fromhex(line.replace(".", ""))
        return [
            _Matches(first, total, kind)
            for kind in kinds
            for first, total in self._branches(
                [own.lines], [_hashed(msgspec.json.encode(kind), _KIND_BYTES) + steps, bytes_ahead]
            )
        ]

    def _moves(self, own: _Keys, fields: list[bytes]) -> list[Played]:
        stored = self._redis.hmget(own.moves, fields) if fields else []
        return [msgspec.json.decode(each, type=Played) for each in stored]


def _opening_of(loaded: Loaded) -> list[Commit]:
    """One move more than is counted, since the last position is the one before it."""
    return list(islice(_in_order(live_line(loaded.history, loaded.record.version)), DEPTH + 1))


def _in_order(line: list[Commit]) -> Iterator[Commit]:
    """The actions. Those of a simultaneous phase go seat by seat, since their order means nothing."""
    phase: str | None = None
    actions = []
    for commit in line:
        if commit.action:
            actions.append((phase, commit.action.seat, commit))
        phase = phase if commit.waits.on == "chance" else commit.waits.phase
    for phase, run in groupby(actions, lambda each: each[0]):
        yield from (each[2] for each in sorted(run, key=lambda each: each[1] if phase else 0))


def _played(taken: ActionTaken) -> Played:
    """Typed text, such as a ship's name, makes no other move of it."""
    action = {
        name: None if str(value).startswith("{text:") else value
        for name, value in sorted(taken.action.items())
    }
    return Played(taken.seat, action, taken.label)


def _hashed(data: bytes, size: int) -> bytes:
    return hashlib.sha256(data).digest()[:size]


def _depth(line: str) -> int:
    return line.count(".") + bool(line)


def _step_at(member: bytes, depth: int) -> bytes:
    return member[_KIND_BYTES + depth * _STEP_BYTES :][:_STEP_BYTES]


def _move_at(member: bytes, depth: int) -> bytes:
    """The same action can have another label in another position."""
    return _step_at(member, depth) + member[_LABELS_AT + depth * _LABEL_BYTES :][:_LABEL_BYTES]


@cache
def _standard_hash(game: type[AnyGame]) -> str:
    return pack_hash(standard_pack(game))
