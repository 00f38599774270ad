"""Write rows by COPY or executemany. Building ORM objects would take longer than working out the ratings."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection, models

from foundation.db.batches import Item, batches
from foundation.db.cursors import CopyingCursor, open_cursor

SQLITE_RETRY_SECONDS = 0.03  # a writer that has waited briefly tries again at least this often
DELETED_AT_ONCE = 3000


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


def paced(work: Iterable[Item]) -> Iterator[Item]:
    """Leave gaps between short transactions. On SQLite, a writer in another process gets in only in a gap."""
    for number, item in enumerate(work):
        if number and connection.vendor == "sqlite":
            time.sleep(SQLITE_RETRY_SECONDS)
        yield item


def delete_gradually(rows: models.QuerySet[Any]) -> None:
    """Delete a few thousand rows in each transaction. No other row may refer to them."""
    ids = rows.order_by("pk").values_list("pk", flat=True)
    for batch in paced(batches(list(ids.iterator()), DELETED_AT_ONCE)):
        rows.model._base_manager.filter(pk__in=batch).delete()
