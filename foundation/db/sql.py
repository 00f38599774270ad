"""Hand-written SQL for hot paths, the same on PostgreSQL and SQLite.

Queries are written for PostgreSQL, where they run prepared. `= ANY(%s)` takes a list and `FOR UPDATE` locks rows;
for SQLite the first is reworded and the second dropped. Values are text, numbers and None.
"""

import re
import select
from collections.abc import Sequence
from functools import cache
from typing import Any

import msgspec
from django.db import connection

from foundation.db.cursors import PreparingCursor, open_cursor

Row = dict[str, Any]

_IN_SQLITE = {
    "= ANY(%s)": "IN (SELECT value FROM json_each(%s))",
    "json_agg(": "json_group_array(",
    "json_build_array(": "json_array(",
}


def fetch(query: str, params: Sequence[Any] = ()) -> list[Any]:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(_for_sqlite(query), [to_json(p) if isinstance(p, list) else p for p in params])
            return list(cursor.fetchall())
    # psycopg's own array dumper walks a list in Python, several times over.
    values = [_array(value) if isinstance(value, list) else value for value in params]
    cursor = open_cursor(PreparingCursor)
    cursor.execute(query, values)
    prepared = cursor.cursor
    return prepared.fetchall() if prepared.pgresult.nfields else []


def drop_dead_connection() -> None:
    """Close the connection if the server has hung up, as on a restart.

    Only then does an idle connection have something to read, so the check needs no round trip.
    """
    if connection.vendor == "postgresql" and (line := connection.connection) and not line.closed:
        watch = select.poll()
        watch.register(line.fileno(), select.POLLIN)
        if watch.poll(0):
            connection.close()


def insert(table: str, rows: list[Row]) -> None:
    if not rows:
        return
    columns = ", ".join(rows[0])
    if connection.vendor == "sqlite":
        marks = ", ".join(["%s"] * len(rows[0]))
        _execute_each(f"INSERT INTO {table} ({columns}) VALUES ({marks})", [list(row.values()) for row in rows])
    else:
        source = f"json_populate_recordset(NULL::{table}, %s)"
        fetch(f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {source}", [to_json(rows)])


def update(table: str, rows: list[Row]) -> None:
    """Each row starts with its key. The caller holds the rows' locks."""
    if not rows:
        return
    key, *columns = rows[0]
    if connection.vendor == "sqlite":
        changes = ", ".join(f"{column} = %s" for column in columns)
        values = [[*(row[column] for column in columns), row[key]] for row in rows]
        _execute_each(f"UPDATE {table} SET {changes} WHERE {key} = %s", values)
    else:
        # Looked up by key and not joined, which leaves the planner no way to go wrong.
        names = ", ".join(columns)
        given = f"SELECT {names} FROM jsonb_populate_record(NULL::{table}, %s::jsonb -> {table}.{key}::text)"
        by_key = {row[key]: row for row in rows}
        fetch(f"UPDATE {table} SET ({names}) = ({given}) WHERE {key} = ANY(%s)", [to_json(by_key), list(by_key)])


def to_json(value: object) -> str:
    """JSON text, in the form that text columns store and these queries take."""
    return msgspec.json.encode(value).decode()


def _execute_each(query: str, values: list[list[Any]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(query, values)


def _array(values: list[Any]) -> str:
    """A PostgreSQL array literal. JSON quotes our ids in the same way."""
    return "{" + to_json(values)[1:-1] + "}"


@cache
def _for_sqlite(query: str) -> str:
    for ours, theirs in _IN_SQLITE.items():
        query = query.replace(ours, theirs)
    return re.sub(r"FOR UPDATE[\w ]*", "", query)
