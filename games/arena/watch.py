"""Says whose code a worker is running. The memory is shared, so the arena can read it if the worker hangs or dies."""

import ctypes
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Watch(ctypes.Structure):
    _fields_ = (
        ("is_running", ctypes.c_bool),
        ("is_loading", ctypes.c_bool),
        ("entrant", ctypes.c_int),
        ("since", ctypes.c_double),  # by time.monotonic
    )


_watch = Watch()


def report_to(shared: Watch) -> None:
    global _watch
    _watch = shared


@contextmanager
def running(entrant: int, *, loading: bool = False) -> Iterator[None]:
    _watch.entrant, _watch.is_loading, _watch.since = entrant, loading, time.monotonic()
    _watch.is_running = True
    try:
        yield
    finally:
        _watch.is_running = False
