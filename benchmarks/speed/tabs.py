"""A browser's tab on a match, without the browser: it makes the requests that the page's script makes.

Today's script is api/static/match/live.js and play.js. The release's is its api/static/play.js.
"""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator
from html import unescape
from typing import Any

import httpx
from flask_compress.compat import compression

from benchmarks.speed.sides import BROWSER_HEADERS

_CHUNK_FRAMING = 8
_PATIENCE_SECONDS = 30


class Tab:
    def __init__(self, url: str, cookie: tuple[str, str], match_id: str) -> None:
        self._http = httpx.AsyncClient(
            base_url=url, headers=BROWSER_HEADERS, timeout=_PATIENCE_SECONDS, trust_env=False
        )
        self._http.cookies.set(*cookie, domain="127.0.0.1")
        self._path, self._drawn = f"/matches/{match_id}", asyncio.Event()
        self._html = ""
        self.bytes = 0
        """All that it has received, with headers."""
        self.shown_at = 0.0

    async def open(self) -> None:
        self._page = await self._send("GET", self._path)
        self._show(self._page)
        self._following = asyncio.create_task(self._follow())
        self._following.add_done_callback(lambda _: self._drawn.set())

    async def close(self) -> None:
        self._following.cancel()
        await asyncio.wait([self._following])
        await self._http.aclose()

    async def shows(self, version: int) -> None:
        """Until the page has this version or a later one, and no dice are rolling."""
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while int(self._data("version")) < version or self._data("waiting") == "chance":
                if self._following.done():
                    raise RuntimeError("The stream has ended.") from self._following.exception()
                self._drawn.clear()
                await self._drawn.wait()

    async def play(self, action: Any) -> None:
        form = self._html[self._html.index('<form id="actions"') :].partition("</form>")[0]
        fields = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)">', form))
        fields |= {"plays": json.dumps([action]), "csrf_token": self._token() or fields["csrf_token"]}
        await self._send("POST", f"{self._path}/actions?part=1", fields)

    async def _follow(self) -> None:
        raise NotImplementedError

    def _token(self) -> str | None:
        return (found := re.search(r'name="csrf-token" content="([^"]+)"', self._page)) and found[1]

    def _data(self, name: str) -> str:
        return unescape(re.search(rf'data-{name}="([^"]*)"', self._attributes)[1])

    def _show(self, html: str) -> None:
        self._html, self.shown_at = html, time.perf_counter()
        self._attributes = re.search(r'<div id="match"[^>]*>', html)[0]
        self._drawn.set()

    async def _send(self, method: str, path: str, fields: dict[str, str] | None = None) -> str:
        answer = (await self._http.request(method, path, data=fields)).raise_for_status()
        self.bytes += answer.num_bytes_downloaded + _header_bytes(answer)
        # httpx unpacks the other encodings.
        is_zstd = answer.headers.get("Content-Encoding") == "zstd"
        return compression.zstd.decompress(answer.content).decode() if is_zstd else answer.text

    async def _messages(self, path: str) -> AsyncIterator[str]:
        async with self._http.stream("GET", path) as answer:
            counted, text = 0, ""
            self.bytes += _header_bytes(answer.raise_for_status())
            async for chunk in answer.aiter_text():
                self.bytes += answer.num_bytes_downloaded - counted + _CHUNK_FRAMING
                counted, (*messages, text) = answer.num_bytes_downloaded, (text + chunk).split("\n\n")
                for message in messages:
                    if message.startswith("data: "):
                        yield message.removeprefix("data: ")


class TodaysTab(Tab):
    async def _follow(self) -> None:
        lines, pictures = list[str](), set[str]()
        async for message in self._messages(f"{self._data('live')}?seat={self._data('seat')}"):
            if patch := json.loads(message).get("patch"):
                lines = [
                    line
                    for item in patch
                    for line in ([item] if isinstance(item, str) else lines[item[0] : item[0] + item[1]])
                ]
                self._show("\n".join(lines))
                for address in (
                    set(re.findall(r'<image href="([^"]+)"', message.replace("\\", ""))) - pictures
                ):
                    pictures.add(address)
                    await self._send("GET", address)


class ReleasesTab(Tab):
    """Its stream only says that something changed, and it then fetches the page's main part."""

    _is_posting = _is_drawing = False
    _latest: str | None = None
    _requests = 0

    async def play(self, action: Any) -> None:
        self._is_posting = True
        await super().play(action)
        await self._redraw()
        self._is_posting = False
        await self._catch_up()

    async def _follow(self) -> None:
        async with asyncio.TaskGroup() as drawings:
            async for stamp in self._messages(self._data("bell")):
                self._latest = stamp
                drawings.create_task(self._catch_up())

    async def _catch_up(self) -> None:
        while not (self._is_posting or self._is_drawing) and self._latest not in (None, self._data("stamp")):
            self._is_drawing, self._latest = True, None
            await self._redraw()
            self._is_drawing = False

    async def _redraw(self) -> None:
        self._requests = own = self._requests + 1
        html = await self._send("GET", f"{self._path}?seat={self._data('seat')}&part=1")
        if own == self._requests:
            self._show(html)


def _header_bytes(answer: httpx.Response) -> int:
    status_line = len(f"HTTP/1.1 200 {answer.reason_phrase}\r\n\r\n")
    return status_line + sum(len(name) + len(value) + 4 for name, value in answer.headers.raw)
