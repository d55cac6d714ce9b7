import hmac
import json
from dataclasses import replace

import pytest
from freezegun import freeze_time

from domain.contract.refusal import InvalidRequest
from domain.match.record import Clock
from events.log.writer import Command
from events.people.outbox import Message
from events.store import keys
from tests.support.receivers import Hook, Mailbox
from tests.support.store import StoredMatch
from tests.support.streams import watching
from turnstream.wiring import Parts
from workers.notices.delivery import RETRY_SECONDS, WATCHING_SECONDS
from workers.notices.failures import Undeliverable
from workers.notices.texts import NoticeText
from workers.notices.wanted import WantedNotices
from workers.notices.webhook import Webhooks
from workers.rebuild import rebuild

ADDRESS = "bo@example.org"


class Post:
    """A match in which seat 1 gets notices, and a way to send all that are due."""

    def __init__(self, parts, mailbox, **terms):
        settings = replace(
            parts.settings, smtp_url=mailbox.url, private_webhooks=True, public_url="http://site"
        )
        self.parts, self.mailbox, self.delivery = (
            parts,
            mailbox,
            Parts(settings, parts.store, parts.queues.redis).worker_services().delivery,
        )
        self.match = StoredMatch.start(parts, **terms).roll()
        self.bo, accounts = self.match.people[1], parts.commands.accounts
        accounts.set_login(self.bo, "bo1", "a password")
        accounts.set_email(self.bo, ADDRESS, "a password")
        self.send(project=False)
        accounts.confirm_email(mailbox.link(ADDRESS, "Confirm").rpartition("/")[2])
        mailbox.mails.clear()

    def send(self, project=True):
        """The subjects of all mail so far."""
        if project:
            self.parts.projector(WantedNotices(self.parts.queries.accounts, self.parts.outbox)).catch_up()
        for message in self.parts.outbox.claim_due(60_000):
            self.delivery.deliver(message)
        return [mail["Subject"] for mail in self.mailbox.of(ADDRESS)]


@pytest.fixture
def time():
    with freeze_time(ignore=["asyncio", "selectors"]) as frozen:
        yield frozen


@pytest.fixture
def mailbox():
    with Mailbox() as own:
        yield own


@pytest.fixture
def hook():
    with Hook() as running:
        yield running


def test_a_run_of_prompts_gets_one_notice_and_the_next_run_another(parts, mailbox):
    post = Post(parts, mailbox)
    assert post.send() == ["Your turn in Gem Bids"]
    post.match.act(1)
    post.match.act(0)
    assert len(post.send()) == 1
    post.match.play(3)
    assert len(post.send()) == 2
    assert rebuild(
        post.parts.store, post.parts.loader, [WantedNotices(post.parts.queries.accounts, post.parts.outbox)]
    ) == (1, 0)
    assert len(post.send()) == 2


def test_a_notice_tells_what_happened_since_my_last_move_and_none_of_my_secrets(parts, mailbox):
    post = Post(parts, mailbox)
    post.match.act(1), post.match.act(1), post.match.act(0), post.match.act(0), post.match.act(0)
    post.match.roll()
    post.send()
    text = mailbox.of(ADDRESS)[-1].get_content()
    assert all(part in text for part in ("Since your last move:", "The bids are", "The prize is"))
    assert ("is dealt" in text, f"/matches/{post.match.id}" in text) == (False, True)


def test_matches_that_begin_to_wait_while_a_mail_is_unanswered_make_one_more_mail(parts, mailbox, time):
    post = Post(parts, mailbox)
    assert len(post.send()) == 1
    create = parts.commands.new_matches.create
    others = [create(Command.of(post.bo), "celestian", ["me", "me"]).id for _ in range(3)]
    parts.projector().catch_up()
    assert len(post.send()) == 1
    parts.store.redis.delete(keys.OUTBOX_LAST_TURN(post.bo))
    time.tick(60)
    assert post.send()[1:] == ["Your turn in 4 matches"]
    assert all(f"/matches/{each}" in mailbox.of(ADDRESS)[-1].get_content() for each in others)
    time.tick(3600)
    assert len(post.send()) == 2


def test_a_mail_of_a_live_match_is_not_held_for_others(parts, mailbox):
    post = Post(parts, mailbox)
    post.send()
    parts.commands.new_matches.create(Command.of(post.bo), "celestian", ["me", "me"], clock=Clock(600))
    parts.projector().catch_up()
    assert len(post.send()) == 2


def test_no_notice_is_sent_of_a_turn_that_my_orders_take(parts, mailbox, time):
    post = Post(parts, mailbox)
    parts.commands.orders.give(post.bo, post.match.id, 1, standing=["low", "seal"])
    assert post.send() == []
    parts.projector().catch_up()
    time.tick(60)
    assert post.send() == []


def test_an_undo_request_a_near_deadline_and_the_end_each_get_a_notice(parts, mailbox, time):
    post = Post(parts, mailbox, clock=Clock(24 * 3600))
    before = post.match.record.version
    post.send()
    post.match.act(1)
    proposal = post.match.do("rewind", 0, before).proposal
    post.send()
    post.match.vote(1, proposal, approve=False)
    post.send()
    time.tick(18 * 3600 - 1)
    assert len(post.send()) == 2
    time.tick(1)
    post.send()
    post.match.do("resign", 0)
    assert post.send()[1:] == [
        "An undo request in Gem Bids",
        "Time is running out in Gem Bids",
        "Gem Bids is over",
    ]
    assert "with Ada is over: Bo wins." in mailbox.of(ADDRESS)[-1].get_content()


def test_no_notice_is_sent_while_i_watch_nor_once_i_have_moved(parts, mailbox, time):
    post = Post(parts, mailbox)
    with watching(post.parts.presence, post.bo, post.match.id):
        assert post.send() == []
        post.match.act(1)
        post.match.act(1)
    time.tick(WATCHING_SECONDS)
    assert post.send() == []


def test_i_am_told_of_a_turn_that_i_leave_without_taking(parts, mailbox, time):
    post = Post(parts, mailbox)
    with watching(post.parts.presence, post.bo, post.match.id):
        post.send()
    time.tick(WATCHING_SECONDS)
    assert post.send() == ["Your turn in Gem Bids"]


def test_i_am_told_again_when_a_paused_match_resumes(parts, mailbox):
    post = Post(parts, mailbox)
    post.send()
    for paused in (True, False):
        post.parts.commands.matches.pause(Command.of(post.match.people[0]), post.match.id, paused)
    assert post.send() == ["Your turn in Gem Bids", "Gem Bids is paused", "Your turn in Gem Bids"]


def test_a_mail_that_fails_is_tried_again(parts, mailbox, time):
    post = Post(parts, mailbox)
    mailbox.is_down = True
    assert post.send() == []
    mailbox.is_down = False
    assert post.send() == []
    time.tick(RETRY_SECONDS[0])
    assert post.send() == ["Your turn in Gem Bids"]


def test_a_webhook_that_keeps_failing_is_given_up(parts, mailbox, hook, time):
    post, hook.status = Post(parts, mailbox), 500
    post.parts.commands.accounts.set_webhook(post.bo, hook.url)
    for seconds in (0, *RETRY_SECONDS, 10**5, 10**5):
        time.tick(seconds)
        post.send()
    assert len(hook.posts) == len(RETRY_SECONDS) + 1
    assert post.parts.queries.accounts.get(post.bo).webhook_problem.endswith("the webhook answered 500.")


def test_names_stay_text_in_mail_and_signed_webhooks(parts, mailbox, hook):
    post = Post(parts, mailbox)
    post.parts.commands.players.rename(post.match.people[0], "@everyone <!here> *李*\r\nBcc: x@y.org")
    post.parts.commands.accounts.set_webhook(post.bo, hook.url)
    post.send()
    ((recipients, mail),), ((_, headers, body),) = mailbox.mails, hook.posts
    assert (recipients, mail["Bcc"]) == ([ADDRESS], None)
    assert "with @everyone <!here> *李* Bcc: x@y.org." in mail.get_content()
    assert mail["List-Unsubscribe"].startswith("<http://site/unsubscribe/")
    sent = json.loads(body)
    assert "with @\u200beveryone \\<!here\\> \\*李\\* Bcc" in sent["content"]
    assert "with @\u200beveryone &lt;!here&gt; *李* Bcc" in sent["text"]
    assert (sent["allowed_mentions"], sent["mrkdwn"]) == ({"parse": []}, False)
    time, signature = (part.partition("=")[2] for part in headers["Turnstream-Signature"].split(","))
    secret = post.parts.queries.accounts.get(post.bo).webhook_secret.encode()
    assert signature == hmac.new(secret, f"{time}.".encode() + body, "sha256").hexdigest()


PUBLIC = "93.184.215.14"


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.9",
        "169.254.0.9",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fd00::1",
        "fe80::1",
        "::ffff:127.0.0.1",
        "64:ff9b::a01:203",
        "2002:7f00:1::",
    ],
)
def test_the_guard_refuses_a_name_with_any_private_address(address):
    """`destination` only asks the fake resolver, and connects to nothing."""
    with pytest.raises(InvalidRequest, match="private or loopback"):
        Webhooks(resolve=lambda host: [PUBLIC, address]).destination("https://hooks.example/x")
    assert Webhooks(resolve=lambda host: [PUBLIC]).destination("https://hooks.example/x")[1] == PUBLIC


@pytest.mark.parametrize(
    "url", ["file:///etc/hosts", "ftp://hooks.example", "https://a:b@hooks.example", "https://", "http://["]
)
def test_only_plain_web_addresses_are_webhooks(url):
    with pytest.raises(InvalidRequest, match="A webhook is"):
        Webhooks(resolve=lambda host: [PUBLIC]).destination(url)


def send_to(webhooks, url):
    webhooks.send(url, "secret", Message("bo", "webhook", "turn", "1"), NoticeText("", "", ""))


def test_loopback_is_reached_only_if_the_operator_allows_it(hook):
    url = f"http://hooks.example:{hook.port}/hook"
    with pytest.raises(InvalidRequest):
        send_to(Webhooks(resolve=lambda host: ["127.0.0.1"]), url)
    assert hook.posts == []
    answers = iter([["127.0.0.1"]])
    send_to(Webhooks(allow_private=True, resolve=lambda host: next(answers)), url)
    assert hook.posts[0][1]["Host"] == f"hooks.example:{hook.port}"


def test_a_redirect_is_not_followed(hook):
    hook.status = 307
    with pytest.raises(Undeliverable):
        send_to(Webhooks(allow_private=True), hook.url)
    assert [path for path, *_ in hook.posts] == ["/hook"]
