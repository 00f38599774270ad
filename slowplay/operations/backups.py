"""A backup is a zip of every table as JSON lines, so that it restores into SQLite and PostgreSQL alike.

It names the migrations that its tables had. A later version restores to those, and then migrates as usual.
"""

import base64
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from accounts.models import User
from foundation.db.migrating import migrate

FORMAT = 1
MANIFEST = "manifest.json"
Migration = tuple[str, str]
Model = type[models.Model]


class Manifest(msgspec.Struct):
    format: int
    secret_key: str
    migrations: list[Migration]
    rows: dict[str, int]


def back_up(path: Path) -> Manifest:
    """Of one moment, while the site runs. The file appears whole or not at all, and only its owner can read it."""
    with NamedTemporaryFile(dir=path.parent, prefix=".backup-") as draft:
        with _snapshot(), ZipFile(draft, "w", ZIP_DEFLATED) as archive:
            executor = MigrationExecutor(connection)
            applied = sorted(executor.loader.applied_migrations)
            if not applied:
                raise CommandError("There is no site here to back up; check SLOWPLAY_HOME and DATABASE_URL.")
            rows = {model._meta.db_table: _write_table(archive, model) for model in _models_at(executor, applied)}
            manifest = Manifest(FORMAT, settings.SECRET_KEY, applied, rows)
            archive.writestr(MANIFEST, msgspec.json.encode(manifest))
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path)
    return manifest


def restore(path: Path) -> Manifest:
    """Into a database with no accounts. If it fails, no row is left behind."""
    try:
        with ZipFile(path) as archive:
            manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
            _load(archive, manifest)
    except (BadZipFile, KeyError, zlib.error, msgspec.DecodeError) as error:
        raise CommandError(f"{path} is damaged, or is not a Slowplay backup ({type(error).__name__}).") from None
    migrate()
    key = settings.DATA_FOLDER / "secret_key"
    key.touch(0o600)
    key.write_text(manifest.secret_key)
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]  # a reader, which stops no writer
    with transaction.atomic():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def _models_at(executor: MigrationExecutor, migrations: list[Migration]) -> list[Model]:
    if unknown := [".".join(migration) for migration in migrations if migration not in executor.loader.graph.nodes]:
        raise CommandError(f"This data comes from a newer Slowplay (migration {unknown[0]}). Upgrade first.")
    return list(executor.loader.project_state(migrations).apps.get_models(include_auto_created=True))


def _write_table(archive: ZipFile, model: Model) -> int:
    """The first line names the columns."""
    columns, count = [field.attname for field in model._meta.concrete_fields], 0
    with archive.open(f"{model._meta.db_table}.jsonl", "w", force_zip64=True) as file:
        file.write(msgspec.json.encode(columns) + b"\n")
        for rows in _chunks(model._base_manager.order_by().values_list(*columns).iterator(2000)):
            file.write(msgspec.json.Encoder().encode_lines(rows))
            count += len(rows)
    return count


def _load(archive: ZipFile, manifest: Manifest) -> None:
    if manifest.format != FORMAT:
        raise CommandError(f"The backup's format is {manifest.format}; this version reads {FORMAT}. Upgrade first.")
    executor = MigrationExecutor(connection)
    tables = _models_at(executor, manifest.migrations)
    has_accounts = User._meta.db_table in connection.introspection.table_names() and User.objects.exists()
    if has_accounts or set(executor.loader.applied_migrations) - set(manifest.migrations):
        raise CommandError("This database already holds a site. Restore into a new database or data folder.")
    executor.migrate(list({app: (app, name) for app, name in manifest.migrations}.values()))
    names = [model._meta.db_table for model in tables]
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), names):  # such as the content types of a first start
            cursor.execute(statement)
        for model in tables:
            _read_table(archive, model)
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _read_table(archive: ZipFile, model: Model) -> None:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    with archive.open(f"{model._meta.db_table}.jsonl") as file:
        readers = {column: _reader(fields[column]) for column in msgspec.json.decode(file.readline())}
        for lines in _chunks(file):
            rows = (zip(readers.items(), msgspec.json.decode(line), strict=True) for line in lines)
            model._base_manager.bulk_create(
                model(**{column: None if value is None else read(value) for (column, read), value in row})
                for row in rows
            )


def _reader(field: models.Field) -> Callable[[Any], Any]:
    return base64.b64decode if isinstance(field, models.BinaryField) else field.to_python


def _chunks(items: Iterable[Any]) -> Iterator[list[Any]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, 2000)):
        yield chunk
