"""A whole project in one file, to move it to another installation.

Accounts, links and results stay behind, and so does what only its writer may read: sealed drafts, and notes
that were typed but not sent.
"""

import json
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, transaction
from django.db.models import Exists, Field, JSONField, Model, OuterRef, Q, QuerySet

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import counted
from annotation.common.sameness import name_key
from annotation.consensus import models as consensus
from annotation.consensus.sheet_keys import draft_sheet_name
from annotation.exchange.formats import project_archive
from annotation.projects import models as projects
from annotation.projects.lifecycle import ProjectDetails, change_project
from annotation.projects.models import Project
from annotation.projects.rubric import Rubric
from annotation.rating import models as rating

BATCH = 2000
# Each kind of record with its way to the project, after all that it refers to.
PARTS: list[tuple[str, Any, str]] = [
    ("members", projects.Member, "project"),
    ("events", projects.Event, "project"),
    ("documents", projects.Document, "project"),
    ("segments", projects.Segment, "document__project"),
    ("translations", projects.Translation, "project"),
    ("authors", projects.Translation.authors.through, "translation__project"),
    ("texts", projects.TranslatedSegment, "translation__project"),
    ("judgement-sets", projects.JudgementSet, "project"),
    ("metric-references", projects.MetricReference, "judgement_set__project"),
    ("judgements", projects.Judgement, "judgement_set__project"),
    ("outside-post-edits", projects.OutsidePostEdit, "translation__project"),
    ("exercises", rating.Exercise, "document__project"),
    ("exercise-translations", rating.Exercise.translations.through, "translation__project"),
    ("expectations", rating.Expectation, "translation__project"),
    ("assignments", rating.Assignment, "member__project"),
    ("columns", rating.Column, "translation__project"),
    ("ratings", rating.SegmentRating, "column__translation__project"),
    ("comments", rating.Comment, "assignment__member__project"),
    ("rounds", consensus.Round, "project"),
    ("seats", consensus.Seat, "round__project"),
    ("round-texts", consensus.RoundText, "round__project"),
    ("drafts", consensus.Draft, "text__round__project"),
    ("draft-segments", consensus.DraftSegment, "draft__text__round__project"),
    ("proposals", consensus.Proposal, "text__round__project"),
    ("stances", consensus.Stance, "member__project"),
    ("adoptions", consensus.Adoption, "text__round__project"),
    ("signatures", consensus.Signature, "member__project"),
    ("threads", consensus.Thread, "text__round__project"),
    ("terms", consensus.Term, "round__project"),
    ("editions", consensus.Edition, "round__project"),
    ("round-history", consensus.HistoryEntry, "round__project"),
    ("desks", consensus.Desk, "member__project"),
    ("saves", projects.Save, "member__project"),
]
LEFT_BEHIND = {"project_id", "user_id", "outbox_key", "unsent"}
ABOUT_THE_PROJECT = (
    "name",
    "source_language",
    "target_language",
    "guidelines",
    "stored_rubric",
    "state",
    "currency",
    "members_ever",
    "is_sample",
)
COUNTED = {
    "documents": "document",
    "segments": "segment",
    "translations": "translation",
    "texts": "translated segment",
    "members": "member",
    "ratings": "segment rating",
    "judgements": "judgement",
    "rounds": "round",
}
# The large kinds that nothing refers to, and that have only values which a database takes as they are.
PLAIN = ("texts", "judgements", "ratings")


def _fields(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {field.attname: field for field in model._meta.concrete_fields if field.attname not in LEFT_BEHIND}


def _sealed_segments(project: Project) -> QuerySet[consensus.DraftSegment]:
    """What a draft has taken over from an existing translation is no secret."""
    public = projects.TranslatedSegment.objects.filter(
        translation=OuterRef("draft__origin"),
        segment__document=OuterRef("draft__text__document"),
        segment__position=OuterRef("position"),
        text=OuterRef("wording"),
    )
    is_sealed = Q(draft__text__stage=consensus.Stage.DRAFTING) | Q(draft__handed_in_at=None)
    return consensus.DraftSegment.objects.filter(
        is_sealed, ~Exists(public), draft__text__round__project=project
    )


def write_archive(project: Project, file: IO[bytes]) -> list[str]:
    """The caller makes its reads consistent."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        sealed = _sealed_segments(project)
        emptied, counts = set(sealed.values_list("draft", flat=True)), {}
        drafts = consensus.Draft.objects.filter(text__round__project=project).exclude(handed_in_at=None)
        readable = {
            draft_sheet_name(key)
            for key in drafts.exclude(text__stage=consensus.Stage.DRAFTING).values_list("pk", flat=True)
        }
        for name, model, way in PARTS:
            found = model.objects.filter(**{way: project}).order_by("pk")
            records = (found.exclude(pk__in=sealed) if model is consensus.DraftSegment else found).values(
                *_fields(model)
            )
            kept: Iterator[dict[str, Any]] = records.iterator()
            if model is consensus.Draft:
                kept = (each | {"handed_in_at": None} if each["id"] in emptied else each for each in kept)
            if model is projects.Save:
                kept = (
                    each for each in kept if each["sheet"].startswith("rating/") or each["sheet"] in readable
                )
            counts[name] = project_archive.write_records(archive, name, kept)
        about = Project.objects.values(*ABOUT_THE_PROJECT).get(pk=project.pk)
        project_archive.write_manifest(
            archive, {"project": about, "counts": counts, "sealed_drafts": len(emptied)}
        )
    return _about_sealed(len(emptied))


def _about_sealed(count: int) -> list[str]:
    return [
        f"{counted(count, 'sealed draft is', 'sealed drafts are')} left out, "
        "and would have to be written again."
    ] * bool(count)


class _Restoration:
    """Every record gets a new id, so nothing in a file can refer to anything outside it."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.ids: dict[Any, dict[int, int]] = defaultdict(dict)
        self.sheets: dict[str, str] = {}
        self.edited_from: dict[int, int] = {}

    def values(
        self, model: type[Model], fields: dict[str, "Field[Any, Any]"], record: dict[str, Any]
    ) -> dict[str, Any]:
        values = {}
        for name, value in record.items():
            field = fields[name]
            if value is None or name == "id":
                values[name] = value
            elif field.related_model is model:
                self.edited_from[record["id"]] = value
            elif field.related_model:
                values[name] = self.ids[field.related_model][value]
            else:
                values[name] = value = field.to_python(value)
                if value and field.max_length:
                    field.clean(value, None)
        return values

    def _make_room(self, member: projects.Member) -> None:
        """Someone who is in the new project already becomes their namesake, or gives up their pseudonym."""
        for present in self.present:
            if (
                name_key(present.name) == name_key(member.name)
                and present.pk not in self.ids[projects.Member].values()
            ):
                member.pk, member.user_id, member.outbox_key = present.pk, present.user_id, present.outbox_key
                member.roles = [
                    role for role in projects.Role.values if role in (*member.roles, *present.roles)
                ]

    def members(self, batch: list[tuple[int, projects.Member]]) -> None:
        self.present = list(self.project.members.exclude(pk__in=self.ids[projects.Member].values()))
        for old, member in batch:
            self._make_room(member)
            clashing = self.project.members.filter(pseudonym=member.pseudonym).exclude(pk=member.pk)
            for other in clashing.filter(pk__in=[each.pk for each in self.present]):
                other.pseudonym = f"{other.pseudonym}-{other.pk}"
                other.save(update_fields=["pseudonym"])
            member.save()
            self.ids[projects.Member][old] = member.pk

    def store(self, name: str, model: Any, records: list[dict[str, Any]]) -> None:
        fields = _fields(model)
        rows = [self.values(model, fields, record) for record in records]
        olds = [row.pop("id") for row in rows]
        if name in PLAIN:
            names = [each for each in fields if each != "id"]
            dump = [json.dumps if isinstance(fields[each], JSONField) else None for each in names]
            insert_rows(
                model,
                names,
                (
                    [way(row[each]) if way else row[each] for each, way in zip(names, dump, strict=True)]
                    for row in rows
                ),
            )
            return
        owner = {"project": self.project} if hasattr(model, "project_id") else {}
        objects = [model(**row, **owner) for row in rows]
        if model is projects.Member:
            self.members(list(zip(olds, objects, strict=True)))
            return
        if model is rating.Assignment:
            taken = set(
                model.objects.filter(key__in=[each.key for each in objects]).values_list("key", flat=True)
            )
            for each in objects:
                old, each.key = (
                    each.key,
                    rating.new_key() if each.key in taken or not each.key.isalnum() else each.key,
                )
                self.sheets[f"rating/{old}"] = f"rating/{each.key}"
        if model is projects.Save:
            objects = [each for each in objects if each.sheet in self.sheets]
            for each in objects:
                each.sheet = self.sheets[each.sheet]
        model.objects.bulk_create(objects)
        self.ids[model].update(zip(olds, (each.pk for each in objects), strict=False))
        if model is consensus.Draft:
            self.sheets.update(
                (draft_sheet_name(old), draft_sheet_name(self.ids[model][old])) for old in olds
            )

    def take_settings(self, about: dict[str, Any]) -> None:
        """All but the name, which whoever made the new project has chosen."""
        stored = Rubric.from_json(about["stored_rubric"])
        rubric = Rubric.from_lines(stored.to_lines(), stored.lowest, stored.highest)
        project, languages = self.project, (about["source_language"], about["target_language"])
        change_project(
            project, ProjectDetails(project.name, *languages, about["guidelines"], rubric, about["currency"])
        )
        Project.objects.filter(pk=project.pk).update(
            state=projects.ProjectState(about["state"]),
            members_ever=max(project.members_ever, about["members_ever"]),
            is_sample=about["is_sample"],
        )


def restore_project(
    project: Project, archive: zipfile.ZipFile, added: Counter[str], remarks: list[str]
) -> None:
    if project.documents.exists() or project.translations.exists():
        raise Refused("It is a whole project, and can go only into a new one that has no texts yet.")
    manifest, place = project_archive.read_manifest(archive), project_archive.MANIFEST
    restoration = _Restoration(Project.objects.get(pk=project.pk))
    try:
        with transaction.atomic():
            restoration.take_settings(manifest["project"])
            for name, model, _ in PARTS:
                records, count = project_archive.read_records(archive, place := f"{name}.jsonl"), 0
                while batch := list(islice(records, BATCH)):
                    restoration.store(name, model, batch)
                    count += len(batch)
                if count != manifest["counts"].get(name, 0):
                    raise BadInput(place, "Some of its records are missing.")
                added[COUNTED.get(name, "")] += count * (name in COUNTED)
            ids = restoration.ids[projects.Translation]
            for key, origin in restoration.edited_from.items():
                project.translations.filter(pk=ids[key]).update(edited_from=ids[origin])
    except (
        KeyError,
        TypeError,
        ValueError,
        AttributeError,
        OverflowError,
        ValidationError,
        IntegrityError,
        DataError,
    ):
        raise BadInput(place, "It is damaged, or has been edited.") from None
    remarks += ["Passwords and personal links do not move with a project, so give its people new links."]
    remarks += _about_sealed(manifest.get("sealed_drafts", 0))
