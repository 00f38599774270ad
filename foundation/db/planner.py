"""Keeps PostgreSQL's prepared queries, and only those, from scanning whole tables.

The live tables grow from nothing to thousands of rows within seconds, so a plan that was prepared while they were empty
would scan them for every move. The ORM's queries are planned afresh each time, and need no such help.
"""

from collections.abc import Callable
from typing import Any

from foundation.db.cursors import PreparingCursor

# PostgreSQL tells its client whenever application_name changes, by a rollback too. So that name shows, with no round
# trip, which settings are in force, and a run of queries of one kind switches only once.
_MARK = "slowplay (prepared queries)"
_FOR_PREPARED = f"SET enable_seqscan = off; SET enable_material = off; SET application_name = '{_MARK}'"
_AS_USUAL = "RESET enable_seqscan; RESET enable_material; RESET application_name"


def install(connection: Any, **signal: Any) -> None:
    """Receives `connection_created`."""
    if connection.vendor == "postgresql" and _switch_settings not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _switch_settings)  # Django takes its own wrappers off the end


def _switch_settings(execute: Callable[..., Any], query: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    if "WHERE" in query:
        cursor = context["cursor"].cursor
        is_prepared = isinstance(cursor, PreparingCursor)
        was_prepared = cursor.connection.pgconn.parameter_status(b"application_name") == _MARK.encode()
        if is_prepared != was_prepared:
            with context["connection"].wrap_database_errors:
                cursor.connection.execute(_FOR_PREPARED if is_prepared else _AS_USUAL, prepare=False)
    return execute(query, params, many, context)
