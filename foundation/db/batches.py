"""Working through very many rows."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")

USUAL_THRESHOLD = 10_000  # new objects between collections; at Python's own 700 they take a tenth of the time


def batches(items: Iterable[Item], size: int = 900) -> Iterator[list[Item]]:
    """Split the items into batches. By default each is small enough for one query's parameters."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """Collect garbage less often.

    A replay makes millions of small lists and no cycles, so frequent collections only slow it.
    """
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(USUAL_THRESHOLD)
