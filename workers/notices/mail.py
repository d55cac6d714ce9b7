"""Sends a notice by SMTP."""

import smtplib
import ssl
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import unquote, urlsplit

from workers.notices.texts import NoticeText

SCHEMES = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
_TIMEOUT_SECONDS = 10
# A long link in a header must not be folded into encoded words.
_POLICY = SMTP.clone(max_line_length=998)


@dataclass(frozen=True)
class Mailer:
    url: str = field(repr=False)
    sender: str

    def send(self, address: str, notice: NoticeText) -> None:
        server = urlsplit(self.url)
        host, port = server.hostname or "", server.port or SCHEMES[server.scheme]
        if server.scheme == "smtps":
            smtp: smtplib.SMTP = smtplib.SMTP_SSL(
                host, port, timeout=_TIMEOUT_SECONDS, context=ssl.create_default_context()
            )
        else:
            smtp = smtplib.SMTP(host, port, timeout=_TIMEOUT_SECONDS)
        with smtp:
            if server.scheme == "smtp+starttls":
                smtp.starttls(context=ssl.create_default_context())
            if server.username:
                smtp.login(unquote(server.username), unquote(server.password or ""))
            smtp.send_message(self._mail(address, notice), to_addrs=[address])

    def _mail(self, address: str, notice: NoticeText) -> EmailMessage:
        mail = EmailMessage(_POLICY)
        mail["From"], mail["To"], mail["Subject"] = self.sender, address, notice.subject
        mail["Date"], mail["Auto-Submitted"] = formatdate(), "auto-generated"
        mail["Message-ID"] = make_msgid(domain=parseaddr(self.sender)[1].rpartition("@")[2])
        body = f"{notice.text}\n\n{notice.link}\n"
        if notice.unsubscribe:
            mail["List-Unsubscribe"] = f"<{notice.unsubscribe}>"
            mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
            body += f"\nTo stop these mails: {notice.unsubscribe}\n"
        mail.set_content(body, cte=None if body.isascii() else "base64")
        return mail
