"""The parts of the write side, put together over one store."""

from collections.abc import Callable

from events.accounts import Accounts
from events.commands import Commands
from events.due import Due, DueKind
from events.founding import Founding
from events.groups import Groups
from events.live import Live
from events.loader import Loader
from events.log import Log
from events.outbox import Outbox
from events.packs import Packs
from events.players import Players
from events.presence import Presence
from events.snapshots import Snapshots
from events.store import Store
from events.talk import Talk
from events.uptime import Uptime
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
        self.outbox = Outbox(store)
        self.accounts = Accounts(store, self.players, self.outbox)
        self.talk = Talk(store, self.players, self.live)
        self.groups = Groups(store, self.founding, self.commands, self.loader)
        self.presence = Presence(store)
        self.uptime = Uptime(store)
