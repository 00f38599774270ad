"""Try a failed row again after ever longer waits, then set it aside, so that it blocks no other.

The row's model has a `failures` count, and a column that holds the time of its next try.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import FloatField, QuerySet

from foundation import failures

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backoff:
    """The wait doubles with each failure. A row that is set aside is still tried rarely, so that a fix reaches it."""

    first_wait: timedelta
    set_aside_after: int  # failures in a row
    set_aside_wait: timedelta

    def wait(self, count: int) -> timedelta:
        if count >= self.set_aside_after:
            return self.set_aside_wait
        return self.first_wait * (1 << (count - 1))


OUR_FAULT = Backoff(timedelta(seconds=1), failures.FLAGGED_AFTER, timedelta(minutes=10))
OUTSIDE_SERVER = Backoff(timedelta(seconds=30), 7, timedelta(minutes=30))


def try_later(
    rows: QuerySet[Any],
    now: datetime,
    backoff: Backoff = OUR_FAULT,
    *,
    column: str = "wake_at",
    at_least: timedelta = timedelta(),
) -> None:
    """Count one more failure of each row, and put off its next try. A float column gets a timestamp."""
    holds_timestamp = isinstance(rows.model._meta.get_field(column), FloatField)
    counts = set(rows.values_list("failures", flat=True))
    for before in sorted(counts, reverse=True):  # highest first, so that no row is counted twice
        count = min(before + 1, backoff.set_aside_after)
        next_try = now + max(backoff.wait(count), at_least)
        stored = next_try.timestamp() if holds_timestamp else next_try
        rows.filter(failures=before).update(failures=count, **{column: stored})


@contextmanager
def try_later_if_it_fails(rows: QuerySet[Any], now: datetime, label: str, *, column: str = "wake_at") -> Iterator[None]:
    """Log an error in the block and `try_later`. A database that is down is no fault of the row, so that is raised.

    Use it outside the block's transaction.
    """
    try:
        yield
    except Exception as error:
        if failures.is_database_down(error):
            raise
        logger.error("%s: %s", label, failures.describe(error))
        try_later(rows, now, column=column)
