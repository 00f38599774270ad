"""Rows by COPY or executemany: the ORM would spend longer building them than the model spends on the ratings."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, models

from foundation.db.batches import batches
from foundation.db.cursors import CopyingCursor, open_cursor

BULK_CACHE_KB = 64 * 1024


def insert(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    table, names = model._meta.db_table, ", ".join(map(connection.ops.quote_name, columns))
    if connection.vendor == "postgresql":
        copied: Any = rows
        open_cursor(CopyingCursor).executemany(f"COPY {table} ({names}) FROM STDIN", copied)
        return
    query = f"INSERT INTO {table} ({names}) VALUES ({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for batch in batches(rows):  # Django would keep every row of one long call in memory
            cursor.executemany(query, batch)


@contextmanager
def room_for_bulk_writes() -> Iterator[None]:
    """In SQLite's usual 2 MB of cache, rewriting a long history would write each page of its index many times over."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute(f"PRAGMA cache_size = -{BULK_CACHE_KB}")
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA cache_size = {usual}")
