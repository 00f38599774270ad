"""A bare HTTP client for loopback. It shares the cores with the server, so it must cost next to nothing."""

import asyncio
from typing import Any

import msgspec


class Connection:
    """One kept-alive connection to the API, as one account."""

    def __init__(self, port: int, token: str) -> None:
        self._port = port
        self._headers = f"HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"

    async def open(self) -> "Connection":
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self._port, limit=2**22)
        return self

    def close(self) -> None:
        self._writer.close()

    async def get(self, path: str, shape: Any = Any) -> Any:
        return await self._call("GET", path, b"", shape)

    async def post(self, path: str, body: object, shape: Any = Any) -> Any:
        return await self._call("POST", path, msgspec.json.encode(body), shape)

    async def _call(self, method: str, path: str, body: bytes, shape: Any) -> Any:
        self._writer.write(
            f"{method} /api/v1/{path} {self._headers}Content-Length: {len(body)}\r\n\r\n".encode() + body
        )
        head = await self._reader.readuntil(b"\r\n\r\n")
        reply = await self._reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0]))
        if not head.startswith(b"HTTP/1.1 20"):
            raise RuntimeError(f"{method} {path}: {head[9:12].decode()} {reply[:200].decode()}")
        return msgspec.json.decode(reply, type=shape)
