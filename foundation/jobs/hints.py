"""Tell the workers that a job has something to do.

Hints are sent from a background thread, so a slow or dead broker delays no request. A burst becomes one message.
If the broker is down or its queue is full, the hint is retried.
"""

import logging
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from django.db import transaction

from foundation.jobs.registry import JOBS, QUEUES

if TYPE_CHECKING:
    from celery import Celery
    from kombu import Producer

logger = logging.getLogger(__name__)

GATHER_SECONDS = 0.005
RECONNECT_SECONDS = 0.5
FULL_QUEUE = 1000  # messages, counted once a second: nobody is reading, and more would only fill the broker
_BARE: dict[str, Any] = {"ignore_result": True, "declare": [], "argsrepr": "", "kwargsrepr": ""}  # nobody reads these


class _Publisher:
    def __init__(self) -> None:
        self.make_app: Callable[[], Celery] | None = None
        self._wanted: set[str] = set()
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    def want(self, name: str) -> None:
        with self._changed:
            self._wanted.add(name)
            self._changed.notify()
            if self._thread is None and self.make_app:
                self._thread = threading.Thread(target=self._run, args=[self.make_app], name="hints", daemon=True)
                self._thread.start()

    def _run(self, make_app: Callable[[], "Celery"]) -> None:
        app = make_app()
        while True:
            try:
                self._publish_for_ever(app)
            except Exception as error:
                logger.warning("The broker cannot be reached (%s); workers sweep meanwhile.", type(error).__name__)
                time.sleep(RECONNECT_SECONDS)

    def _publish_for_ever(self, app: "Celery") -> None:
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            producer = app.amqp.Producer(connection, auto_declare=False)
            full, counted_at = _full_queues(producer), time.monotonic()
            while True:
                self._send(app, producer, self._take(full))
                if time.monotonic() - counted_at >= 1:
                    full, counted_at = _full_queues(producer), time.monotonic()
                time.sleep(GATHER_SECONDS)

    def _take(self, full: set[str]) -> set[str]:
        def ready() -> set[str]:
            return {name for name in self._wanted if JOBS[name].queue not in full}

        with self._changed:
            names = self._changed.wait_for(ready, timeout=1 if full else None)
            self._wanted -= names
        return names

    def _send(self, app: "Celery", producer: "Producer", names: set[str]) -> None:
        try:
            for name in names:
                queue = JOBS[name].queue
                app.send_task(name, [time.time()], producer=producer, queue=queue, **_BARE)
        except Exception:
            with self._changed:
                self._wanted |= names
            raise


def _full_queues(producer: "Producer") -> set[str]:
    channel: Any = producer.channel
    return {queue for queue in QUEUES if channel.queue_declare(queue).message_count >= FULL_QUEUE}


_publisher = _Publisher()


def publish_with(make_app: Callable[[], "Celery"]) -> None:
    _publisher.make_app = make_app


def hint(name: str) -> None:
    """Run the named job soon after the current transaction commits."""
    transaction.on_commit(lambda: hint_now(name))


def hint_now(name: str) -> None:
    """Send the hint at once. Unlike `hint`, it does not connect to the database."""
    _publisher.want(name)


def hint_later(name: str, seconds: float) -> None:
    """Send the hint after so long, without holding up the caller. If the process ends first, beat runs the job."""
    timer = threading.Timer(seconds, hint_now, [name])
    timer.daemon = True
    timer.start()
