"""The queue of threads that want to write to SQLite. They go in the order in which they came, but play comes first."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

HEAD_START = 0.5  # seconds: nobody passes a writer that has waited for longer than this

_head_start = ContextVar("head_start", default=0.0)


@contextmanager
def ahead_of_other_writers() -> Iterator[None]:
    """For short writes that a player waits for. It changes nothing on PostgreSQL."""
    token = _head_start.set(HEAD_START)
    try:
        yield
    finally:
        _head_start.reset(token)


class _Waiter(NamedTuple):
    since: float
    called: threading.Event


class WriterQueue:
    def __init__(self) -> None:
        self.waiting: list[_Waiter] = []
        self._is_taken = False
        self._guard = threading.Lock()

    def wait_for_turn(self, seconds: float) -> bool:
        """Says whether the turn came in time. If it did, the caller must call `end_turn`."""
        with self._guard:
            if not self._is_taken:
                self._is_taken = True
                return True
            waiter = _Waiter(time.monotonic() - _head_start.get(), threading.Event())
            self.waiting.append(waiter)
        has_turn = False
        try:
            has_turn = waiter.called.wait(seconds)
        finally:
            if not has_turn:
                self._give_up(waiter)
        return has_turn

    def end_turn(self) -> None:
        """The turn is handed on directly, so that this thread cannot take it again before the others."""
        with self._guard:
            if not self.waiting:
                self._is_taken = False
                return
            first = min(self.waiting, key=lambda waiter: waiter.since)
            self.waiting.remove(first)
            first.called.set()

    def _give_up(self, waiter: _Waiter) -> None:
        with self._guard:
            if waiter in self.waiting:
                self.waiting.remove(waiter)
                return
        self.end_turn()  # it came at the last moment
