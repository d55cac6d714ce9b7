"""A simulated match in a server's store, and each drawing of its page that a player would be sent."""

import secrets
from dataclasses import replace

from flask import g, render_template

from api.pages.patches import Lines
from api.pages.table_page import Beside, Wanted, table_variables
from api.streams.connection import deflated
from domain.match import secrecy
from domain.plugins.registry import find_game
from events.log.chain import GENESIS
from events.log.envelope import encode_commits
from events.log.streams import MatchSecrets
from events.log.writer import Command
from turnstream.simulation.recording import Recording

# The HTTP chunk around each message.
_FRAMING = 8


class Simulated:
    """The standard bot plays every seat. The first is Ada's."""

    def __init__(self, server, game, players, seed=0, prompts=None):
        """With `prompts`, the match stops when Ada is asked for that time, and can be played on."""
        self.server, self.person = server, server.person("Ada")
        bots = [None, *["standard"] * (players - 1)]
        recording = Recording(find_game(game), bots, seed, people={0: self.person.id})
        recording.settle()
        while recording.record.status != "finished":
            seat, action = recording.pick("standard")
            if seat == 0 and prompts is not None and (prompts := prompts - 1) < 0:
                break
            recording.act(seat, action)
            recording.settle()
        self.id, parts, seed = secrets.token_hex(7), server.parts, recording.match.seed
        parts.packs.save(recording.pack)
        entries = encode_commits(recording.commits, seed, GENESIS)
        recording.record.id = self.id
        parts.writer.create(recording.record, entries, Command("simulated"), MatchSecrets(seed.hex()))

    def positions(self):
        """Each at which the match waited for a player, and then the end."""
        end = self.server.parts.queries.matches.read(self.id, self.person.id)
        loader = end.reader.loader
        for loaded in [*loader.between(loader.at(end.loaded, 1), end.loaded), end.loaded]:
            yield replace(end, loaded=loaded, viewer=secrecy.viewer_for(loaded.match, end.player, None))

    def drawn(self, position):
        with self.server.app.test_request_context(f"/matches/{self.id}/live"):
            g.csrf_token = ""
            variables = table_variables(position, Wanted(0, None, (), None), Beside.of(position))
            return render_template("match/play.html", is_live=True, **variables)

    def bytes_between(self, before, after):
        """What the live stream sends for that move."""
        message = Lines(self.drawn(after)).message_after(Lines(self.drawn(before)).held)
        return len(deflated(message)) + _FRAMING
