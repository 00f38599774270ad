"""The ASGI front. Django runs on a few threads that keep their connections; a waiting request holds neither.

A view that has nothing to say yet marks its reply with `long_poll.hold`. The gateway keeps that reply back, asks the
view again whenever one of its topics is woken, and sends the last reply when time is up. A `Download` is sent in parts.
"""

import asyncio
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, MutableMapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import msgspec
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from foundation.db import sql
from foundation.http import long_poll
from foundation.http.downloads import Download
from foundation.refusals import Refusal
from slowplay import errors
from slowplay.server.lanes import Lanes
from slowplay.server.waiting import WaitingRoom

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

SLOW_FAILURE = 1.5  # seconds: longer than a deadlock takes to be found, shorter than connecting takes to time out


@dataclass(slots=True)
class Reply:
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    hold: long_poll.Hold | None = None
    download: Download | None = None  # in place of the body


class Gateway:
    def __init__(self, room: WaitingRoom) -> None:
        self._django = WSGIHandler()
        self._threads = ThreadPoolExecutor(settings.WEB_THREADS, thread_name_prefix="web")
        self._lanes = Lanes(settings.WEB_THREADS)
        self._room = room
        self._crowds: Counter[str] = Counter()
        self._timed_out_at = 0.0
        self._downloading = asyncio.Lock()  # all downloads take turns on one thread, and leave the others to play

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ = _environ(scope)
        try:
            reply = await self._answer(environ, await _read_body(environ, receive), receive)
        except Refusal as refusal:
            headers = [("Content-Type", "application/json"), ("Connection", "close")]
            headers += [("Retry-After", str(refusal.retry_after))] if refusal.retry_after else []
            reply = Reply(refusal.status, headers, msgspec.json.encode(refusal.body()))
        except ConnectionAbortedError:
            return
        await send({"type": "http.response.start", "status": reply.status, "headers": _encoded_headers(reply)})
        if reply.download:
            await self._send_parts(reply.download, receive, send)
        await send({"type": "http.response.body", "body": reply.body})

    async def _send_parts(self, download: Download, receive: Receive, send: Send) -> None:
        """If a part fails, the connection is cut, so that half a file is not taken for a whole one."""
        loop, parts = asyncio.get_running_loop(), iter(download)
        hung_up = asyncio.ensure_future(receive())
        try:
            while not hung_up.done():
                async with self._downloading:
                    part = await loop.run_in_executor(self._threads, _next_part, parts)
                if part is None:
                    break
                await send({"type": "http.response.body", "body": part, "more_body": True})
        finally:
            hung_up.cancel()
            await loop.run_in_executor(self._threads, download.close)

    async def _answer(self, environ: dict[str, Any], body: bytes, receive: Receive) -> Reply:
        began = asyncio.get_running_loop().time()
        mark = self._room.mark()
        reply = await self._run_view(environ, body)
        if not reply.hold:
            return reply
        # Counted here, on the loop, because views that run side by side would each see room for one more.
        crowd = reply.hold.crowd
        if crowd and self._crowds[crowd.key] >= crowd.most:
            if crowd.refusal:
                raise crowd.refusal
            return reply
        with self._counted_in(crowd):
            while reply.hold and await self._room.wait(reply.hold.topics, mark, began + reply.hold.seconds, receive):
                environ[long_poll.ASKED_AGAIN] = reply.hold
                mark = self._room.mark()
                reply = await self._run_view(environ, body)
        return reply

    @contextmanager
    def _counted_in(self, crowd: long_poll.Crowd | None) -> Iterator[None]:
        key = crowd.key if crowd else ""
        self._crowds[key] += 1
        try:
            yield
        finally:
            self._crowds[key] -= 1
            if not self._crowds[key]:
                del self._crowds[key]

    async def _run_view(self, environ: dict[str, Any], body: bytes) -> Reply:
        loop, queued_at = asyncio.get_running_loop(), time.monotonic()
        async with self._lanes.turn_of(environ["REQUEST_METHOD"], environ["PATH_INFO"]):
            return await loop.run_in_executor(self._threads, self._take_turn, environ, body, queued_at)

    def _take_turn(self, environ: dict[str, Any], body: bytes, queued_at: float) -> Reply:
        """Run the request, or answer 503 at once if one ahead of it has just timed out on the database.

        Otherwise each queued request would wait for a timeout of its own.
        """
        if queued_at < self._timed_out_at:
            response = errors.unavailable(environ["PATH_INFO"])
            return Reply(response.status_code, list(response.items()), response.content)
        began = time.monotonic()
        reply = self._ask_django(environ, body)
        if reply.status == 503 and time.monotonic() - began > SLOW_FAILURE:
            self._timed_out_at = time.monotonic()
        return reply

    def _ask_django(self, environ: dict[str, Any], body: bytes) -> Reply:
        reply = Reply(500, [], b"")

        def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            reply.status, reply.headers = int(status[:3]), headers

        environ = {**environ, "wsgi.input": BytesIO(body), "CONTENT_LENGTH": str(len(body))}
        sql.drop_dead_connection()
        response = self._django(environ, start_response)
        if isinstance(response, Download):
            reply.download = response
            return reply
        try:
            reply.body = b"".join(response)
        finally:
            response.close()
        reply.hold = environ.get(long_poll.HOLD) if reply.status < 300 else None
        return reply


def _next_part(parts: Iterator[bytes]) -> bytes | None:
    sql.drop_dead_connection()
    return next(parts, None)


def _environ(scope: Message) -> dict[str, Any]:
    host, port = scope.get("server") or ("localhost", 80)
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "REMOTE_ADDR": (scope.get("client") or ("",))[0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope["headers"]:
        if b"_" in name:  # it could pass for a header that a proxy vouches for
            continue
        key = name.decode("latin-1").upper().replace("-", "_")
        key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
        text = value.decode("latin-1")
        environ[key] = f"{environ[key]}{'; ' if name == b'cookie' else ','}{text}" if key in environ else text
    return environ


async def _read_body(environ: dict[str, Any], receive: Receive) -> bytes:
    body = bytearray()
    _check_size(int(environ.get("CONTENT_LENGTH", 0)))
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionAbortedError
        body += message.get("body", b"")
        _check_size(len(body))
        if not message.get("more_body"):
            return bytes(body)


def _check_size(size: int) -> None:
    if size > settings.MAX_UPLOAD_BYTES:
        raise Refusal(413, "too_large", f"A request may carry at most {settings.MAX_UPLOAD_BYTES // 2**20} MB.")


def _encoded_headers(reply: Reply) -> list[tuple[bytes, bytes]]:
    headers = [(name.lower().encode("latin-1"), value.strip().encode("latin-1")) for name, value in reply.headers]
    if reply.body and all(name != b"content-length" for name, _ in headers):
        headers.append((b"content-length", b"%d" % len(reply.body)))
    return headers
