"""Filling a new project from an archive."""

import json
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, transaction
from django.db.models import JSONField

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import BadInput, Refused
from annotation.common.limits import NAME_CHARACTERS
from annotation.common.sameness import name_key
from annotation.consensus.format_1_rounds import complete_rounds
from annotation.consensus.models import Draft
from annotation.consensus.sheet_keys import draft_sheet_name
from annotation.exchange.archives.contents import PARTS, ArchivePart, remarks_on_sealed_drafts
from annotation.exchange.formats.project_archive import MANIFEST, Record, read_manifest, read_records
from annotation.projects.lifecycle import ProjectDetails, change_project
from annotation.projects.members.format_1_raters import give_pseudonyms
from annotation.projects.models import (
    Document,
    Judgement,
    Member,
    Project,
    ProjectState,
    Role,
    Save,
    Translation,
)
from annotation.projects.rubric import Rubric
from annotation.rating.campaigns.unplanned_work import file_unplanned_work
from annotation.rating.grid.sheet import sheet_name
from annotation.rating.models import Assignment, new_key

BATCH = 2000
# What records of the wrong shape can raise on their way into the database.
SIGNS_OF_DAMAGE = (
    KeyError,
    TypeError,
    ValueError,
    AttributeError,
    OverflowError,
    ValidationError,
    IntegrityError,
    DataError,
)


def _take_settings(project: Project, settings: Record) -> None:
    """All but the name, which whoever made the new project has chosen."""
    stored = Rubric.from_json(settings["stored_rubric"])
    rubric = Rubric.from_lines(stored.to_lines(), stored.lowest, stored.highest)
    details = ProjectDetails(
        project.name,
        settings["source_language"],
        settings["target_language"],
        settings["guidelines"],
        rubric,
        settings["currency"],
    )
    change_project(project, details)
    Project.objects.filter(pk=project.pk).update(
        state=ProjectState(settings["state"]),
        members_ever=max(project.members_ever, settings["members_ever"]),
        is_sample=settings["is_sample"],
    )


def _from_format_1(part: ArchivePart, record: Record) -> Record:
    if part.model is Document:
        record["domain"] = record["notes"].pop("domain", "")[:NAME_CHARACTERS]
    for name in part.fields.keys() - record.keys():
        # What format 1 had no field for. A record that lacks any other field is damaged.
        if part.fields[name].null or part.fields[name].has_default():
            record[name] = part.fields[name].get_default()
    return record


def _insert_plain(part: ArchivePart, rows: list[Record]) -> None:
    names = [name for name in part.fields if name != "id"]
    json_names = [name for name in names if isinstance(part.fields[name], JSONField)]
    for row in rows:
        for name in json_names:
            row[name] = json.dumps(row[name])
    insert_rows(part.model, names, ([row[name] for name in names] for row in rows))


class _Restoration:
    """Every record gets a new id, so nothing in a file can refer to anything outside it."""

    def __init__(self, project: Project) -> None:
        self.project = project
        # By model, and then by the id in the archive.
        self.new_ids: dict[Any, dict[int, int]] = defaultdict(dict)
        self.new_sheet_names: dict[str, str] = {}
        # A translation may refer to a later one, so these ids from the archive are linked last.
        self.edited_from: dict[int, int] = {}

    def store(self, part: ArchivePart, records: Iterator[Record]) -> int:
        """Returns how many records there were."""
        count = 0
        while batch := list(islice(records, BATCH)):
            self._store_batch(part, batch)
            count += len(batch)
        return count

    def link_edited_translations(self) -> None:
        new_ids = self.new_ids[Translation]
        for edited, origin in self.edited_from.items():
            self.project.translations.filter(pk=new_ids[edited]).update(edited_from=new_ids[origin])

    def _checked_row(self, part: ArchivePart, record: Record) -> Record:
        """The record's values, with the new ids of what it refers to."""
        row = {}
        for name, value in record.items():
            field = part.fields[name]
            if value is None or name == "id":
                row[name] = value
            elif field.related_model is part.model:
                self.edited_from[record["id"]] = value
            elif field.related_model:
                row[name] = self.new_ids[field.related_model][value]
            else:
                row[name] = field.to_python(value)
                if row[name] and field.max_length:
                    field.clean(row[name], None)
        return row

    def _store_batch(self, part: ArchivePart, records: list[Record]) -> None:
        model = part.model
        rows = [self._checked_row(part, record) for record in records]
        old_ids = [row.pop("id") for row in rows]
        if part.is_plain:
            _insert_plain(part, rows)
            if model is Judgement:
                self._note_judgement_ids(old_ids, {row["judgement_set_id"] for row in rows})
            return
        owner = {"project": self.project} if hasattr(model, "project_id") else {}
        instances = [model(**row, **owner) for row in rows]
        if model is Member:
            self._store_members(old_ids, instances)
            return
        if model is Save:
            self._store_saves(instances)
            return
        if model is Assignment:
            self._give_free_keys(instances)
        model.objects.bulk_create(instances)
        for old_id, instance in zip(old_ids, instances, strict=True):
            self.new_ids[model][old_id] = instance.pk
            if model is Draft:
                self.new_sheet_names[draft_sheet_name(old_id)] = draft_sheet_name(instance.pk)

    def _note_judgement_ids(self, old_ids: list[int], set_ids: set[int]) -> None:
        """Error spans refer to them. The project is locked, so its newest judgements are the last batch."""
        new_ids = self.new_ids[Judgement]
        stored = Judgement.objects.filter(pk__gt=next(reversed(new_ids.values()), 0))
        rows = stored.order_by("pk").values_list("pk", "judgement_set")
        ours = [pk for pk, set_id in rows.iterator() if set_id in set_ids]
        new_ids.update(zip(old_ids, ours, strict=True))

    def _store_members(self, old_ids: list[int], members: list[Member]) -> None:
        """Someone who is in the new project already becomes their namesake, or gives up their pseudonym."""
        new_ids = self.new_ids[Member]
        already_here = list(self.project.members.exclude(pk__in=new_ids.values()))
        for old_id, member in zip(old_ids, members, strict=True):
            for present in already_here:
                if name_key(present.name) == name_key(member.name) and present.pk not in new_ids.values():
                    member.pk = present.pk
                    member.user_id = present.user_id
                    member.outbox_key = present.outbox_key
                    member.roles = [role for role in Role.values if role in (*member.roles, *present.roles)]
            clashing = self.project.members.filter(pseudonym=member.pseudonym).exclude(pk=member.pk)
            for other in clashing.filter(pk__in=[present.pk for present in already_here]):
                other.pseudonym = f"{other.pseudonym}-{other.pk}"
                other.save(update_fields=["pseudonym"])
            member.save()
            new_ids[old_id] = member.pk

    def _give_free_keys(self, assignments: list[Assignment]) -> None:
        """An assignment keeps its key where it can, so that workbooks which are out can still come back."""
        keys = [assignment.key for assignment in assignments]
        taken = set(Assignment.objects.filter(key__in=keys).values_list("key", flat=True))
        for assignment in assignments:
            old_name = sheet_name(assignment)
            if assignment.key in taken or not assignment.key.isalnum():
                assignment.key = new_key()
            self.new_sheet_names[old_name] = sheet_name(assignment)

    def _store_saves(self, saves: list[Save]) -> None:
        kept = [save for save in saves if save.sheet in self.new_sheet_names]
        for save in kept:
            save.sheet = self.new_sheet_names[save.sheet]
        Save.objects.bulk_create(kept)


def restore_project(
    project: Project, archive: zipfile.ZipFile, added: Counter[str], remarks: list[str]
) -> None:
    if project.documents.exists() or project.translations.exists():
        raise Refused("It is a whole project, and can go only into a new one that has no texts yet.")
    manifest = read_manifest(archive)
    restoration = _Restoration(Project.objects.get(pk=project.pk))
    path = MANIFEST
    try:
        with transaction.atomic():
            _take_settings(restoration.project, manifest["project"])
            for part in PARTS:
                path = f"{part.name}.jsonl"
                records = read_records(archive, path)
                if manifest["format"] == 1:
                    records = (_from_format_1(part, record) for record in records)
                count = restoration.store(part, records)
                if count != manifest["counts"].get(part.name, 0):
                    raise BadInput(path, "Some of its records are missing.")
                if part.counted_as:
                    added[part.counted_as] += count
            restoration.link_edited_translations()
            if manifest["format"] == 1:
                give_pseudonyms(apps, project.pk)
                file_unplanned_work(apps, project.pk, may_be_handed_out=True)
                complete_rounds(apps, project.pk)
    except SIGNS_OF_DAMAGE:
        raise BadInput(path, "It is damaged, or has been edited.") from None
    remarks.append("Passwords and personal links do not move with a project, so give its people new links.")
    remarks += remarks_on_sealed_drafts(manifest.get("sealed_drafts", 0))
