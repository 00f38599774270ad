"""The Celery app. It carries only hints, so it is set up to fail fast and to keep nothing."""

import logging
import math
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from celery import Celery, beat
from celery.worker import state
from celery.worker.consumer import Consumer
from django.conf import settings
from kombu import Exchange, Queue

from foundation import redis_connection
from foundation.jobs import hints
from foundation.jobs.registry import JOBS, QUEUES, Job
from foundation.jobs.running import QueueRunner

logger = logging.getLogger(__name__)

RUNNERS = {queue: QueueRunner(queue) for queue in QUEUES}


def make_app() -> Celery:
    # Without Celery's Django fix-up, which would reconnect to the database around every task.
    app = Celery("slowplay", fixups=[], set_as_current=False)
    app.conf.update(
        **_broker(),
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_queues=[Queue(name, Exchange(name), routing_key=name) for name in QUEUES],
        task_default_queue=QUEUES[0],
        task_routes={job.name: {"queue": job.queue} for job in JOBS.values()},
        task_ignore_result=True,
        task_publish_retry=False,
        worker_consumer=f"{__name__}:EagerConsumer",
        worker_prefetch_multiplier=0,
        worker_enable_remote_control=bool(settings.REDIS_URL),  # for `celery inspect`
        worker_hijack_root_logger=False,  # our formatter keeps secrets out of the log
        worker_cancel_long_running_tasks_on_connection_loss=True,  # none is acknowledged late, so none is cancelled
        beat_scheduler=f"{__name__}:HintingScheduler",
        beat_max_loop_interval=1,
    )
    for job in JOBS.values():
        app.task(name=job.name, shared=False, lazy=False)(_task_of(job))
    return app


def _task_of(job: Job) -> Callable[[float], None]:
    def task(sent_at: float = math.inf) -> None:
        RUNNERS[job.queue].run_for_hint(job, sent_at)

    return task


def _broker() -> dict[str, Any]:
    if not settings.REDIS_URL:
        return {"broker_url": "memory://localhost/", "broker_transport_options": {"polling_interval": 0.01}}
    address = redis_connection.read_url(settings.REDIS_URL)
    host = f"[{address.host}]" if ":" in address.host else address.host
    login = ":".join(quote(part or "", safe="") for part in (address.username, address.password))
    options = {
        "socket_timeout": 3,  # a consumer blocks on Redis for a second at a time
        "socket_connect_timeout": 0.5,
        "health_check_interval": 3,  # finds a Redis that vanished without hanging up
        "ack_emulation": False,
    }
    return {
        "broker_url": f"redis://{login}@{host}:{address.port}/{address.db}",
        "broker_use_ssl": address.tls,
        "broker_transport_options": options,
    }


class HintingScheduler(beat.Scheduler):
    """Hints every job at start, and then once in each of its periods.

    Celery's own scheduler blocks on a dead broker, and stops for an hour if the system clock is set back an hour.
    """

    producer: Any = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._due_at = dict.fromkeys(JOBS, -math.inf)
        super().__init__(*args, **kwargs)

    def tick(self, *args: Any, **kwargs: Any) -> float:
        """Returns the seconds to sleep."""
        now = time.monotonic()
        for name, due_at in self._due_at.items():
            if due_at <= now:
                hints.hint_now(name)
                self._due_at[name] = now + JOBS[name].every
        return min(self._due_at.values()) - now


class EagerConsumer(Consumer):
    """Reconnects quickly. Celery's own consumer waits up to 30 s between tries, and has no setting for it."""

    def ensure_connected(self, conn: Any) -> Any:
        def note(error: Exception, interval: float) -> None:
            logger.warning("A worker waits for the broker (%s).", type(error).__name__)

        pace = dict.fromkeys(("interval_start", "interval_step", "interval_max"), hints.RECONNECT_SECONDS)
        return conn.ensure_connection(note, callback=state.maybe_shutdown, **pace)
