"""A real SMTP server and a real webhook receiver, on loopback."""

import asyncio
import email
import email.policy
import re
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.http import PATIENCE, until

SMTP_LOGIN = (b"post@example.org", b"p@ss/w:rd")


class Mailbox:
    """With a certificate, it takes mail only after STARTTLS and a login."""

    def __init__(self, certificate=None, login=SMTP_LOGIN):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url, self.mails, self.logins, self.is_down = f"smtp://127.0.0.1:{port}", [], [], False
        self.login, self.answers, self.may_answer = login, {}, threading.Event()
        """`answers` has the replies, by command, that differ from a willing server's."""
        self.may_answer.set()
        guards = {"authenticator": self._authenticate, "auth_require_tls": bool(certificate)}
        if certificate:
            certificate.configure_cert(context := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH))
            guards |= {"tls_context": context, "require_starttls": True, "auth_required": True}
            quoted = ":".join(quote(part, safe="") for part in login)
            self.url = f"smtp+starttls://{quoted}@127.0.0.1:{port}"
        self._controller = Controller(
            self, "127.0.0.1", port, server_hostname="localhost", ready_timeout=PATIENCE, **guards
        )

    def _authenticate(self, server, session, envelope, mechanism, given):
        self.logins.append(given.login)
        return AuthResult(success=tuple(given) == self.login, handled=False)

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self.may_answer.set()
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.answers.get("RCPT", "250 OK")

    async def handle_QUIT(self, server, session, envelope):  # noqa: N802
        return self.answers.get("QUIT", "221 Bye")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 - aiosmtpd's name
        if self.is_down:
            return "451 Try again later"
        self.mails.append(
            (envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        )
        self.latest_bytes = envelope.content
        while not self.may_answer.is_set():
            await asyncio.sleep(0.01)
        return self.answers.get("DATA", "250 OK")

    def of(self, address, subject=""):
        return [mail for to, mail in self.mails if address in to and subject in mail["Subject"]]

    def link(self, address, subject):
        """The first link of the latest such mail, once there is one."""
        return re.search(r"http\S+", until(lambda: self.of(address, subject))[-1].get_content())[0]


class Hook:
    """Keeps what is posted to it. It answers with `status`, once `may_answer` is set."""

    def __init__(self):
        hook, self.posts, self.status, self.may_answer = self, [], 204, threading.Event()
        self.may_answer.set()
        self.headers = {"Location": "/elsewhere"}

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                hook.posts.append(
                    (self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])))
                )
                hook.may_answer.wait(PATIENCE)
                self.send_response(hook.status)
                for header in hook.headers.items():
                    self.send_header(*header)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/hook"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.may_answer.set()
        self._server.shutdown()
        self._server.server_close()
