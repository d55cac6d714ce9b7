"""Delivers one message from the outbox, if it is still wanted, and tries again later if that may help."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass

from domain.contract.refusal import InvalidRequest, Unauthorized
from events.commands.account_steps import AccountChanged, AccountSteps, Step
from events.log.loader import Loader
from events.people.accounts import Account, Accounts
from events.people.outbox import Channel, Message, Outbox
from events.people.players import Players
from events.people.presence import Presence
from events.store import clock, keys
from events.store.connection import REDIS_ERRORS
from workers.notices.failures import NotNow, Undeliverable, WebhookGone
from workers.notices.mail import Mailer
from workers.notices.texts import NEWS, NoticeText, account_text, match_text
from workers.notices.wanted import occasions
from workers.notices.webhook import Webhooks

logger = logging.getLogger(__name__)

RETRY_SECONDS = (10, 60, 300, 1800, 7200, 21600)
WATCHING_SECONDS = 20
SENDING_SECONDS: dict[Channel, int] = {"mail": 1800, "webhook": 120}
"""Longer than a try can take. A message whose worker was killed is sent again after this."""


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
    steps: AccountSteps

    def deliver(self, message: Message) -> None:
        if not self.outbox.begin(message, SENDING_SECONDS[message.channel] * 1000):
            return
        again_in: float | None = None
        if account := self.accounts.find(message.player):
            try:
                again_in = self._attempt(account, message)
            except REDIS_ERRORS:
                raise
            except Exception as error:
                again_in = self._failed(account, message, _as_failure(error))
        if again_in:
            self.outbox.put_off(message, clock.now() + round(again_in * 1000))
        else:
            self.outbox.done(message)

    def _failed(self, account: Account, message: Message, failure: Undeliverable) -> float | None:
        """Returns the seconds to wait, or None if the message is given up."""
        tries = self.outbox.count_failure(message)
        logger.warning("A %s to %s failed (try %d): %s", message.channel, message.player, tries, failure)
        if isinstance(failure, NotNow):
            if failure.seconds:
                self.outbox.hold_back(message.recipient, clock.now() + round(failure.seconds * 1000))
            if tries <= len(RETRY_SECONDS):
                return failure.seconds or RETRY_SECONDS[tries - 1]
        when = clock.iso(clock.now())[:16].replace("T", " ")
        what = "A mail" if message.channel == "mail" else "A notice"
        problem = f"{what} was given up on {when} UTC: {failure}."
        if isinstance(failure, WebhookGone):
            problem += " No more are posted until you save the webhook again."
        self._tell(account, message.channel, problem, stops=isinstance(failure, WebhookGone))
        return None

    def _tell(self, account: Account, channel: Channel, problem: str, stops: bool = False) -> None:
        """Shown with the account, unless the player has meanwhile given another address."""
        if channel == "mail":
            fields = {"mail_problem": problem}
            expects = {"email": account.email, "pending_email": account.pending_email}
        else:
            fields = {"webhook_problem": problem, "webhook_stopped": str(stops).lower()}
            expects = {"webhook_secret": account.webhook_secret}
        with suppress(AccountChanged, Unauthorized):
            self.steps.take(account.id, Step(writes={keys.PROFILE(account.id): fields}, expects=expects))

    def _attempt(self, account: Account, message: Message) -> int | None:
        """Returns the seconds to wait, if now is not the time."""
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
            address = account.latest_email if message.kind == "confirm" else account.email
            self.mailer.send(address, message, notice)
        self._record_as_sent(message)
        if account.webhook_problem if message.channel == "webhook" else account.mail_problem:
            self._tell(account, message.channel, "")

    def _record_as_sent(self, message: Message) -> None:
        """Waits for Redis if it is away, or the message would be sent again."""
        for _ in range(SENDING_SECONDS[message.channel]):
            with suppress(*REDIS_ERRORS):
                self.outbox.done(message)
                return
            time.sleep(1)


def _as_failure(error: Exception) -> Undeliverable:
    if isinstance(error, Undeliverable):
        return error
    if isinstance(error, InvalidRequest):
        return NotNow(str(error)[0].lower() + str(error)[1:].rstrip("."))
    # Any other message could quote an address, or a webhook's secret path.
    return NotNow(f"this server could not send it ({type(error).__name__})")
