"""The parts of the write side, put together over one store."""

from collections.abc import Callable

from events.commands import Commands
from events.due import Due, DueKind
from events.founding import Founding
from events.live import Live
from events.loader import Loader
from events.log import Log
from events.packs import Packs
from events.players import Players
from events.snapshots import Snapshots
from events.store import Store
from events.writer import Writer


class Engine:
    def __init__(self, store: Store, on_due: Callable[[DueKind], None] = lambda kind: None) -> None:
        self.store = store
        self.log = Log(store)
        self.due = Due(store)
        self.live = Live(store)
        self.packs = Packs(store)
        self.players = Players(store)
        self.loader = Loader(self.log, Snapshots(store, self.log), self.packs)
        self.writer = Writer(self.log, self.loader, self.live, on_due)
        self.founding = Founding(store, self.packs, self.loader, self.writer)
        self.commands = Commands(self.writer, self.players)
