"""PostgreSQL cursors for what Django's own cannot do. Django's wrappers and query log still see every statement."""

from collections.abc import Iterable
from typing import Any, Self

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper


class PreparingCursor(psycopg.Cursor):
    """Plans each query once for the connection. `foundation.db.planner` makes such a plan use indexes."""

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        return super().execute(query, params, prepare=True)


class CopyingCursor(psycopg.Cursor):
    """Its `executemany` takes a COPY statement and the rows to copy."""

    def executemany(self, query: Any, params_seq: Iterable[Any], **options: Any) -> None:
        with self.copy(query) as copy:
            for row in params_seq:
                copy.write_row(row)


def open_cursor(kind: type[psycopg.Cursor]) -> CursorWrapper:
    connection = connections[DEFAULT_DB_ALIAS]  # `django.db.connection` would look it up again at each use
    connection.ensure_connection()
    with connection.wrap_database_errors:
        cursor: Any = kind(connection.connection)
    if connection.queries_logged:
        return connection.make_debug_cursor(cursor)
    return connection.make_cursor(cursor)
