"""Sends a notice by SMTP."""

import hashlib
import io
import smtplib
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, parseaddr
from urllib.parse import unquote, urlsplit

from urllib3.util import parse_url

from events.people.outbox import Message
from workers.notices.failures import NotNow, Undeliverable, cut_off_after
from workers.notices.texts import NoticeText

SCHEMES = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
MAX_REPLY_LINES = 1000
# RFC 5321, 4.5.3.2. A server that is slow to answer the data has the mail, so giving up early doubles it.
_GREETING_SECONDS, _SESSION_SECONDS, _QUIT_SECONDS = 300, 1200, 2
# Headers that are set raw stay on one line: a link or an id must not be folded into encoded words.
_POLICY = SMTP.clone(max_line_length=76, cte_type="7bit", refold_source="none")


class _Replies(io.BufferedReader):
    """smtplib limits the length of a line, but would gather a reply's lines without end."""

    _lines_left = MAX_REPLY_LINES

    def readline(self, size: int | None = -1) -> bytes:
        self._lines_left -= 1
        if self._lines_left < 0:
            raise OSError("The server's replies are too long.")
        return super().readline(size)


class _Session(smtplib.SMTP):
    def getreply(self) -> tuple[int, bytes]:
        if self.file is None and self.sock:
            self.file = _Replies(self.sock.makefile("rb", buffering=0))
        return super().getreply()


class _SecureSession(_Session, smtplib.SMTP_SSL):
    pass


@dataclass(frozen=True)
class Mailer:
    url: str = field(repr=False)
    sender: str

    def send(self, address: str, message: Message, notice: NoticeText) -> None:
        """Raises Undeliverable. If the login or TLS fails, the mail waits for the operator to mend that."""
        mail = self._mail(address, message, notice).as_bytes()
        try:
            with closing(self._connect()) as smtp:
                assert smtp.sock is not None
                smtp.sock.settimeout(_SESSION_SECONDS)
                with cut_off_after(_SESSION_SECONDS, smtp.sock):
                    self._log_in(smtp)
                    smtp.sendmail(parseaddr(self.sender)[1], [address], mail)
                # The mail is accepted, whatever the answer to this.
                with suppress(OSError), cut_off_after(_QUIT_SECONDS, smtp.sock):
                    smtp.quit()
        except smtplib.SMTPRecipientsRefused as error:
            raise _refusal("the address", error.recipients[address][0]) from error
        except smtplib.SMTPSenderRefused as error:
            raise _refusal("the sender", error.smtp_code) from error
        except smtplib.SMTPDataError as error:
            raise _refusal("the mail", error.smtp_code) from error
        except smtplib.SMTPAuthenticationError as error:
            raise NotNow(f"the mail server refused this server's login ({error.smtp_code})") from error
        except OSError as error:
            raise NotNow(f"the mail server could not be used ({type(error).__name__})") from error

    def _connect(self) -> smtplib.SMTP:
        server = urlsplit(self.url)
        host, port = server.hostname or "", server.port or SCHEMES[server.scheme]
        if server.scheme == "smtps":
            return _SecureSession(host, port, timeout=_GREETING_SECONDS, context=ssl.create_default_context())
        return _Session(host, port, timeout=_GREETING_SECONDS)

    def _log_in(self, smtp: smtplib.SMTP) -> None:
        server = urlsplit(self.url)
        user, password = unquote(server.username or ""), unquote(server.password or "")
        smtp.ehlo_or_helo_if_needed()
        if server.scheme == "smtp+starttls" or (server.scheme == "smtp" and user):
            if not smtp.has_extn("starttls"):
                raise NotNow("the mail server does not offer STARTTLS, which this server needs")
            smtp.starttls(context=ssl.create_default_context())
            smtp.ehlo()
        if not (user + password).isascii():
            # RFC 4616 says UTF-8, and smtplib can send only ASCII.
            login = b64encode(f"\0{user}\0{password}".encode()).decode()
            if (answer := smtp.docmd("AUTH", f"PLAIN {login}"))[0] != 235:
                raise smtplib.SMTPAuthenticationError(*answer)
        elif user:
            smtp.login(user, password)

    def _mail(self, address: str, message: Message, notice: NoticeText) -> EmailMessage:
        mail = EmailMessage(_POLICY)
        mail["From"], mail["To"], mail["Subject"] = self.sender, address, notice.subject
        mail["Date"], mail["Auto-Submitted"] = formatdate(usegmt=True), "auto-generated"
        # The same at every try, so that a mailbox can drop a repeat.
        own = hashlib.sha256(f"{message.key} {address}".encode()).hexdigest()[:32]
        mail.set_raw("Message-ID", f"<{own}@{parseaddr(self.sender)[1].rpartition('@')[2]}>")
        body = f"{notice.text}\n\n{notice.link}\n"
        if notice.unsubscribe:
            link = parse_url(notice.unsubscribe)
            mail.set_raw("List-Unsubscribe", f"<{link.url}>")
            # RFC 8058 allows one click only over HTTPS.
            if link.scheme == "https":
                mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
            body += f"\nTo stop these mails: {notice.unsubscribe}\n"
        mail.set_content(body, cte="quoted-printable")
        return mail


def _refusal(what: str, code: int) -> Undeliverable:
    """RFC 5321, 4.2.1: a request that got a 5xx is not to be repeated."""
    return (Undeliverable if code // 100 == 5 else NotNow)(f"the mail server refused {what} ({code})")
