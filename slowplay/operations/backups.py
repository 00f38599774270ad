"""A backup is a zip of every table as JSON lines, so that it restores into SQLite and PostgreSQL alike.

Its manifest names the migrations that the tables had. `restoring.py` reads it back.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings
from django.core.management import CommandError
from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader

FORMAT = 1
MANIFEST = "manifest.json"
ROWS_AT_ONCE = 2000
Migration = tuple[str, str]
Model = type[models.Model]


class Manifest(msgspec.Struct):
    format: int
    secret_key: str
    migrations: list[Migration]
    rows: dict[str, int]


def back_up(path: Path) -> Manifest:
    """Copy one moment of a running site. The file appears whole or not at all, and only its owner can read it."""
    with TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        draft = Path(folder) / "draft.zip"
        draft.touch(0o600)
        with draft.open("wb") as file:
            with _snapshot(), ZipFile(file, "w", ZIP_DEFLATED) as archive:
                manifest = _write_site(archive)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            raise CommandError(f"{path} already exists; choose a new name.")
        draft.rename(path)
    return manifest


def models_at(loader: MigrationLoader, migrations: Iterable[Migration]) -> list[Model]:
    """One model for each table, as it was after these migrations."""
    migrations = list(migrations)
    for app, name in migrations:
        if (app, name) not in loader.graph.nodes:
            raise CommandError(f"This data comes from a newer Slowplay (migration {app}.{name}). Upgrade first.")
    found = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return [model for model in found if model._meta.managed and not model._meta.proxy]


def file_of(model: Model) -> str:
    return f"{model._meta.db_table}.jsonl"


def in_chunks(items: Iterable[Any]) -> Iterator[list[Any]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, ROWS_AT_ONCE)):
        yield chunk


@contextmanager
def _snapshot() -> Iterator[None]:
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]  # a reader, which stops no writer
    with transaction.atomic():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def _write_site(archive: ZipFile) -> Manifest:
    loader = MigrationLoader(connection)
    applied = sorted(loader.applied_migrations)
    if not applied:
        raise CommandError("There is no site here to back up; check SLOWPLAY_HOME and DATABASE_URL.")
    manifest = Manifest(FORMAT, settings.SECRET_KEY, applied, rows={})
    for model in models_at(loader, applied):
        manifest.rows[model._meta.db_table] = _write_table(archive, model)
    archive.writestr(MANIFEST, msgspec.json.encode(manifest))
    return manifest


def _write_table(archive: ZipFile, model: Model) -> int:
    """The first line names the columns. Returns the number of rows."""
    columns = [field.attname for field in model._meta.concrete_fields]
    every_row = model._base_manager.order_by().values_list(*columns).iterator(ROWS_AT_ONCE)
    count = 0
    with archive.open(file_of(model), "w", force_zip64=True) as file:
        file.write(msgspec.json.encode(columns) + b"\n")
        for rows in in_chunks(every_row):
            file.write(msgspec.json.Encoder().encode_lines(rows))
            count += len(rows)
    return count
