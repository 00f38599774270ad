"""Celery workers and beat as threads of this process: one worker for each queue, so that none waits for another."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial

from celery import beat
from celery.worker import WorkController, state
from django.db import connection

from slowplay.server.celery_app import RUNNERS, HintingScheduler, make_app

logger = logging.getLogger(__name__)

DRAIN_SECONDS = 10

Loop = Callable[[], object]


class WorkerThreads:
    def __init__(self, queues: Iterable[str], *, with_beat: bool) -> None:
        self._runners = [RUNNERS[queue] for queue in queues]
        self._threads: dict[str, threading.Thread] = {}
        self._stopping = threading.Event()
        # For each thread's name, what makes its loop.
        self._builders: dict[str, Callable[[], Loop]] = {}
        for runner in self._runners:
            self._builders[runner.queue] = partial(_worker, runner.queue)
            self._builders[f"{runner.queue} sweep"] = partial(_sweep, runner.queue)
        if with_beat:
            self._builders["beat"] = _beat

    def start(self) -> None:
        for name in self._builders:
            self._start(name)

    def revive(self) -> None:
        for name, thread in self._threads.items():
            if not (thread.is_alive() or self._stopping.is_set()):
                logger.warning("The %s thread ended; starting another.", name)
                self._start(name)

    def stop(self) -> None:
        """Wait for the jobs that are running. One that takes too long loses only an open transaction.

        The threads end with the process. An idle Celery worker would take up to four seconds to end by itself.
        """
        self._stopping.set()
        state.should_stop = 0  # type: ignore[assignment]  # the exit code that Celery's own SIGTERM handler sets
        for runner in self._runners:
            runner.stop()
        give_up = time.monotonic() + DRAIN_SECONDS
        for runner in self._runners:
            runner.wait_until_idle(max(0, give_up - time.monotonic()))

    def run_until_stopped(self, parent: int | None = None) -> None:
        """Until a signal, or until the parent process is gone."""
        for stop_signal in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop_signal, lambda *_: self._stopping.set())
        connection.close()
        self.start()
        while not self._stopping.wait(0.5) and parent in (None, os.getppid()):
            self.revive()
        self.stop()

    def _start(self, name: str) -> None:
        self._threads[name] = threading.Thread(target=self._builders[name](), name=name, daemon=True)
        self._threads[name].start()


def _beat() -> Loop:
    return beat.Service(make_app(), scheduler_cls=HintingScheduler).start


def _sweep(queue: str) -> Loop:
    return RUNNERS[queue].sweep_until_stopped


def _worker(queue: str) -> Loop:
    # An app each, since a worker chooses its queues on the app. Celery looks tasks up on the default one.
    app = make_app()
    app.set_default()
    worker = WorkController(
        app=app,
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        use_eventloop=False,  # Celery keeps one event loop for the whole process
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    return worker.start
