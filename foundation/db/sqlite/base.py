"""Django's SQLite backend, with a queue for the threads that want to write.

SQLite has one writer at a time, and no queue: the others sleep for up to 0.1 s and try again. So a thread that writes
often can keep a move out for seconds. Here only the first in the queue asks SQLite. Other processes still just retry.
"""

import re
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

from foundation.db.sqlite.writers import WriterQueue

WRITE = re.compile(r"\s*(BEGIN IMMEDIATE|INSERT|UPDATE|DELETE)", re.IGNORECASE)

_queues: dict[str, WriterQueue] = {}  # by database file


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn_in: WriterQueue | None = None
        self.execute_wrappers.append(self._execute_in_turn)

    @property
    def writers(self) -> WriterQueue:
        return _queues.setdefault(str(self.settings_dict["NAME"]), WriterQueue())

    def _execute_in_turn(self, execute: Callable[..., Any], query: str, *rest: Any) -> Any:
        if self._turn_in is None and WRITE.match(query):
            writers = self.writers
            if not writers.wait_for_turn(self.settings_dict["OPTIONS"]["timeout"]):
                raise OperationalError("database is locked")
            self._turn_in = writers
        try:
            return execute(query, *rest)
        finally:
            if self._turn_in is not None and not self.connection.in_transaction:
                self._end_turn()

    def commit(self) -> None:
        super().commit()  # if it fails, Django rolls back or closes
        self._end_turn()

    def rollback(self) -> None:
        super().rollback()
        self._end_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        writers, self._turn_in = self._turn_in, None
        if writers is not None:
            writers.end_turn()
