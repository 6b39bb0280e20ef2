"""A backup is a ZIP: a manifest, and for each table a file with a JSON list per row.

It goes by the migrations that the database has had, not by the models, so it can be taken before an upgrade.
"""

import json
import os
import tempfile
import zipfile
from base64 import b64encode
from collections.abc import Collection, Iterator
from datetime import datetime
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import BinaryField, JSONField, Q, TextField
from django.db.models.functions import Cast
from django.utils import timezone
from pydantic import BaseModel, ConfigDict, field_serializer
from pydantic_core import to_json

from annotation.common.consistent_reads import consistent_reads
from annotation.projects.models import Project, Revocation, User
from annotation.projects.ownership import paths_to_project

MANIFEST = "ortolan-backup.json"
FORMAT = 1
# What migrations fill by themselves, and what is true only of running processes and browsers.
GENERATED_APPS = ("auth", "contenttypes")
TRANSIENT = ("axes", "sessions", "jobs.Presence", "jobs.Chunk", "projects.SentForm", "projects.Attempts")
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


class CopiedProject(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    name: str
    created_at: datetime


class Manifest(BaseModel):
    format: int
    version: str
    taken_at: str
    migrations: set[Migration]
    tables: dict[str, BackupTable]
    # Set if the backup holds only this project, with its people's accounts and the owner's.
    project: CopiedProject | None = None

    @field_serializer("migrations")
    def _in_order(self, migrations: set[Migration]) -> list[Migration]:
        return sorted(migrations)


def models_after(loader: MigrationLoader, migrations: Collection[Migration]) -> list[Any]:
    models = loader.project_state(sorted(migrations)).apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.app_label not in GENERATED_APPS]


def is_kept(model: Any) -> bool:
    return model._meta.app_label not in TRANSIENT and model._meta.label not in TRANSIENT


def _chosen_rows(models: list[Any], project: Project | None) -> list[Any]:
    """A query for each model."""
    if project is None:
        return [model._base_manager.all() for model in models]
    filters = {model: Q(**{path: project.pk}) for model, path in paths_to_project(models).items()}
    by_label = {model._meta.label: model for model in models}
    filters[by_label[User._meta.label]] = Q(is_owner=True) | Q(pk__in=project.members.values("user"))
    # By these it is told later what has been revoked since.
    filters[by_label[Revocation._meta.label]] = Q()
    return [model._base_manager.filter(filters.get(model, Q(pk__in=[]))) for model in models]


def _batches(query: Any) -> Iterator[list[Any]]:
    model = query.model
    fields = model._meta.concrete_fields
    # JSON stays text, since parsing it would be most of the work.
    columns = [
        Cast(field.attname, TextField()) if isinstance(field, JSONField) else field.attname
        for field in fields
    ]
    has_bytes = any(isinstance(field, BinaryField) for field in fields)
    size = 1 if has_bytes or model._meta.label in BULKY else ROWS_AT_ONCE
    rows = query.order_by("pk").values_list(*columns).iterator(size)
    if has_bytes:
        rows = (
            [b64encode(cell) if isinstance(cell, bytes | memoryview) else cell for cell in row]
            for row in rows
        )
    while batch := list(islice(rows, size)):
        yield batch


def _write_table(archive: zipfile.ZipFile, query: Any) -> BackupTable:
    model = query.model
    rows = 0
    with archive.open(f"{model._meta.db_table}.jsonl", "w", force_zip64=True) as entry:
        for batch in _batches(query):
            entry.write(b"\n".join(map(to_json, batch)) + b"\n")
            rows += len(batch)
    return BackupTable(columns=[field.column for field in model._meta.concrete_fields], rows=rows)


def _fill(archive: zipfile.ZipFile, project: Project | None) -> Manifest:
    if connection.vendor == "postgresql":
        # Before the snapshot is taken. One from before a restore would see the new tables as empty.
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {FIRST_LOCKED} IN ACCESS SHARE MODE")
    loader = MigrationLoader(connection)
    known = [migration for migration in loader.applied_migrations if migration in loader.graph.nodes]
    queries = _chosen_rows(list(filter(is_kept, models_after(loader, known))), project)
    tables = {query.model._meta.db_table: _write_table(archive, query) for query in queries}
    manifest = Manifest(
        format=FORMAT,
        version=version("ortolan"),
        taken_at=timezone.now().isoformat(timespec="seconds"),
        migrations=set(loader.applied_migrations),
        tables=tables,
        project=CopiedProject.model_validate(project) if project else None,
    )
    archive.writestr(MANIFEST, json.dumps(manifest.model_dump(mode="json")))
    return manifest


def write_backup(path: Path, project: Project | None = None) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
        unfinished = Path(folder, "backup")
        unfinished.touch(0o600)
        with unfinished.open("wb") as file:
            with (
                zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
                consistent_reads(),
            ):
                manifest = _fill(archive, project)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    return manifest
