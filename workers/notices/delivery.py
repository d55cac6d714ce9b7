"""Delivers one message from the outbox, if it is still wanted, and tries again later if it fails."""

import logging
from dataclasses import dataclass

from events.log.loader import Loader
from events.people.accounts import Account, Accounts
from events.people.outbox import Message, Outbox
from events.people.players import Players
from events.people.presence import Presence
from events.store import clock
from events.store.connection import REDIS_ERRORS
from workers.notices.mail import Mailer
from workers.notices.texts import NEWS, NoticeText, account_text, match_text
from workers.notices.wanted import occasions
from workers.notices.webhook import Webhooks

logger = logging.getLogger(__name__)

RETRY_SECONDS = (10, 60, 300, 1800, 7200, 21600)
WATCHING_SECONDS = 20


@dataclass(frozen=True)
class Delivery:
    outbox: Outbox
    loader: Loader
    accounts: Accounts
    players: Players
    presence: Presence
    site: str
    mailer: Mailer | None
    webhooks: Webhooks

    def deliver(self, message: Message) -> None:
        outbox = self.outbox
        if not outbox.holds(message):
            return
        try:
            again_in = self._attempt(message)
        except REDIS_ERRORS:
            raise
        except Exception as error:
            failures = outbox.count_failure(message)
            again_in = RETRY_SECONDS[failures - 1] if failures <= len(RETRY_SECONDS) else None
            # The error's message could quote an address, or a webhook's secret path.
            logger.warning(
                "A %s to %s failed (try %d): %s",
                message.channel,
                message.player,
                failures,
                type(error).__name__,
            )
        if again_in:
            outbox.put_off(message, clock.now() + again_in * 1000)
        else:
            outbox.done(message)

    def _attempt(self, message: Message) -> int | None:
        """Returns the seconds to wait, if now is not the time."""
        account = self.accounts.find(message.player)
        if account is None:
            return None
        if not message.match:
            self._send(account, message, account_text(self.accounts, self.site, account, message))
            return None
        loaded = self.loader.load(message.match)
        is_news = message.kind in NEWS
        still_wanted = is_news or (message.player, message.kind, message.occasion) in {
            each[:3] for each in occasions(loaded.record)
        }
        if not still_wanted or message.channel not in account.channels:
            return None
        if self.presence.is_watching(message.player, message.match):
            # A watcher has seen what happened. A notice of a turn waits, in case they leave without moving.
            return None if is_news or message.kind == "end" else WATCHING_SECONDS
        self._send(
            account, message, match_text(self.accounts, self.players, self.site, account, message, loaded)
        )
        return None

    def _send(self, account: Account, message: Message, notice: NoticeText) -> None:
        if message.channel == "webhook":
            self.webhooks.send(account.webhook, account.webhook_secret, message, notice)
        elif self.mailer and account.email:
            self.mailer.send(account.latest_email if message.kind == "confirm" else account.email, notice)
