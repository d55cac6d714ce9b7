"""A real SMTP server and a real webhook receiver, on loopback."""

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

    def __init__(self, certificate=None):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url, self.mails, self.logins, self.is_down = f"smtp://127.0.0.1:{port}", [], [], False
        guards = {}
        if certificate:
            certificate.configure_cert(context := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH))
            guards = {"tls_context": context, "require_starttls": True}
            guards |= {"authenticator": self._authenticate, "auth_required": True}
            login = ":".join(quote(part, safe="") for part in SMTP_LOGIN)
            self.url = f"smtp+starttls://{login}@127.0.0.1:{port}"
        self._controller = Controller(
            self, "127.0.0.1", port, server_hostname="localhost", ready_timeout=PATIENCE, **guards
        )

    def _authenticate(self, server, session, envelope, mechanism, given):
        self.logins.append(given.login)
        return AuthResult(success=tuple(given) == SMTP_LOGIN, handled=False)

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 - aiosmtpd's name
        if self.is_down:
            return "451 Try again later"
        self.mails.append(
            (envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        )
        return "250 OK"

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

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                hook.posts.append(
                    (self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])))
                )
                hook.may_answer.wait(PATIENCE)
                self.send_response(hook.status)
                self.send_header("Location", "/elsewhere")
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
