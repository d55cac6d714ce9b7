"""Random play, rewinds, redos, retractions and forks, against a model that keeps every line whole."""

from collections import Counter
from random import Random

import pytest

from domain.match import line, undo
from domain.table import Table
from events.exports.format import read_export
from events.exports.verify import verify
from events.log.envelope import decode_commit
from events.log.writer import Command
from tests.support.store import StoredMatch, another_process


class Model:
    def __init__(self, match, rng):
        self.match, self.rng = match, rng
        self.stored, self.commits = [], {}
        self.lines, self.states = {0: ()}, {}
        self.observe()

    def observe(self):
        """Take in what was appended, and hold the engine to the model."""
        loaded, entries = self.match.loaded, self.match.entries()
        assert entries[: len(self.stored)] == self.stored
        for entry in entries[len(self.stored) :]:
            commit = self.commits[entry.version] = decode_commit(entry, loaded.history.event_types)
            standing = self.lines[commit.first - 1]
            if rewound := commit.find(line.Rewound):
                standing = self.lines[rewound.to]
            elif retracted := commit.find(line.Retracted):
                standing = tuple(version for version in standing if version != retracted.of)
            self.lines[commit.version] = (*standing, commit.version) if commit.is_play else standing
        self.stored, standing = entries, self.lines[loaded.record.version]
        table = Table(loaded.match.game, loaded.match.game.blank_state())
        table.apply(event for version in standing for event in self.commits[version].game_events)
        assert loaded.match.state == table.state
        assert not list(table.game.faults(table.state))
        self.states[loaded.record.version] = table.state
        for version, commit in self.commits.items():
            assert loaded.record.is_undone(version) == (commit.is_play and version not in standing)

    def decisions(self):
        return [version for version in self.states if self.commits[version].waits.on == "seats"]

    def act(self):
        if self.match.record.waits.on == "chance":
            return self.match.roll()
        return self.match.act(
            self.rng.choice(list(self.match.record.waits.questions)), self.rng.randrange(999)
        )

    def rewind(self, to=None):
        if not self.decisions():
            return None
        to = to or self.rng.choice(self.decisions()[-self.rng.choice([3, 3, 999]) :])
        answer = self.match.do("rewind", self.rng.randrange(3), to)
        while proposal := self.match.record.proposal:
            self.observe()
            self.match.vote(proposal.waiting[0], proposal.id)
        assert self.match.loaded.match.state == self.states[to]
        return answer

    def redo(self):
        target = undo.redo_target(self.match.loaded.match, self.match.loaded.history)
        self.observe()
        return self.rewind(target) if target in self.states else None

    def undo_and_redo(self):
        # A redo leads back only to a position at which a player was asked.
        while self.match.record.waits.on == "chance":
            self.match.roll()
            self.observe()
        return self.rewind() and self.redo()

    def retract(self):
        seat, loaded = self.rng.randrange(3), self.match.loaded
        of = undo.retractable(loaded.match, loaded.history, seat)
        return of and self.match.do("retract", seat, of)

    def fork(self):
        match, at = self.match, self.rng.choice(self.decisions())
        made = match.parts.commands.new_matches.fork(Command.of(match.people[0]), match.id, at, ["same"] * 3)
        fork = StoredMatch(match.parts, made.id, match.people)
        assert fork.loaded.match.state == self.states[at]
        assert fork.loaded.match.seed != match.loaded.match.seed
        self.observe()
        return Model(fork, self.rng)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("game", "options"), [("gem-bids", {"rounds": 99}), ("black-hole-explorer", {"round_limit": 200})]
)
def test_the_state_after_a_rewind_is_the_state_then_and_no_entry_ever_changes(
    parts, monkeypatch, game, options, seed
):
    monkeypatch.setattr(line, "SNAPSHOT_INTERVAL", 16)
    rng, done = Random(seed), Counter()
    seeds = iter(rng.randbytes(32) for _ in range(9))
    monkeypatch.setattr(parts.commands.new_matches, "new_seed", lambda: next(seeds))
    ids = Random(seed)
    monkeypatch.setattr("secrets.token_hex", lambda size: ids.randbytes(size).hex())
    model = Model(StoredMatch.start(parts, game, players=3, options=options), rng)
    for _ in range(3):
        for step in rng.choices(["act", "rewind", "undo_and_redo", "retract"], [10, 1, 1, 4], k=45):
            if model.match.record.status == "playing":
                done[step] += bool(getattr(model, step)())
                model.observe()
        match = model.match
        for seat in range(len(match.people)):
            if match.record.status == "playing" and match.record.seats[seat].human:
                match.do("resign", seat)
        cold = another_process(parts).loader
        for version in rng.sample(list(model.states), 10):
            assert cold.at(cold.load(match.id), version).match.state == model.states[version]
        assert verify(read_export(match.export())).local.match.state == match.loaded.match.state
        model = model.fork()
    assert done["rewind"]
    assert done["undo_and_redo"]
    assert done["retract"] or game != "gem-bids"
