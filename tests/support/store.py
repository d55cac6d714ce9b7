"""Matches in a real Redis with no workers, so that a test decides when dice are rolled."""

from dataclasses import replace

from domain.codec import to_data
from events.log.due import due_times
from events.log.writer import Command
from events.store import keys
from projections.stored.projection import StoredCommit
from projections.views.board import match_view
from projections.views.export import export_lines
from turnstream.wiring import Parts
from workers.chance import Roller


def another_process(parts, **settings):
    """The same store, with caches of its own."""
    return Parts(replace(parts.settings, **settings), parts.store, parts.queues.redis)


def confirm_address(parts, player, address, password):
    accounts = parts.queries.accounts
    parts.commands.accounts.set_email(player, address, password)
    parts.commands.accounts.confirm_email(accounts.link(accounts.get(player), "confirm"))


def roll_all(parts, match_id):
    while "chance" in due_times(parts.loader.load(match_id).record):
        Roller(parts.loader, parts.writer).roll_for(match_id)


def last_commit(loaded):
    """As a projection is handed it."""
    return StoredCommit(loaded.recent[-1][1], loaded.record, is_latest=True)


class StoredMatch:
    def __init__(self, parts, match_id, people):
        self.parts, self.id, self.people = parts, match_id, people

    @classmethod
    def start(cls, parts, game="gem-bids", players=2, bots=(), **terms):
        people = [parts.commands.players.create(name)[0].id for name in ("Ada", "Bo", "Cy", "Di")[:players]]
        made = parts.commands.new_matches.create(
            Command.of(people[0]), game, ["me", *["open"] * (players - 1), *bots], **terms
        )
        for person in people[1:]:
            parts.commands.matches.join(Command.of(person), made.id, made.invite)
        return cls(parts, made.id, people)

    @property
    def loaded(self):
        return self.parts.loader.load(self.id)

    @property
    def record(self):
        return self.loaded.record

    def roll(self):
        roll_all(self.parts, self.id)
        return self

    def reading(self, seat=None):
        return self.parts.queries.matches.read(self.id, None if seat is None else self.people[seat], seat)

    def view(self, seat=None):
        return match_view(self.reading(seat))

    def do(self, command, seat, *arguments):
        return getattr(self.parts.commands.matches, command)(
            Command.of(self.people[seat]), self.id, seat, *arguments
        )

    def vote(self, seat, proposal, approve=True):
        return self.parts.commands.matches.vote(
            Command.of(self.people[seat]), self.id, proposal, seat, approve
        )

    def act(self, seat, index=0):
        prompt = self.view(seat).prompt
        return self.do("act", seat, prompt.id, to_data(prompt.actions[index % len(prompt.actions)].action))

    def play(self, steps):
        for _ in range(steps):
            if self.roll().record.status == "playing":
                self.act(next(iter(self.record.waits.questions)))
        return self.roll()

    def entries(self):
        return list(self.parts.log.forwards(self.id))

    def change_stored(self, index, old, new, field=b"events"):
        """As a changed byte in Redis's file would. Returns the first seq of that entry."""
        redis, key = self.parts.store.redis, self.parts.store.match_key(self.id, keys.LOG)
        stored = redis.xrange(key)
        entry_id, fields = stored[index]
        first = int(entry_id[:-2]) - fields[b"events"].count(b"\n")
        assert old in fields[field]
        fields[field] = fields[field].replace(old, new, 1)
        batch = redis.pipeline().delete(key)
        for entry_id, fields in stored:
            batch.xadd(key, fields, entry_id)
        batch.execute()
        return first

    def export(self):
        return b"".join(export_lines(self.parts.queries.matches.read(self.id, self.record.terms.host)))
