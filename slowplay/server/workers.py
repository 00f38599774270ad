"""Celery workers and beat as threads of this process: one worker for each queue, so that none waits for another."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Iterable
from typing import Any

from celery import beat
from celery.worker import WorkController, state
from celery.worker.consumer import Consumer
from django.db import connection

from foundation.jobs.hints import RECONNECT_SECONDS, hint_now
from slowplay.celery import make_app

logger = logging.getLogger(__name__)

BEAT = "beat"
DRAIN_SECONDS = 10


class Crew:
    def __init__(self, queues: Iterable[str], *, with_beat: bool) -> None:
        self._roles = [*queues, BEAT] if with_beat else list(queues)
        self._threads: dict[str, threading.Thread] = {}
        self._beat: beat.Service | None = None
        self._stopping = threading.Event()

    def start(self) -> None:
        for role in self._roles:
            self._start(role)

    def revive(self) -> None:
        for role, thread in self._threads.items():
            if not (thread.is_alive() or self._stopping.is_set()):
                logger.warning("The %s thread ended; starting another.", role)
                self._start(role)

    def stop(self) -> None:
        """Let each worker finish its task. One that cannot loses only an open transaction."""
        self._stopping.set()
        state.should_stop = 0  # type: ignore[assignment]  # the exit code that Celery's own SIGTERM handler sets
        if self._beat:
            self._beat.stop()
        give_up = time.monotonic() + DRAIN_SECONDS
        for thread in self._threads.values():
            thread.join(max(0, give_up - time.monotonic()))

    def run_until_stopped(self, parent: int | None = None) -> None:
        """Until a signal, or until the parent process is gone."""
        for stop_signal in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop_signal, lambda *_: self._stopping.set())
        connection.close()
        self.start()
        while not self._stopping.wait(0.5) and parent in (None, os.getppid()):
            self.revive()
        self.stop()

    def _start(self, role: str) -> None:
        if role == BEAT:
            self._beat = beat.Service(make_app(), max_interval=1, scheduler_cls=_HintingScheduler)
        service = self._beat if role == BEAT and self._beat else _worker(role)
        self._threads[role] = threading.Thread(target=service.start, name=role, daemon=True)
        self._threads[role].start()


class _HintingScheduler(beat.Scheduler):
    """Celery's own would block on a dead broker, back off for up to 30 s, and log a traceback for each message."""

    producer: Any = None

    def setup_schedule(self) -> None:
        super().setup_schedule()
        for name in self.schedule:  # or a site that restarts often would never come to its rare jobs
            hint_now(name)

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        hint_now(str(entry.name))


class _EagerConsumer(Consumer):
    """Celery's own waits ever longer between tries, up to 30 s, and has no setting for it."""

    def ensure_connected(self, conn: Any) -> Any:
        def note(error: Exception, interval: float) -> None:
            logger.warning("A worker waits for the broker (%s).", type(error).__name__)

        pace = dict.fromkeys(("interval_start", "interval_step", "interval_max"), RECONNECT_SECONDS)
        return conn.ensure_connection(note, callback=state.maybe_shutdown, **pace)


def _worker(queue: str) -> WorkController:
    # An app each, since a worker chooses its queues on the app. Celery looks tasks up on the default one.
    app = make_app()
    app.set_default()
    return WorkController(
        app=app,
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        queues=[queue],
        consumer_cls=_EagerConsumer,
        pool_cls="solo",
        concurrency=1,
        use_eventloop=False,  # Celery keeps one event loop for the whole process
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
