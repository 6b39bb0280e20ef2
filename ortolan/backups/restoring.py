"""Putting a backup in place of all that the database holds, in one transaction."""

import os
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import BinaryField, DateTimeField, DecimalField, F, QuerySet, UUIDField
from pydantic_core import from_json

from annotation.common.bulk_writes import insert_rows, refresh_statistics
from annotation.common.errors import Refused
from annotation.common.limits import MEGABYTE
from ortolan.backups.writing import (
    FIRST_LOCKED,
    FORMAT,
    MANIFEST,
    BackupTable,
    Manifest,
    is_kept,
    models_after,
)

BYTES_AT_ONCE = 4 * MEGABYTE
STORED_DIFFERENTLY = (BinaryField, DateTimeField, DecimalField, UUIDField)
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, NotImplementedError)

# What a caller does before and after the rows are replaced, in the same transaction.
Around = AbstractContextManager[None]


@contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (*DAMAGE, ValidationError, IntegrityError, DataError):
        raise Refused(
            f"{path.name} is damaged, or is not from `ortolan backup`, so nothing was changed. "
            "A single project's archive goes to `ortolan import`."
        ) from None


def read_manifest(path: Path) -> Manifest:
    with opened(path) as archive:
        stated = from_json(archive.read(MANIFEST))
        manifest = Manifest(**stated) if stated["format"] == FORMAT else None
    if manifest is None or not manifest.migrations <= MigrationLoader(None).graph.nodes.keys():
        raise Refused(f"{path.name} was made by a later version of Ortolan. Upgrade this one first.")
    return manifest


def read_rows(archive: zipfile.ZipFile, model: Any, table: BackupTable) -> Iterator[list[Any]]:
    """In batches. Raises ValueError if they do not fit the model."""
    fields = {field.column: field for field in model._meta.concrete_fields}
    if sorted(table.columns) != sorted(fields):
        raise ValueError
    special = [
        (index, fields[name])
        for index, name in enumerate(table.columns)
        if isinstance(fields[name], STORED_DIFFERENTLY)
    ]
    with archive.open(f"{model._meta.db_table}.jsonl") as entry:
        while lines := entry.readlines(BYTES_AT_ONCE):
            rows = list(map(from_json, lines))
            if set(map(len, rows)) != {len(fields)}:
                raise ValueError
            for index, field in special:
                for row in rows:
                    row[index] = field.get_db_prep_save(field.to_python(row[index]), connection)
            yield rows


def raise_sequences(cursor: Any, models: list[Any]) -> None:
    """Never lower, as Django's own reset would: a rollback does not undo it, and an id must not recur."""
    sequence = "pg_get_serial_sequence(%s, 'id')"
    for model in models:
        if not model._meta.auto_field:
            continue
        table = connection.ops.quote_name(model._meta.db_table)
        cursor.execute(
            f"SELECT setval({sequence}, GREATEST(max(id), nextval({sequence}))) FROM {table}", [table] * 2
        )


def release_jobs(jobs: QuerySet[Any]) -> None:
    """No worker is running the jobs that were under way when a backup was taken."""
    jobs.update(heartbeat_at=None, rung_at=None, attempt=F("attempt") + 1)


def load(path: Path, manifest: Manifest, around: Around) -> None:
    """The database must have had just the backup's migrations. `around` runs while no one else can write."""
    models = models_after(MigrationLoader(None), manifest.migrations)
    names = [model._meta.db_table for model in models]
    is_postgresql = connection.vendor == "postgresql"
    with opened(path) as archive, transaction.atomic(), connection.cursor() as cursor:
        if is_postgresql:
            cursor.execute(f"LOCK TABLE {', '.join(map(connection.ops.quote_name, [FIRST_LOCKED, *names]))}")
        with around:
            # Sessions go too, since their ids may now mean other people.
            for statement in connection.ops.sql_flush(no_style(), names):
                cursor.execute(statement)
            for model in filter(is_kept, models):
                table = manifest.tables[model._meta.db_table]
                counts = (
                    insert_rows(model, table.columns, rows) for rows in read_rows(archive, model, table)
                )
                if sum(counts) != table.rows:
                    raise ValueError
            if is_postgresql:
                raise_sequences(cursor, models)
    refresh_statistics(*models)


@contextmanager
def upgraded(path: Path, manifest: Manifest) -> Iterator[Path]:
    """An older backup is migrated in a database of its own, so a failure changes nothing here."""
    if manifest.migrations == MigrationLoader(None).graph.nodes.keys():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        new_path = Path(folder, "upgraded.zip")
        isolated = {"ORTOLAN_DATA_DIR": folder, "DATABASE_URL": "", "PYTHONPATH": os.pathsep.join(sys.path)}
        ended = subprocess.run(
            [sys.executable, "-P", "-m", "ortolan.backups.upgrading", path, new_path],
            env=os.environ | isolated,
            capture_output=True,
            encoding="utf-8",
        )
        if ended.returncode:
            reason = ended.stderr.strip().rpartition("\n")[2]
            raise Refused(f"{path.name} could not be upgraded, so nothing was changed. {reason}")
        yield new_path


def restore(path: Path, manifest: Manifest, around: Around) -> None:
    with upgraded(path, manifest) as new_path:
        load(new_path, read_manifest(new_path), around)
