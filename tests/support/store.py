"""Matches in a real Redis with no workers, so that a test decides when dice are rolled."""

from domain.codec import to_data
from events.log.writer import Command
from projections.views.board import match_view
from projections.views.export import export_lines
from projections.views.reading import Reading
from workers.chance import resolve_due_chance


class StoredMatch:
    def __init__(self, engine, match_id, people):
        self.engine, self.id, self.people = engine, match_id, people

    @classmethod
    def start(cls, engine, game="gem-bids", players=2, bots=(), **terms):
        people = [engine.players.create(name)[0].id for name in ("Ada", "Bo", "Cy", "Di")[:players]]
        made = engine.founding.create(
            Command.of(people[0]), game, ["me", *["open"] * (players - 1), *bots], **terms
        )
        for person in people[1:]:
            engine.commands.join(Command.of(person), made.id, made.invite)
        return cls(engine, made.id, people)

    @property
    def loaded(self):
        return self.engine.loader.load(self.id)

    @property
    def record(self):
        return self.loaded.record

    def roll(self):
        resolve_due_chance(self.engine, self.id)
        return self

    def reading(self, seat=None):
        return Reading.of(self.engine, self.id, None if seat is None else self.people[seat], seat)

    def view(self, seat=None):
        return match_view(self.reading(seat))

    def do(self, command, seat, *arguments):
        return getattr(self.engine.commands, command)(
            Command.of(self.people[seat]), self.id, seat, *arguments
        )

    def vote(self, seat, proposal, approve=True):
        return self.engine.commands.vote(Command.of(self.people[seat]), self.id, proposal, seat, approve)

    def act(self, seat, index=0):
        prompt = self.view(seat).prompt
        return self.do("act", seat, prompt.id, to_data(prompt.actions[index % len(prompt.actions)].action))

    def play(self, steps):
        for _ in range(steps):
            if self.roll().record.status == "playing":
                self.act(next(iter(self.record.waits.questions)))
        return self.roll()

    def entries(self):
        return list(self.engine.log.forwards(self.id))

    def export(self):
        return b"".join(export_lines(self.reading()))
