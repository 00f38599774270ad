"""Bring the database up to date, one process at a time."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from foundation.db.locks import lock_number
from foundation.db.requirements import check_database

# PostgreSQL's insufficient_privilege, and invalid_schema_name, which a role gets if it may use no schema.
DENIALS = ("42501", "3F000")


def migrate() -> None:
    with needing_database(), _alone():
        executor = MigrationExecutor(connection)
        check_database(is_new_site=not executor.loader.applied_migrations)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)


@contextmanager
def needing_database() -> Iterator[None]:
    """Turn the database errors that an operator can fix into a message that says how."""
    try:
        yield
    except OperationalError as error:
        raise CommandError(f"Cannot use the database; check DATABASE_URL. {error}") from None
    except DatabaseError as error:
        if not (denial := _denial_behind(error)):
            raise
        raise CommandError(
            f"The role in DATABASE_URL may not create or change Slowplay's tables ({denial}). "
            "Run `GRANT USAGE, CREATE ON SCHEMA public TO role`, or start once as the role that owns the tables."
        ) from None


def _denial_behind(error: BaseException | None) -> str | None:
    while error:
        if getattr(error, "sqlstate", None) in DENIALS:
            return str(error).splitlines()[0]
        error = error.__context__
    return None


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with (settings.DATA_FOLDER / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [lock_number("migrate")])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [lock_number("migrate")])
