"""Shares out the web threads, so that a move never waits for a page. A request that waits here holds no thread."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

THREADS_KEPT_FOR_PLAY = 2

# Not Django's resolver, which is too slow for the event loop. A test ties these patterns to the routes' names.
_PLAY = re.compile(r"(GET|POST) /api/v1/turns/|POST /api/v1/(matches/[^/]+/)?moves/|POST /matches/[^/]+/")
_REPLAY = re.compile(r"/matches/[^/]+/replay/")


class Lanes:
    def __init__(self, threads: int) -> None:
        self._other_requests = asyncio.Semaphore(max(1, threads - THREADS_KEPT_FOR_PLAY))
        # Replays only compute, so side by side they would be no quicker, and would slow everything else.
        self._replays = asyncio.Lock()

    @asynccontextmanager
    async def turn_of(self, method: str, path: str) -> AsyncIterator[None]:
        if _PLAY.fullmatch(f"{method} {path}"):
            yield
        elif _REPLAY.fullmatch(path):
            async with self._replays, self._other_requests:
                yield
        else:
            async with self._other_requests:
                yield
