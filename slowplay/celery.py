"""What `celery -A slowplay` loads. `slowplay worker` and `slowplay beat` run the same app without this module."""

import sys
import threading
from typing import Any

from celery import signals
from celery.utils.log import current_process_index  # type: ignore[attr-defined]

from slowplay.cli import load_django

load_django(needs_data_folder=True)

# These need Django to be loaded.
from django.core.management import CommandError  # noqa: E402
from django.db import connection  # noqa: E402

from foundation.db.migrating import migrate  # noqa: E402
from slowplay.server import processes  # noqa: E402
from slowplay.server.celery_app import RUNNERS, make_app  # noqa: E402

app = make_app()
app.set_default()


@signals.worker_init.connect
@signals.beat_init.connect
def prepare(signal: Any, **_: Any) -> None:
    try:
        processes.check_can_run_apart()
        processes.warn_of_unchecked_certificate()
        if signal is signals.worker_init:
            migrate()
    except CommandError as problem:
        sys.exit(f"slowplay: {problem}")
    connection.close()  # forked processes must not share it


@signals.worker_process_init.connect
def start_sweeps(**_: Any) -> None:
    """In the pool's first process only: one sweep for each queue is enough."""
    if not current_process_index(base=0):
        for queue in app.amqp.queues.consume_from.keys() & RUNNERS.keys():
            threading.Thread(target=RUNNERS[queue].sweep_until_stopped, daemon=True).start()
