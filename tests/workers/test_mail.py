"""Mail through a real SMTP server that demands STARTTLS and a login."""

import smtplib
import ssl
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import trustme
from freezegun import freeze_time
from redis import ConnectionError

from domain.match.record import Clock
from events.people.outbox import Message, Outbox
from events.store import clock, keys
from tests.support.http import until
from tests.support.receivers import Mailbox
from tests.support.store import StoredMatch, another_process, confirm_address
from turnstream.cli.options import smtp_url
from turnstream.settings import Settings
from workers.notices.delivery import RETRY_SECONDS
from workers.notices.failures import NotNow
from workers.notices.mail import MAX_REPLY_LINES, Mailer
from workers.notices.texts import NoticeText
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
def plain():
    """It has no TLS, and would take a login even so."""
    with Mailbox() as own:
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


def test_a_mail_waits_while_the_operators_login_is_wrong(parts, mailbox, caplog):
    parts.outbox.add(message := Message(ask_to_confirm(parts), "mail", "confirm", "again"))
    send_due(parts, mailbox.url.replace("//", "//not-"))
    assert (parts.outbox.holds(message), mailbox.mails) == (True, [])
    assert "refused this server's login (535)" in caplog.text


def test_a_login_never_goes_in_the_clear(parts, mailbox, plain, time, caplog):
    ask_to_confirm(parts)
    send_due(parts, plain.url.replace("//", "//post:secret@"))
    assert plain.logins == plain.mails == []
    assert "does not offer STARTTLS" in caplog.text
    time.tick(RETRY_SECONDS[0])
    send_due(parts, mailbox.url.replace("+starttls", ""))
    assert len(mailbox.mails) == 1


@pytest.mark.parametrize("password", ["a/b?c#d@e:[f] 100%/", "pässwört 密"])
def test_a_password_is_typed_as_it_is(parts, authority, password):
    ask_to_confirm(parts)
    with Mailbox(authority.issue_cert("127.0.0.1"), (b"post@example.org", password.encode())) as own:
        typed = f"smtp+starttls://post@example.org:{password}@{own.url.rpartition('@')[2]}"
        # A child process reads the option again.
        send_due(parts, smtp_url(smtp_url(typed)))
    assert len(own.mails) == 1


@pytest.mark.parametrize(
    ("command", "cause"), [("RCPT", "refused the address (550)"), ("DATA", "refused the mail (550)")]
)
def test_a_5xx_is_given_up_and_the_player_is_told_until_a_mail_gets_through(parts, plain, command, cause):
    bo, plain.answers = ask_to_confirm(parts), {command: f"550 No such user as {ADDRESS}"}
    send_due(parts, plain.url)
    assert parts.store.redis.zcard(keys.OUTBOX()) == 0
    assert parts.queries.accounts.get(bo).mail_problem.endswith(f"UTC: the mail server {cause}.")
    plain.answers = {}
    parts.outbox.add(Message(bo, "mail", "confirm", "again"))
    send_due(parts, plain.url)
    assert parts.queries.accounts.get(bo).mail_problem == ""


def test_a_421_on_quit_does_not_send_the_mail_again(parts, plain, time):
    ask_to_confirm(parts)
    plain.answers = {"QUIT": "421 Closing"}
    for _ in range(2):
        send_due(parts, plain.url)
        time.tick(HOUR)
    assert len(plain.mails) == 1


def test_a_slow_answer_to_the_data_is_waited_for_and_no_other_worker_sends_it(
    parts, plain, time, monkeypatch
):
    timeouts, read = [], smtplib.SMTP.getreply
    monkeypatch.setattr(smtplib.SMTP, "getreply", lambda own: timeouts.append(own.sock.timeout) or read(own))
    ask_to_confirm(parts)
    plain.may_answer.clear()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(send_due, parts, plain.url)
        until(lambda: plain.mails)
        assert min(timeouts) >= 300
        assert timeouts[-1] >= 600
        time.tick(600)
        parts.store.redis.zadd(
            keys.OUTBOX(), dict.fromkeys(parts.store.redis.zrange(keys.OUTBOX(), 0, -1), 0)
        )
        second = pool.submit(send_due, parts, plain.url)
        until(lambda: second.done() or plain.mails[1:])
        plain.may_answer.set()
        first.result()
    time.tick(HOUR)
    send_due(parts, plain.url)
    assert len(plain.mails) == 1


def test_a_mail_is_not_sent_again_because_redis_was_away_just_after(parts, plain, time, monkeypatch):
    faults, done = [ConnectionError()], Outbox.done

    def failing_once(outbox, message):
        if faults:
            raise faults.pop()
        done(outbox, message)

    monkeypatch.setattr(Outbox, "done", failing_once)
    monkeypatch.setattr("workers.notices.delivery.time", SimpleNamespace(sleep=time.tick))
    ask_to_confirm(parts)
    for _ in range(2):
        send_due(parts, plain.url)
        time.tick(HOUR)
    assert (faults, len(plain.mails)) == ([], 1)


def test_each_try_has_the_same_message_id_and_each_mail_its_own(parts, plain, time):
    bo, plain.answers = ask_to_confirm(parts), {"DATA": "451 Later"}
    send_due(parts, plain.url)
    time.tick(RETRY_SECONDS[0])
    parts.outbox.add(Message(bo, "mail", "confirm", "again"), clock.now() + 1)
    time.tick(1)
    send_due(parts, plain.url)
    first, again, other = (mail["Message-ID"] for _, mail in plain.mails)
    assert first == again != other


@pytest.mark.parametrize("site", ["https://bücher.example", "http://site"])
def test_lines_are_short_and_ascii_and_links_are_whole(plain, site):
    link = f"{site}/unsubscribe/{'x' * 120}"
    notice = NoticeText("Your turn in " + "星" * 60, "With " + "李" * 400 + "\n.\n", link, link)
    Mailer(plain.url, "Zoë's club <club@example.org>").send(
        ADDRESS, Message("bo", "mail", "turn", ""), notice
    )
    ((_, mail),), lines = plain.mails, plain.latest_bytes.decode("ascii").split("\r\n")
    in_ascii = link.replace("bücher", "xn--bcher-kva")
    assert [line for line in lines if len(line) > 76] == [f"List-Unsubscribe: <{in_ascii}>"]
    assert (mail["Subject"], mail["From"].addresses[0].display_name) == (notice.subject, "Zoë's club")
    assert mail.get_content().replace("\r", "").startswith(f"{notice.text}\n\n{link}\n")
    assert ("List-Unsubscribe-Post" in mail) == site.startswith("https")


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


@pytest.mark.parametrize(
    ("settings", "sender"),
    [
        ({"smtp_url": "smtps://club%40example.org:x@mail"}, "Turnstream <club@example.org>"),
        (
            {"smtp_url": "smtps://key:x@mail", "public_url": "https://a.example"},
            "Turnstream <turnstream@a.example>",
        ),
        ({"public_url": "http://10.0.0.1:8000"}, "Turnstream <turnstream@localhost>"),
        ({"smtp_url": "smtps://club%40example.org:x@mail", "mail_from": "a@b.example"}, "a@b.example"),
    ],
)
def test_the_default_sender_is_one_that_a_mail_server_takes(settings, sender):
    assert Settings(**settings).sender == sender


def send_one(url):
    Mailer(url, "club@example.org").send(
        ADDRESS, Message("bo", "mail", "turn", ""), NoticeText("a", "b", "c")
    )


def test_a_reply_of_too_many_lines_is_not_read_to_its_end(plain):
    plain.answers = {"RCPT": "250-more\r\n" * MAX_REPLY_LINES + "250 OK"}
    with pytest.raises(NotNow):
        send_one(plain.url)
    assert plain.mails == []


def test_mail_goes_over_implicit_tls(authority):
    authority.issue_cert("127.0.0.1").configure_cert(
        context := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    )
    own = Mailbox()
    own._controller.ssl_context = context
    with own:
        send_one(own.url.replace("smtp://", "smtps://post%40example.org:p%40ss%2Fw:rd@"))
    assert (len(own.mails), own.logins) == (1, [b"post@example.org"])
