"""Posts a notice to a player's webhook, signed, in a form that Discord and Slack both take."""

import hmac
import html
import re
import socket
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPException
from importlib.metadata import version
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, InvalidHeader, LocationParseError
from urllib3.util import Retry, Url, parse_url

from domain.codec import to_json
from domain.contract.refusal import InvalidRequest
from events.people.outbox import Message
from events.store import clock
from workers.notices.failures import NotNow, Undeliverable, WebhookGone, cut_off_after
from workers.notices.texts import NoticeText

MAX_URL_LENGTH = 500
TIMEOUT_SECONDS = 5
LONGEST_WAIT_SECONDS = 24 * 3600
_GONE = (401, 404, 410)
"""Discord bans an address that goes on posting to a webhook that is deleted, or whose token is wrong."""
_PASSING = (408, 425, 429)
_DISCORD = re.compile(r"(?:.+\.)?discord(?:app)?\.com")
# These IPv6 ranges carry an IPv4 address in their last 32 bits.
_CARRIERS = [ip_network("::/96"), ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96")]


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in carrier for carrier in _CARRIERS):
            return is_public(IPv4Address(address.packed[-4:]))
        if address.sixtofour or address.is_site_local or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast


@dataclass(frozen=True)
class Webhooks:
    allow_private: bool = False
    resolve: Callable[[str], list[str]] = resolve

    def destination(self, url: str) -> tuple[Url, str]:
        """The address to connect to. It is looked up once, so that a second answer cannot differ."""
        try:
            parts = parse_url(url)
        except LocationParseError:
            parts = Url()
        if parts.scheme not in ("http", "https") or not parts.host or parts.auth or len(url) > MAX_URL_LENGTH:
            raise InvalidRequest(
                f"A webhook is an http(s) address with no login, of at most {MAX_URL_LENGTH} characters."
            )
        try:
            addresses = self.resolve(parts.host.strip("[]"))
        except (OSError, UnicodeError) as error:
            raise InvalidRequest("The webhook's host cannot be found.") from error
        if not self.allow_private and not all(is_public(ip_address(address)) for address in addresses):
            raise InvalidRequest("A webhook may not lead to a private or loopback address on this server.")
        # IPv4 first: a machine with no route for IPv6 still gets such answers.
        return parts, min(addresses, key=lambda address: ":" in address)

    def send(self, url: str, secret: str, message: Message, notice: NoticeText) -> None:
        """Raises Undeliverable, or InvalidRequest if the address is not one to post to just now."""
        parts, address = self.destination(url)
        body, now = payload(message, notice), clock.now() // 1000
        signature = hmac.new(secret.encode(), b"%d.%s" % (now, body), "sha256").hexdigest()
        headers = {
            "Host": parts.netloc or "",
            "Content-Type": "application/json",
            "User-Agent": user_agent(parts.host or "", notice.link),
            "Turnstream-Signature": f"t={now},v1={signature}",
        }
        try:
            status, retry_after = _post(parts, address, body, headers)
        except (OSError, HTTPError, HTTPException) as error:
            raise NotNow(f"the webhook gave no answer that could be read ({type(error).__name__})") from error
        cause = f"the webhook answered {status}"
        if status >= 500 or status in _PASSING:
            raise NotNow(cause, _seconds(retry_after))
        if status >= 300:
            raise (WebhookGone if status in _GONE else Undeliverable)(cause)


def user_agent(host: str, link: str) -> str:
    """Discord may block a client that does not name itself in its form."""
    site, own = parse_url(link), version("turnstream")
    form = f"DiscordBot ({site.scheme}://{site.netloc}, {own}) " if _DISCORD.fullmatch(host) else ""
    return f"{form}Turnstream/{own}"


def _post(parts: Url, address: str, body: bytes, headers: dict[str, str]) -> tuple[int, str]:
    """The status and the Retry-After. A redirect could lead anywhere, and the answer's body is of no use."""
    name = (parts.host or "").strip("[]")
    connection = (
        HTTPSConnection(address, parts.port or 443, timeout=TIMEOUT_SECONDS, server_hostname=name)
        if parts.scheme == "https"
        else HTTPConnection(address, parts.port or 80, timeout=TIMEOUT_SECONDS)
    )
    with closing(connection):
        connection.connect()
        with cut_off_after(TIMEOUT_SECONDS, connection.sock):
            connection.request("POST", parts.request_uri, body, headers, preload_content=False)
            with closing(connection.getresponse()) as response:
                return response.status, response.headers.get("Retry-After", "")


def _seconds(retry_after: str) -> float:
    """RFC 9110, 10.2.3: a number of seconds, or a date."""
    try:
        return Retry(retry_after_max=LONGEST_WAIT_SECONDS).parse_retry_after(retry_after)
    except (InvalidHeader, ValueError, OverflowError):
        return 0


def payload(message: Message, notice: NoticeText) -> bytes:
    # A zero-width space keeps "@everyone" from pinging, and a name from becoming a link.
    inert = notice.text.replace("@", "@\u200b").replace("://", ":\u200b//")
    for_discord = re.sub(r"([\\*_~`|<>#\[\]-])", r"\\\1", inert)
    return to_json(
        {
            "content": f"{for_discord} {notice.link}",
            "allowed_mentions": {"parse": []},
            "text": f"{html.escape(inert, quote=False)} {notice.link}",
            "mrkdwn": False,
            "notice": {"kind": message.kind, "match": message.match, "occasion": message.occasion},
        }
    )
