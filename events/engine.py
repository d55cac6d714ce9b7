"""The parts of the write side, put together over one store."""

from collections.abc import Callable

from events.commands.matches import MatchCommands
from events.commands.new_matches import NewMatches
from events.log.due import Due, DueKind
from events.log.live import Subscriber
from events.log.loader import Loader
from events.log.snapshots import Snapshots
from events.log.streams import Log
from events.log.writer import Writer
from events.packs.stored import StoredPacks
from events.people.accounts import Accounts
from events.people.chat import Talk
from events.people.groups import Groups
from events.people.outbox import Outbox
from events.people.players import Players
from events.people.presence import Presence
from events.store.store import Store
from events.store.uptime import Uptime


class Engine:
    def __init__(self, store: Store, on_due: Callable[[DueKind], None] = lambda kind: None) -> None:
        self.store = store
        self.log = Log(store)
        self.due = Due(store)
        self.live = Subscriber(store)
        self.packs = StoredPacks(store)
        self.players = Players(store)
        self.loader = Loader(self.log, Snapshots(store, self.log), self.packs)
        self.writer = Writer(self.log, self.loader, self.live, on_due)
        self.founding = NewMatches(store, self.packs, self.loader, self.writer)
        self.commands = MatchCommands(self.writer, self.players)
        self.outbox = Outbox(store)
        self.accounts = Accounts(store, self.players, self.outbox)
        self.talk = Talk(store, self.players, self.live)
        self.groups = Groups(store, self.founding, self.commands, self.loader)
        self.presence = Presence(store)
        self.uptime = Uptime(store)
