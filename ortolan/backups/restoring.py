"""Putting a backup in place of all that the database holds, in one transaction."""

import os
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import BinaryField, DateTimeField, DecimalField, UUIDField
from pydantic import BaseModel
from pydantic_core import from_json

from annotation.projects.bulk import insert_rows, refresh_statistics
from annotation.projects.errors import Refused
from annotation.projects.limits import MEGABYTE
from ortolan.backups.writing import FORMAT, MANIFEST, Migration, is_kept, models_after

BYTES_AT_ONCE = 4 * MEGABYTE
STORED_DIFFERENTLY = (BinaryField, DateTimeField, DecimalField, UUIDField)
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, NotImplementedError)


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: int
    version: str
    taken_at: str
    migrations: set[Migration]
    tables: dict[str, Table]


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (*DAMAGE, ValidationError, IntegrityError, DataError):
        raise Refused(
            f"{path.name} is damaged, or is not from `ortolan backup`, so nothing was changed. "
            "A single project's archive goes to `ortolan import`."
        ) from None


def read_manifest(path: Path) -> Manifest:
    with _opened(path) as archive:
        stated = from_json(archive.read(MANIFEST))
        manifest = Manifest(**stated) if stated["format"] == FORMAT else None
    if manifest is None or not manifest.migrations <= MigrationLoader(None).graph.nodes.keys():
        raise Refused(f"{path.name} was made by a later version of Ortolan. Upgrade this one first.")
    return manifest


def _rows(archive: zipfile.ZipFile, model: Any, table: Table) -> Iterator[list[Any]]:
    fields = {each.column: each for each in model._meta.concrete_fields}
    if sorted(table.columns) != sorted(fields):
        raise ValueError
    special = [
        (at, fields[name])
        for at, name in enumerate(table.columns)
        if isinstance(fields[name], STORED_DIFFERENTLY)
    ]
    with archive.open(f"{model._meta.db_table}.jsonl") as entry:
        while lines := entry.readlines(BYTES_AT_ONCE):
            rows = list(map(from_json, lines))
            if set(map(len, rows)) != {len(fields)}:
                raise ValueError
            for at, field in special:
                for row in rows:
                    row[at] = field.get_db_prep_save(field.to_python(row[at]), connection)
            yield rows


def load(path: Path, manifest: Manifest, then: Callable[[], None] = lambda: None) -> None:
    """The database must have had just the backup's migrations. `then` runs in the same transaction."""
    models = models_after(MigrationLoader(None), manifest.migrations)
    with _opened(path) as archive, transaction.atomic(), connection.cursor() as cursor:
        # Sessions go too, since their ids may now mean other people.
        for statement in connection.ops.sql_flush(no_style(), [each._meta.db_table for each in models]):
            cursor.execute(statement)
        for model in filter(is_kept, models):
            table = manifest.tables[model._meta.db_table]
            if (
                sum(insert_rows(model, table.columns, rows) for rows in _rows(archive, model, table))
                != table.rows
            ):
                raise ValueError
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
        then()
    refresh_statistics(*models)


def restore(path: Path, manifest: Manifest, then: Callable[[], None]) -> None:
    """An older backup is first migrated in a database of its own, so a failure changes nothing here."""
    if manifest.migrations == MigrationLoader(None).graph.nodes.keys():
        load(path, manifest, then)
        return
    with tempfile.TemporaryDirectory() as folder:
        upgraded = Path(folder, "upgraded.zip")
        ended = subprocess.run(
            [sys.executable, "-P", "-m", "ortolan.backups.upgrading", path, upgraded],
            env=os.environ
            | {"ORTOLAN_DATA_DIR": folder, "DATABASE_URL": "", "PYTHONPATH": os.pathsep.join(sys.path)},
            capture_output=True,
            encoding="utf-8",
        )
        if ended.returncode:
            reason = ended.stderr.strip().rpartition("\n")[2]
            raise Refused(f"{path.name} could not be upgraded, so nothing was changed. {reason}")
        load(upgraded, read_manifest(upgraded), then)
