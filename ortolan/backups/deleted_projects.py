"""Deleting a project, which first puts a whole copy of it among the backups, and bringing it back."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import UUID

from django.db import IntegrityError, connection, transaction
from django.db.models import Max
from django.utils import timezone

from annotation.common.bulk_writes import insert_rows, refresh_statistics
from annotation.common.errors import Refused
from annotation.common.phrasing import quoted
from annotation.jobs.models import Job
from annotation.projects import ownership, revocations
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import free_slug
from annotation.projects.members.links import revoke_links
from annotation.projects.models import Member, Project, Revocation, User
from annotation.rating.open_links.saved_links import links_of
from ortolan.backups import restoring
from ortolan.backups.automatic import backup_folder
from ortolan.backups.revoking_again import revoke_for_members, revoke_open_links
from ortolan.backups.writing import CopiedProject, Manifest, is_kept, write_backup

KEPT_FOR = timedelta(days=30)
# A copy's name begins so. Its age goes by that, since copying a folder changes the dates of its files.
NAME_START = "deleted-%Y-%m-%dT%H%M%S.%f"
NAME_PATTERN = "deleted-????-??-??T??????.??????-*.zip"


def _is_here(copied: CopiedProject) -> bool:
    return Project.objects.filter(pk=copied.id, created_at=copied.created_at).exists()


@dataclass(frozen=True)
class DeletedProject:
    path: Path

    @property
    def deleted_at(self) -> datetime:
        start = "-".join(self.path.name.split("-")[:4])
        return datetime.strptime(start, NAME_START).replace(tzinfo=UTC)

    @property
    def kept_until(self) -> datetime:
        return self.deleted_at + KEPT_FOR

    @cached_property
    def project(self) -> CopiedProject | None:
        """None if the file is damaged."""
        with suppress(Refused):
            return restoring.read_manifest(self.path).project
        return None

    @property
    def name(self) -> str:
        return self.project.name if self.project else self.path.name

    @property
    def is_back(self) -> bool:
        return self.project is not None and _is_here(self.project)


def deleted_projects() -> list[DeletedProject]:
    """From the latest."""
    return [DeletedProject(path) for path in sorted(backup_folder().glob(NAME_PATTERN), reverse=True)]


def erase_expired() -> None:
    for copy in deleted_projects():
        if copy.kept_until < timezone.now():
            copy.path.unlink(missing_ok=True)


def _keep_copy(project: Project) -> DeletedProject:
    path = backup_folder() / f"{timezone.now():{NAME_START}}-{project.slug[:40]}.zip"
    try:
        backup_folder().mkdir(mode=0o700, exist_ok=True)
        write_backup(path, project)
    except OSError as error:
        raise Refused(f"No copy could be kept, so nothing was deleted: {error.strerror}.") from None
    return DeletedProject(path)


@transaction.atomic
def delete_project(project: Project, typed_name: str, actor: str = COMMAND) -> DeletedProject:
    if typed_name.strip() != project.name:
        raise Refused("That is not the project's name, so nothing was deleted.")
    ownership.lock_rows(project)
    if not Project.objects.filter(pk=project.pk).exists():
        raise Refused("The project has been deleted already.")
    copy = _keep_copy(project)
    log_event(None, actor, f"Deleted the project {project.name}.")
    ownership.delete_rows(project)
    return copy


class _CopyReader:
    """Reads a copy's rows so that they fit in beside the other projects. They keep their ids."""

    def __init__(self, archive: zipfile.ZipFile, manifest: Manifest, new_models: list[Any]) -> None:
        self.archive = archive
        self.manifest = manifest
        # Rows that an upgrade has made were numbered in another database, and go after those that are here.
        self.id_shifts = {
            model: model._base_manager.aggregate(last=Max("pk"))["last"] or 0 for model in new_models
        }
        self.members_without_account: list[int] = []

    def columns(self, model: Any) -> list[str]:
        return self.manifest.tables[model._meta.db_table].columns

    def _stored_rows(self, model: Any) -> Iterator[list[Any]]:
        table = self.manifest.tables[model._meta.db_table]
        count = 0
        for rows in restoring.read_rows(self.archive, model, table):
            count += len(rows)
            yield from rows
        if count != table.rows:
            raise ValueError

    def _surviving_accounts(self) -> set[int]:
        """An account is as it is now. One that has been erased since does not come back."""
        here = set(map(revocations.account_subject, User.objects.all()))
        copied = [User(**dict(zip(self.columns(User), row, strict=True))) for row in self._stored_rows(User)]
        return {user.pk for user in copied if revocations.account_subject(user) in here}

    def revocations_since(self) -> list[Revocation]:
        """There can be some for this project if it has been brought back before, and deleted again."""
        key_index = self.columns(Revocation).index("key")
        known = {UUID(str(row[key_index])) for row in self._stored_rows(Revocation)}
        return [revocation for revocation in Revocation.objects.all() if revocation.key not in known]

    def rows(self, model: Any) -> Iterator[list[Any]]:
        index_of = {column: index for index, column in enumerate(self.columns(model))}
        shifts = {}
        for field in model._meta.concrete_fields:
            numbered_model = field.related_model or (model if field.primary_key else None)
            if numbered_model in self.id_shifts:
                shifts[index_of[field.column]] = self.id_shifts[numbered_model]
        accounts = self._surviving_accounts() if model is Member else set()
        for row in self._stored_rows(model):
            for index, shift in shifts.items():
                if row[index] is not None:
                    row[index] += shift
            if model is Project:
                row[index_of["slug"]] = free_slug(row[index_of["slug"]])
            if model is Member and row[index_of["user_id"]] not in {None, *accounts}:
                row[index_of["user_id"]] = None
                self.members_without_account.append(row[index_of["id"]])
            yield row


def _insert(reader: _CopyReader, models: list[Any]) -> None:
    try:
        for model in models:
            insert_rows(model, reader.columns(model), reader.rows(model))
    except IntegrityError:
        raise Refused(
            "The copy clashes with what is here, as one from another installation would. Restore it into an "
            "empty data folder, and move the project from there by its archive."
        ) from None
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            restoring.raise_sequences(cursor, models)


def bring_back(path: Path, actor: str = COMMAND) -> Project:
    """Adds the project as it was, with its links, and changes no other."""
    manifest = restoring.read_manifest(path)
    if manifest.project is None:
        raise Refused(f"{path.name} is not the copy of a deleted project.")
    models = list(filter(is_kept, ownership.owned_models()))
    new_models = [model for model in models if model._meta.db_table not in manifest.tables]
    with (
        restoring.upgraded(path, manifest) as new_path,
        restoring.opened(new_path) as archive,
        transaction.atomic(),
    ):
        if _is_here(manifest.project):
            raise Refused(f"{quoted(manifest.project.name)} is here already.")
        reader = _CopyReader(archive, restoring.read_manifest(new_path), new_models)
        _insert(reader, models)
        project = Project.objects.get(pk=manifest.project.id)
        # Their password had shut these links out.
        for member in project.members.filter(pk__in=reader.members_without_account):
            revoke_links(member, actor)
        since = reader.revocations_since()
        revoke_for_members(project.members.all(), since)
        revoke_open_links(links_of(project), since)
        restoring.release_jobs(Job.objects.filter(project=project))
        log_event(project, actor, "Brought the project back after it was deleted.")
        log_event(None, actor, f"Brought back the project {project.name}.")
    refresh_statistics(*models)
    return project
