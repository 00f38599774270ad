"""Background work. A job takes no message: it asks the database what is due, so running it again is harmless."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.db import close_old_connections
from django.utils import timezone

from foundation import failures
from foundation.db import sql

logger = logging.getLogger(__name__)

# Turns; slow thinking; the director and the ledger; other people's servers; work that may take minutes.
QUEUES = ("referee", "bots", "chores", "mail", "rebuilds")

# Given the time, does a bounded share of what is due and says whether more may be left.
Work = Callable[[datetime], bool]


@dataclass(frozen=True)
class Job:
    name: str
    queue: str
    every: float
    work: Work

    def as_task(self) -> Callable[[float], None]:
        began = 0.0

        def task(sent_at: float = math.inf) -> None:
            nonlocal began
            # A run that began after the hint was sent has seen to it. So a backlog costs one run of each job,
            # and no hint needs to expire, which could starve a job behind a slow one.
            if not sent_at < began <= time.time():
                began = time.time()
                self._run()

        return task

    def _run(self) -> None:
        from foundation.jobs.hints import hint_now

        try:
            sql.drop_dead_connection()
            if self.work(timezone.now()):
                hint_now(self.name)  # behind the other jobs of this queue
        except Exception as error:
            if failures.is_database_down(error):
                logger.warning("%s waits for the database (%s).", self.name, type(error).__name__)
            else:
                logger.error("%s failed: %s", self.name, failures.describe(error))
        finally:
            close_old_connections()


JOBS: dict[str, Job] = {}


def job(name: str, *, queue: str, every: float) -> Callable[[Work], Work]:
    """Make a Celery task that runs on `hint(name)`, and from beat `every` so many seconds in case a hint was lost."""

    def register(work: Work) -> Work:
        JOBS[name] = Job(name, queue, every, work)
        return work

    return register
