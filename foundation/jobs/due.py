"""Timers stored as rows. Works through those that are due; a row that keeps failing blocks no other."""

from collections.abc import Callable
from datetime import datetime
from time import monotonic
from typing import Any

from django.db import models

from foundation import failures
from foundation.jobs.retries import try_later_if_it_fails

STALE_AFTER = 1.0  # seconds: a step may start clocks from `now`, so the rest wait for a run with a fresh one


class Timed(models.Model):
    wake_at = models.DateTimeField(null=True, blank=True, db_index=True, editable=False)
    failures = models.PositiveSmallIntegerField(default=0, editable=False)

    class Meta:
        abstract = True

    @property
    def is_flagged(self) -> bool:
        return self.failures >= failures.FLAGGED_AFTER


def work_through(rows: models.QuerySet[Any], step: Callable[[Any], object], now: datetime, limit: int = 50) -> bool:
    """Call `step(pk)` for each `Timed` row that is due; says whether more may be.

    The step opens its own transaction, takes its lock, checks that the work is still due and moves `wake_at` on.
    """
    due = list(rows.filter(wake_at__lte=now).order_by("wake_at").values_list("pk", "failures")[:limit])
    began = monotonic()
    for pk, failed_before in due:
        if monotonic() - began > STALE_AFTER:
            return True
        row = rows.model._default_manager.filter(pk=pk)
        with try_later_if_it_fails(row, now, f"{rows.model.__name__} {pk} failed"):
            step(pk)
            if failed_before:
                row.update(failures=0)
    return len(due) == limit
