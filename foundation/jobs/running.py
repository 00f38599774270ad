"""Run jobs in a worker: when a hint comes, and on the worker's own timer when hints stop coming."""

import logging
import math
import threading
import time

from django.db import close_old_connections, connection
from django.utils import timezone

from foundation import failures
from foundation.db import sql
from foundation.jobs import hints
from foundation.jobs.registry import JOBS, Job

logger = logging.getLogger(__name__)

HINT_LATE_AFTER = 1.0  # seconds: added to a job's period, it stays well under what the clocks take for an outage
SWEEP_CHECK_SECONDS = 0.25


class QueueRunner:
    """Runs the jobs of one queue in this process, one at a time."""

    def __init__(self, queue: str) -> None:
        self.queue = queue
        self._busy = threading.Lock()
        self._stopping = threading.Event()
        self._began_at: dict[str, float] = {}  # by the system clock, as hints are dated
        self._sweep_at: dict[str, float] = {}  # by the monotonic clock

    def run_for_hint(self, job: Job, sent_at: float = math.inf) -> None:
        """Skip a hint that was sent before the job's last run began. So a backlog of hints costs one run."""
        with self._busy:
            if sent_at < self._began_at.get(job.name, 0) <= time.time():
                return
            self._sweep_at[job.name] = time.monotonic() + job.every + HINT_LATE_AFTER
            if self._run(job):
                hints.hint_now(job.name)  # the rest waits behind the other jobs of this queue

    def sweep(self) -> bool:
        """Run each job whose hint from beat is overdue. Says whether any has more to do."""
        has_more = False
        for job in JOBS.values():
            if job.queue != self.queue:
                continue
            with self._busy:
                now = time.monotonic()
                if now < self._sweep_at.setdefault(job.name, now + job.every + HINT_LATE_AFTER):
                    continue
                if self._run(job):
                    has_more = True
                else:
                    self._sweep_at[job.name] = now + job.every
        return has_more

    def sweep_until_stopped(self) -> None:
        while not self._stopping.wait(SWEEP_CHECK_SECONDS):
            while self.sweep():
                pass
            connection.close()  # this thread is idle nearly always

    def stop(self) -> None:
        """Start no more jobs."""
        self._stopping.set()

    def wait_until_idle(self, seconds: float) -> None:
        if self._busy.acquire(timeout=seconds):
            self._busy.release()

    def _run(self, job: Job) -> bool:
        if self._stopping.is_set():
            return False
        self._began_at[job.name] = time.time()
        try:
            sql.drop_dead_connection()
            return job.work(timezone.now())
        except Exception as error:
            if failures.is_database_down(error):
                logger.warning("%s waits for the database (%s).", job.name, type(error).__name__)
            else:
                logger.error("%s failed: %s", job.name, failures.describe(error))
            return False
        finally:
            close_old_connections()
