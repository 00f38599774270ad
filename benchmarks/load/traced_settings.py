"""Settings that make a site's processes write down where the time of each request and job went.

Each process adds lines to a file of its own in the data folder. `benchmarks/load/traces.py` reads them.
"""

import os
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

import msgspec
from django.core.signals import request_finished, request_started
from django.db.backends.signals import connection_created

from benchmarks.load.traces import Span
from foundation.jobs.registry import Job
from foundation.jobs.running import QueueRunner
from slowplay.settings import *  # noqa: F403
from slowplay.settings import DATA_FOLDER

WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")


class Tracing(threading.local):
    span: Span | None = None
    transaction_began: float | None = None


_thread = Tracing()
_ended: SimpleQueue[Span] = SimpleQueue()


def _begin(name: str) -> None:
    _thread.span = Span(name, began=time.monotonic(), computing=-time.thread_time())


def _begin_request(environ: dict[str, Any], **_: Any) -> None:
    _begin(f"{environ['REQUEST_METHOD']} {environ['PATH_INFO']}")


def _run_job(runner: QueueRunner, job: Job, run: Callable[[QueueRunner, Job], bool] = QueueRunner._run) -> bool:
    _begin(job.name)
    try:
        return run(runner, job)
    finally:
        _end()


def _end(**_: Any) -> None:
    if span := _thread.span:
        span.ended = time.monotonic()
        span.computing += time.thread_time()
        _ended.put(span)
    _thread.span = None


def _time_query(execute: Callable[..., Any], query: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    span = _thread.span
    if span is None:
        return execute(query, params, many, context)
    began, computed = time.monotonic(), time.thread_time()
    in_transaction = context["connection"].in_atomic_block
    try:
        return execute(query, params, many, context)
    finally:
        waited = time.monotonic() - began - (time.thread_time() - computed)
        span.queries += 1
        if not in_transaction and query.lstrip().startswith(WRITES):
            span.waiting_to_write += waited
        else:
            span.waiting_for_queries += waited
        if in_transaction and _thread.transaction_began is None:
            _thread.transaction_began = began


def _timed_ending(end: Callable[[], None]) -> Callable[[], None]:
    def end_transaction() -> None:
        end()
        if _thread.span and _thread.transaction_began:
            _thread.span.transactions.append((_thread.transaction_began, time.monotonic()))
        _thread.transaction_began = None

    return end_transaction


def _trace_connection(connection: Any, **_: Any) -> None:
    if _time_query not in connection.execute_wrappers:  # it may be connecting again
        connection.execute_wrappers.insert(0, _time_query)
        connection.commit = _timed_ending(connection.commit)
        connection.rollback = _timed_ending(connection.rollback)


def _write_spans() -> None:
    while True:
        time.sleep(0.25)
        spans = [_ended.get() for _ in range(_ended.qsize())]
        with (DATA_FOLDER / f"{os.getpid()}.spans").open("ab") as file:
            file.write(msgspec.json.Encoder().encode_lines(spans))


request_started.connect(_begin_request)
request_finished.connect(_end)
QueueRunner._run = _run_job  # type: ignore[method-assign, assignment]
connection_created.connect(_trace_connection)
threading.Thread(target=_write_spans, name="spans", daemon=True).start()
