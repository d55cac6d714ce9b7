"""Mail through a real SMTP server that demands STARTTLS and a login."""

import pytest
import trustme
from freezegun import freeze_time

from domain.match.record import Clock
from events.people.outbox import Message
from tests.support.receivers import Mailbox
from tests.support.store import StoredMatch, another_process, confirm_address
from workers.notices.wanted import WantedNotices

ADDRESS, HOUR = "bo@example.org", 3600


@pytest.fixture
def authority(tmp_path, monkeypatch):
    trusted = trustme.CA()
    trusted.cert_pem.write_to_path(tmp_path / "trusted.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    return trusted


@pytest.fixture
def mailbox(authority):
    with Mailbox(authority.issue_cert("127.0.0.1")) as own:
        yield own


@pytest.fixture
def time():
    with freeze_time(ignore=["asyncio", "selectors"]) as frozen:
        yield frozen


def send_due(parts, url):
    parts.projector(WantedNotices(parts.queries.accounts, parts.outbox)).catch_up()
    delivery = another_process(parts, smtp_url=url, public_url="http://site").worker_services().delivery
    for message in parts.outbox.claim_due(60_000):
        delivery.deliver(message)


def ask_to_confirm(parts):
    player = parts.commands.players.create("Bo")[0].id
    parts.commands.accounts.set_login(player, "bo1", "a password", email=ADDRESS)
    return player


def test_mail_goes_over_starttls_with_a_login(parts, mailbox):
    bo = ask_to_confirm(parts)
    send_due(parts, mailbox.url)
    parts.commands.accounts.confirm_email(mailbox.link(ADDRESS, "Confirm").rpartition("/")[2])
    assert parts.queries.accounts.get(bo).email_confirmed


def test_a_confirmed_address_is_kept_until_the_new_one_is_confirmed(parts, mailbox):
    bo, accounts, new = ask_to_confirm(parts), parts.commands.accounts, "new@example.org"
    confirm_address(parts, bo, ADDRESS, "a password")
    accounts.set_email(bo, new, "a password")
    accounts.ask_reset(ADDRESS)
    send_due(parts, mailbox.url)
    assert (len(mailbox.of(ADDRESS, "Reset")), mailbox.of(new, "Reset")) == (1, [])
    accounts.confirm_email(mailbox.link(new, "Confirm").rpartition("/")[2])
    assert [len(parts.queries.accounts.known_as(each)) for each in (ADDRESS, new)] == [0, 1]


def test_no_mail_goes_with_a_wrong_login_or_in_the_clear(parts, mailbox):
    bo = ask_to_confirm(parts)
    for url in (mailbox.url.replace("//", "//not-"), mailbox.url.replace("+starttls", "")):
        parts.outbox.add(message := Message(bo, "mail", "confirm", url[:20]))
        send_due(parts, url)
        assert parts.outbox.holds(message)
    assert mailbox.mails == []


def test_the_login_is_not_given_to_a_server_that_is_not_trusted(parts, authority):
    ask_to_confirm(parts)
    with Mailbox(trustme.CA().issue_cert("127.0.0.1")) as impostor:
        send_due(parts, impostor.url)
    assert impostor.logins == impostor.mails == []


def clocked_match(parts, seconds):
    match = StoredMatch.start(parts, clock=Clock(seconds)).roll()
    parts.commands.accounts.set_login(match.people[1], "bo1", "a password")
    confirm_address(parts, match.people[1], ADDRESS, "a password")
    return match


@pytest.mark.parametrize(("whole", "left"), [(HOUR, HOUR // 4), (30 * 24 * HOUR, 24 * HOUR)])
def test_one_reminder_comes_when_a_deadline_is_near(parts, mailbox, time, whole, left):
    match, counts = clocked_match(parts, whole), []
    for seconds in (0, whole - left - 1, 1, left - 1):
        time.tick(seconds)
        send_due(parts, mailbox.url)
        counts.append(len(mailbox.of(ADDRESS, "Time is running out")))
    assert counts == [0, 0, 1, 1]
    assert mailbox.link(ADDRESS, "Time is running out").endswith(f"/matches/{match.id}")


def test_no_reminder_comes_once_the_move_is_made(parts, mailbox, time):
    match = clocked_match(parts, HOUR)
    send_due(parts, mailbox.url)
    match.act(1)
    match.act(1)
    time.tick(HOUR - 1)
    send_due(parts, mailbox.url)
    assert mailbox.of(ADDRESS, "Time is running out") == []
