"""A backup is a ZIP: a manifest, and for each table a file with a JSON list per row.

It goes by the migrations that the database has had, not by the models, so it can be taken before an upgrade.
"""

import json
import os
import tempfile
import zipfile
from base64 import b64encode
from collections.abc import Collection, Iterator
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import BinaryField, JSONField, TextField
from django.db.models.functions import Cast
from django.utils import timezone
from pydantic import BaseModel, field_serializer
from pydantic_core import to_json

from annotation.common.consistent_reads import consistent_reads

MANIFEST = "ortolan-backup.json"
FORMAT = 1
# What migrations fill by themselves, and what is true only of running processes and browsers.
GENERATED_APPS = ("auth", "contenttypes")
TRANSIENT = ("axes", "sessions", "jobs.Presence", "jobs.Chunk", "projects.SentForm")
# A row of these can have megabytes.
BULKY = ("scoring.TablePart", "scoring.Report")
ROWS_AT_ONCE = 2000
# By this table a backup and a restore wait for each other.
FIRST_LOCKED = "projects_project"

# An app, and the name of one of its migrations.
Migration = tuple[str, str]


class BackupTable(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: int
    version: str
    taken_at: str
    migrations: set[Migration]
    tables: dict[str, BackupTable]

    @field_serializer("migrations")
    def _in_order(self, migrations: set[Migration]) -> list[Migration]:
        return sorted(migrations)


def models_after(loader: MigrationLoader, migrations: Collection[Migration]) -> list[Any]:
    models = loader.project_state(sorted(migrations)).apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.app_label not in GENERATED_APPS]


def is_kept(model: Any) -> bool:
    return model._meta.app_label not in TRANSIENT and model._meta.label not in TRANSIENT


def _batches(model: Any) -> Iterator[list[Any]]:
    fields = model._meta.concrete_fields
    # JSON stays text, since parsing it would be most of the work.
    columns = [
        Cast(field.attname, TextField()) if isinstance(field, JSONField) else field.attname
        for field in fields
    ]
    has_bytes = any(isinstance(field, BinaryField) for field in fields)
    size = 1 if has_bytes or model._meta.label in BULKY else ROWS_AT_ONCE
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(size)
    if has_bytes:
        rows = (
            [b64encode(cell) if isinstance(cell, bytes | memoryview) else cell for cell in row]
            for row in rows
        )
    while batch := list(islice(rows, size)):
        yield batch


def _write_table(archive: zipfile.ZipFile, model: Any) -> BackupTable:
    rows = 0
    with archive.open(f"{model._meta.db_table}.jsonl", "w", force_zip64=True) as entry:
        for batch in _batches(model):
            entry.write(b"\n".join(map(to_json, batch)) + b"\n")
            rows += len(batch)
    return BackupTable(columns=[field.column for field in model._meta.concrete_fields], rows=rows)


def _fill(archive: zipfile.ZipFile) -> Manifest:
    if connection.vendor == "postgresql":
        # Before the snapshot is taken. One from before a restore would see the new tables as empty.
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {FIRST_LOCKED} IN ACCESS SHARE MODE")
    loader = MigrationLoader(connection)
    known = [migration for migration in loader.applied_migrations if migration in loader.graph.nodes]
    models = filter(is_kept, models_after(loader, known))
    tables = {model._meta.db_table: _write_table(archive, model) for model in models}
    manifest = Manifest(
        format=FORMAT,
        version=version("ortolan"),
        taken_at=timezone.now().isoformat(timespec="seconds"),
        migrations=set(loader.applied_migrations),
        tables=tables,
    )
    archive.writestr(MANIFEST, json.dumps(manifest.model_dump()))
    return manifest


def write_backup(path: Path) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
        unfinished = Path(folder, "backup")
        unfinished.touch(0o600)
        with unfinished.open("wb") as file:
            with (
                zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
                consistent_reads(),
            ):
                manifest = _fill(archive)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    return manifest
