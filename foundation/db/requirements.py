"""Checks the database at start, so that a problem shows then and not in a later request."""

import logging
import sqlite3

from django.core.management import CommandError
from django.db import connection

logger = logging.getLogger(__name__)

OLDEST_SQLITE = (3, 35)  # the first with RETURNING


def check_database(*, is_new_site: bool) -> None:
    if connection.vendor == "sqlite":
        _check_sqlite_version()
    else:
        _check_encoding(is_new_site)


def _check_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        found = ".".join(map(str, sqlite3.sqlite_version_info))
        raise CommandError(
            f"Slowplay needs SQLite 3.35 or newer, and this Python has {found}. "
            "Use a Python with a newer SQLite (`uv python install` gives one), or set DATABASE_URL to a PostgreSQL."
        )


def _check_encoding(is_new_site: bool) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        [encoding] = cursor.fetchone()
    if encoding == "UTF8":
        return
    problem = f"The database's encoding is {encoding}, so Thai and Vietnamese text will fail."
    create = "`createdb --encoding UTF8 --locale C --template template0 NAME`"
    if is_new_site:
        raise CommandError(f"{problem} Make a UTF8 database with {create}.")
    logger.warning("%s Run `slowplay backup`, and restore into a database made with %s.", problem, create)
