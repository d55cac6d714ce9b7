"""Posts a notice to a player's webhook, signed, in a form that Discord and Slack both take."""

import hmac
import html
import re
import socket
from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import urllib3
from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

from domain.codec import to_json
from domain.contract.refusal import InvalidRequest
from events.people.outbox import Message
from events.store import clock
from workers.notices.texts import NoticeText

MAX_URL_LENGTH = 500
_TIMEOUT_SECONDS = 5
# These IPv6 ranges carry an IPv4 address in their last 32 bits.
_CARRIERS = [ip_network("::/96"), ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96")]


class Undeliverable(Exception):
    pass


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
        parts, address = self.destination(url)
        body, time = payload(message, notice), clock.now() // 1000
        signature = hmac.new(secret.encode(), b"%d.%s" % (time, body), "sha256").hexdigest()
        headers = {
            "Host": parts.netloc or "",
            "Content-Type": "application/json",
            "User-Agent": "Turnstream",
            "Turnstream-Signature": f"t={time},v1={signature}",
        }
        pool = (
            urllib3.HTTPSConnectionPool(address, parts.port or 443, server_hostname=parts.host)
            if parts.scheme == "https"
            else urllib3.HTTPConnectionPool(address, parts.port or 80)
        )
        with pool:
            # A redirect could lead anywhere, and the answer's body is of no use.
            response = pool.urlopen(
                "POST",
                parts.request_uri,
                body,
                headers,
                retries=False,
                redirect=False,
                assert_same_host=False,
                timeout=_TIMEOUT_SECONDS,
                preload_content=False,
            )
            response.close()
        if response.status >= 300:
            raise Undeliverable(f"The webhook answered {response.status}")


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
