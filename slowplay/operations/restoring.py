"""Restore a backup: make the tables as they were when it was written, fill them, then migrate as usual."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import msgspec
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from accounts.models import User
from foundation.db.migrating import migrate
from foundation.db.requirements import check_database
from slowplay import data_folder
from slowplay.operations.backups import FORMAT, MANIFEST, Manifest, Migration, Model, file_of, in_chunks, models_at

BAD_ROW = (DataError, IntegrityError, LookupError, TypeError, ValidationError, ValueError, msgspec.DecodeError)


def restore(path: Path) -> Manifest:
    """The database must have no accounts. A damaged backup leaves no row behind."""
    check_database(is_new_site=True)
    with path.open("rb") as file:
        # Damage makes zipfile raise errors of a dozen kinds.
        with _refusing_damage(path, (Exception,)):
            archive = ZipFile(file)
            manifest = _read_manifest(archive)
            tables = models_at(MigrationLoader(None), manifest.migrations)
            _count_rows(path, archive, manifest, tables)
        _make_tables(manifest.migrations)
        with _refusing_damage(path, BAD_ROW):
            _fill_tables(archive, tables)
    data_folder.save_secret_key(manifest.secret_key)
    migrate()
    return manifest


@contextmanager
def _refusing_damage(path: Path, signs: tuple[type[Exception], ...]) -> Iterator[None]:
    try:
        yield
    except CommandError:
        raise
    except signs as error:
        raise CommandError(f"{path} is damaged, or is not a Slowplay backup ({type(error).__name__}).") from None


def _read_manifest(archive: ZipFile) -> Manifest:
    manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
    if manifest.format != FORMAT:
        raise CommandError(f"The backup's format is {manifest.format}; this version reads {FORMAT}. Upgrade first.")
    return manifest


def _count_rows(path: Path, archive: ZipFile, manifest: Manifest, tables: list[Model]) -> None:
    """Reading each file to its end also checks its checksum."""
    if not tables or set(manifest.rows) != {model._meta.db_table for model in tables}:
        raise CommandError(f"{path} is damaged: its tables are not those of the version that wrote it.")
    for model in tables:
        table = model._meta.db_table
        with archive.open(file_of(model)) as file:
            file.readline()
            found = sum(1 for _line in file)
        if found != manifest.rows[table]:
            raise CommandError(
                f"{path} is damaged: {table} has {found:,} rows, and should have {manifest.rows[table]:,}."
            )


def _make_tables(migrations: list[Migration]) -> None:
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise CommandError("This database already holds a site. Restore into a new database or data folder.")
    executor = MigrationExecutor(connection)
    if set(executor.loader.applied_migrations) - set(migrations):
        _drop_tables(executor)
        executor = MigrationExecutor(connection)
    executor.migrate(_last_of_each_app(executor.loader, migrations))


def _drop_tables(executor: MigrationExecutor) -> None:
    """A later version has been started here, and its empty tables have another shape."""
    with connection.schema_editor() as editor:
        for model in models_at(executor.loader, executor.loader.applied_migrations):
            if not model._meta.auto_created:  # a many-to-many table is dropped with its owner
                editor.delete_model(model)
        executor.recorder.flush()


def _last_of_each_app(loader: MigrationLoader, migrations: list[Migration]) -> list[Migration]:
    last = set(migrations)
    for app, name in migrations:
        for parent in loader.graph.node_map[app, name].parents:
            if parent.key[0] == app:
                last.discard(parent.key)
    return sorted(last)


@transaction.atomic
def _fill_tables(archive: ZipFile, tables: list[Model]) -> None:
    names = [model._meta.db_table for model in tables]
    with connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), names):  # such as the content types of a first start
            cursor.execute(statement)
        for model in tables:
            _fill_table(archive, model)
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _fill_table(archive: ZipFile, model: Model) -> None:
    by_column = {field.attname: field for field in model._meta.concrete_fields}
    for field in by_column.values():
        if isinstance(field, models.DateField):  # or saving would replace the stored time with today's
            field.auto_now = field.auto_now_add = False
    with archive.open(file_of(model)) as file:
        fields = [by_column[column] for column in msgspec.json.decode(file.readline())]
        for lines in in_chunks(file):
            model._base_manager.bulk_create(model(**_read_row(fields, line)) for line in lines)


def _read_row(fields: list[models.Field], line: bytes) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for field, value in zip(fields, msgspec.json.decode(line), strict=True):
        if value is None:
            row[field.attname] = None
        elif isinstance(field, models.BinaryField):
            row[field.attname] = base64.b64decode(value)
        else:
            row[field.attname] = field.to_python(value)
    return row
