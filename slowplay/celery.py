"""The Celery app. It carries only hints, so it is set up to fail fast and to keep nothing."""

from typing import Any

from celery import Celery
from django.conf import settings
from kombu import Exchange, Queue

from foundation.jobs.registry import JOBS, QUEUES


def make_app() -> Celery:
    # Without Celery's Django fix-up, which would reconnect to the database around every task.
    app = Celery("slowplay", fixups=[], set_as_current=False)
    app.conf.update(
        **_broker(),
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_queues=[Queue(name, Exchange(name), routing_key=name) for name in QUEUES],
        task_default_queue=QUEUES[0],
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=0,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=True,  # none is acknowledged late, so none is cancelled
        beat_schedule={job.name: {"task": job.name, "schedule": job.every} for job in JOBS.values()},
    )
    for job in JOBS.values():
        app.task(name=job.name, shared=False, lazy=False)(job.as_task())
    return app


def _broker() -> dict[str, Any]:
    if not settings.REDIS_URL:
        return {"broker_url": "memory://localhost/", "broker_transport_options": {"polling_interval": 0.01}}
    # A consumer blocks on Redis for a second at a time, so its socket must be more patient than that.
    options = {"socket_timeout": 3, "socket_connect_timeout": 0.5, "ack_emulation": False}
    options["health_check_interval"] = 3  # after which it gives up on a Redis that vanished without hanging up
    return {"broker_url": settings.REDIS_URL, "broker_transport_options": options}
