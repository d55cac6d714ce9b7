"""Two people, and sometimes a bot, who play one game again and again and keep their own records."""

import time
from dataclasses import dataclass, field
from random import Random
from threading import Event
from typing import Any, NamedTuple

from turnstream import Client, MatchView, Refused

GAMES = ("black-hole-explorer", "celestian", "blackout-hong-kong", "high-frontier", "ultramassive")
STUCK_SECONDS = 60
_COMMANDS_A_MATCH = 120


class Stuck(Exception):
    pass


class Acknowledged(NamedTuple):
    """A command that was answered with success, and the event that it must have begun with."""

    type: str
    data: dict[str, Any]
    version: int
    hash: str


@dataclass
class Record:
    match: str
    commands: list[Acknowledged] = field(default_factory=list)


class Table:
    def __init__(self, url: str, game: str, rng: Random) -> None:
        self.game = game
        self.people = [Client.guest(url, name, patience=STUCK_SECONDS) for name in ("One", "Two")]
        self.records: list[Record] = []
        self._rng = rng
        self._may_rewind = False

    @property
    def acknowledged(self) -> int:
        return sum(len(record.commands) for record in self.records)

    def play_until(self, stop: Event) -> None:
        """Every match is played to a person's turn after the last fault, and then ended."""
        while not stop.is_set():
            record = self._open()
            view = self._persons_turn(record)
            for _ in range(_COMMANDS_A_MATCH):
                if view.status == "finished" or stop.is_set():
                    break
                self._take_turn(record, view)
                view = self._persons_turn(record)
            for seat, person in enumerate(self.people):
                if person.view(record.match).status != "finished":
                    self._send(record, "Resigned", seat, "resign", {})

    def _open(self) -> Record:
        # A match with no bot and no free undo is rated, so some are made that way.
        seats, undo = self._rng.choice(
            [(["me", "open"], "consent"), (["me", "open", "bot:standard"], "free")]
        )
        self._may_rewind = undo == "free"
        made = self.people[0].create_match(self.game, seats, undo=undo, visibility="public")
        joined = self.people[1].join(made.id)
        seated = [
            Acknowledged("SeatTaken", {"seat": seat}, receipt.version, receipt.hash)
            for seat, receipt in enumerate([made, joined])
        ]
        self.records.append(Record(made.id, seated))
        if not self._may_rewind:
            self.people[1].request("PUT", f"/matches/{made.id}/orders", {"seat": 1, "forced": True})
        return self.records[-1]

    def _persons_turn(self, record: Record) -> MatchView:
        view, deadline = self.people[0].view(record.match), time.monotonic() + STUCK_SECONDS
        while view.status != "finished" and not {0, 1} & set(view.waiting.seats):
            before, view = view, self.people[0].view(record.match, after=view.version, wait=2)
            if view.version > before.version:
                deadline = time.monotonic() + STUCK_SECONDS
            elif time.monotonic() > deadline:
                raise Stuck(f"Match {view.id} has waited {STUCK_SECONDS} s for {view.waiting}.")
        return view

    def _take_turn(self, record: Record, view: MatchView) -> None:
        # Or a table would reach the limit on commands.
        time.sleep(0.05)
        seat = self._rng.choice([seat for seat in view.waiting.seats if seat < 2])
        view = self.people[seat].view(record.match, seat)
        if view.prompt is None:
            return
        action = self._rng.choice(view.prompt.actions).action
        acted = self._send(record, "ActionTaken", seat, "actions", {"action": action}, prompt=view.prompt.id)
        if acted and self._may_rewind and self._rng.random() < 0.05:
            self._send(record, "Rewound", seat, "rewinds", {"to": view.version})

    def _send(
        self, record: Record, event: str, seat: int, route: str, data: dict[str, Any], **more: str
    ) -> bool:
        """The client repeats it under one key until the answer is a success or a refusal."""
        try:
            answer = self.people[seat].request(
                "POST", f"/matches/{record.match}/{route}", {"seat": seat, **data, **more}
            )
        except Refused as refusal:
            # A bot or an order got in first. The audit shows that a refused command left nothing behind.
            if refusal.code not in ("stale_prompt", "match_finished", "illegal_action"):
                raise
            return False
        record.commands.append(Acknowledged(event, {"seat": seat, **data}, answer["version"], answer["hash"]))
        return True
