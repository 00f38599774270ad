"""Where held requests wait for their topics. Everything here runs on the event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

REMEMBERED_TOPICS = 20_000


class WaitingRoom:
    def __init__(self) -> None:
        self._waiting: dict[str, set[asyncio.Future[bool]]] = {}
        # A topic may be woken between a view's look and its wait, so recent wake-ups are numbered and kept.
        self._wakings = 0
        self._last_woken: dict[str, int] = {}
        self._forgotten_up_to = 0
        self._closed = False

    def mark(self) -> int:
        return self._wakings

    def wake(self, topics: list[str] | None) -> None:
        """None wakes everybody: wake-ups may have been missed."""
        self._wakings += 1
        if topics is None or len(self._last_woken) > REMEMBERED_TOPICS:
            self._last_woken.clear()
            self._forgotten_up_to = self._wakings
        self._last_woken.update(dict.fromkeys(topics or (), self._wakings))
        for topic in self._waiting if topics is None else topics:
            for waiter in self._waiting.get(topic, ()):
                _settle(waiter, True)

    def close(self) -> None:
        """Send every held reply now, so that the server can stop."""
        self._closed = True
        for waiters in self._waiting.values():
            for waiter in waiters:
                _settle(waiter, False)

    async def wait(self, topics: list[str], mark: int, until: float, hung_up: Callable[[], Awaitable[Any]]) -> bool:
        """Whether a topic was woken after `mark`, before `until` on the loop's clock and before the caller left."""
        loop = asyncio.get_running_loop()
        if self._closed or loop.time() >= until:
            return False
        if any(self._last_woken.get(topic, self._forgotten_up_to) > mark for topic in topics):
            return True
        waiter: asyncio.Future[bool] = loop.create_future()
        timer = loop.call_at(until, _settle, waiter, False)
        watcher = asyncio.ensure_future(hung_up())
        watcher.add_done_callback(lambda _: _settle(waiter, False))
        for topic in topics:
            self._waiting.setdefault(topic, set()).add(waiter)
        try:
            return await waiter
        finally:
            timer.cancel()
            watcher.cancel()
            for topic in set(topics):
                self._waiting[topic].discard(waiter)
                if not self._waiting[topic]:
                    del self._waiting[topic]


def _settle(waiter: asyncio.Future[bool], woken: bool) -> None:
    if not waiter.done():
        waiter.set_result(woken)
