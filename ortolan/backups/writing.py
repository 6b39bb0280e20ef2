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
from pydantic_core import to_json

from annotation.common.consistent_reads import consistent_reads

MANIFEST = "ortolan-backup.json"
FORMAT = 1
# What migrations fill by themselves, and what is true only of running processes and browsers.
GENERATED_APPS = ("auth", "contenttypes")
PASSING = ("axes", "sessions", "jobs.Presence", "jobs.Chunk")
# A row of these can have megabytes.
BULKY = ("scoring.TablePart", "scoring.Report")
ROWS_AT_ONCE = 2000
# By this table a backup and a restore wait for each other.
FIRST_LOCKED = "projects_project"

Migration = tuple[str, str]


def models_after(loader: MigrationLoader, migrations: Collection[Migration]) -> list[Any]:
    models = loader.project_state(sorted(migrations)).apps.get_models(include_auto_created=True)
    return [each for each in models if each._meta.app_label not in GENERATED_APPS]


def is_kept(model: Any) -> bool:
    return model._meta.app_label not in PASSING and model._meta.label not in PASSING


def _batches(model: Any) -> Iterator[list[Any]]:
    fields = model._meta.concrete_fields
    # JSON stays text, since parsing it would be most of the work.
    columns = [
        Cast(each.attname, TextField()) if isinstance(each, JSONField) else each.attname for each in fields
    ]
    has_bytes = any(isinstance(each, BinaryField) for each in fields)
    size = 1 if has_bytes or model._meta.label in BULKY else ROWS_AT_ONCE
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(size)
    if has_bytes:
        rows = (
            [b64encode(each) if isinstance(each, bytes | memoryview) else each for each in row]
            for row in rows
        )
    while batch := list(islice(rows, size)):
        yield batch


def _fill(archive: zipfile.ZipFile) -> dict[str, Any]:
    if connection.vendor == "postgresql":
        # Before the snapshot is taken. One from before a restore would see the new tables as empty.
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {FIRST_LOCKED} IN ACCESS SHARE MODE")
    loader, tables = MigrationLoader(connection), {}
    applied = [each for each in loader.applied_migrations if each in loader.graph.nodes]
    for model in filter(is_kept, models_after(loader, applied)):
        name, count = model._meta.db_table, 0
        with archive.open(f"{name}.jsonl", "w", force_zip64=True) as entry:
            for batch in _batches(model):
                entry.write(b"\n".join(map(to_json, batch)) + b"\n")
                count += len(batch)
        tables[name] = {"columns": [each.column for each in model._meta.concrete_fields], "rows": count}
    manifest = {
        "format": FORMAT,
        "version": version("ortolan"),
        "taken_at": timezone.now().isoformat(timespec="seconds"),
        "migrations": sorted(loader.applied_migrations),
        "tables": tables,
    }
    archive.writestr(MANIFEST, json.dumps(manifest))
    return manifest


def write_backup(path: Path) -> dict[str, Any]:
    """The file appears whole or not at all, and only its owner can read it. Returns the manifest."""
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
