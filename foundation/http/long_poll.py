"""Wake the requests that wait for a topic.

On PostgreSQL this is NOTIFY, which is delivered with the commit and needs no broker. On SQLite all is one process.
"""

import logging
import threading
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import psycopg
from django.db import connection, transaction
from django.http import HttpRequest

from foundation.db import sql
from foundation.refusals import Refusal

logger = logging.getLogger(__name__)

CHANNEL = "slowplay_wakeups"
TOPICS_PER_NOTICE = 250  # a payload holds 8,000 bytes
LONGEST_HOLD = 60

# Keys of `request.META` that the gateway shares with views.
HOLD = "slowplay.hold"
ASKED_AGAIN = "slowplay.asked_again"

Listener = Callable[[list[str] | None], None]
_local_listeners: list[Listener] = []


class Crowd(NamedTuple):
    """At most `most` requests with this key may wait. Any more get the refusal or, with none, their reply now."""

    key: str
    most: int
    refusal: Refusal | None


class Hold(NamedTuple):
    topics: list[str]
    seconds: float
    crowd: Crowd | None = None
    memo: Any = None


def hold(request: HttpRequest, topics: list[str], seconds: float, crowd: Crowd | None = None, memo: Any = None) -> None:
    """Keep this request's reply back for up to `seconds`, and run its view again whenever one of the topics is woken.

    The next run can read `memo`, so that it need not repeat this one's work.
    """
    if seconds > 0:
        request.META[HOLD] = Hold(topics, min(seconds, LONGEST_HOLD), crowd, memo)


def is_asked_again(request: HttpRequest) -> bool:
    return ASKED_AGAIN in request.META


def memo_of(request: HttpRequest) -> Any:
    """The `memo` that the view passed to `hold` when it last ran for this request."""
    return request.META[ASKED_AGAIN].memo


def wake(topics: Iterable[str]) -> None:
    """Takes effect when the current transaction commits."""
    names = list(set(topics))
    if connection.vendor == "postgresql":
        for start in range(0, len(names), TOPICS_PER_NOTICE):
            sql.fetch("SELECT pg_notify(%s, %s)", [CHANNEL, " ".join(names[start : start + TOPICS_PER_NOTICE])])
    elif names:
        transaction.on_commit(lambda: [listener(names) for listener in _local_listeners])


def listen(listener: Listener, stopping: threading.Event) -> None:
    """Call the listener, from any thread, with the topics woken, or with None if some may have been missed."""
    if connection.vendor == "postgresql":
        threading.Thread(target=_relay_notices, args=(listener, stopping), name="wakeups", daemon=True).start()
    else:
        _local_listeners.append(listener)


def _relay_notices(listener: Listener, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            with psycopg.connect(**connection.get_connection_params(), autocommit=True) as line:
                line.execute(f"LISTEN {CHANNEL}")
                listener(None)
                for notice in line.notifies():
                    listener(notice.payload.split())
        except psycopg.Error as error:
            logger.warning("Wake-ups wait for the database (%s).", type(error).__name__)
            stopping.wait(0.5)
