"""Writing a project into an archive."""

import zipfile
from collections.abc import Iterator
from typing import IO

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.common.errors import Conflict
from annotation.consensus.models import Draft, DraftSegment, Stage
from annotation.consensus.reading.sealed_drafts import unsealed
from annotation.consensus.sheet_keys import draft_sheet_name
from annotation.exchange.archives.contents import PARTS, PROJECT_FIELDS, ArchivePart, remarks_on_sealed_drafts
from annotation.exchange.formats.project_archive import Record, write_manifest, write_records
from annotation.projects.models import Project, Save, TranslatedSegment
from annotation.rating.grid.sheet import SHEET_PREFIX


def _sealed_segments(project: Project) -> QuerySet[DraftSegment]:
    """What a draft has taken over from an existing translation is no secret."""
    public = TranslatedSegment.objects.filter(
        translation=OuterRef("draft__origin"),
        segment__document=OuterRef("draft__text__document"),
        segment__position=OuterRef("position"),
        text=OuterRef("wording"),
    )
    is_sealed = Q(draft__text__stage=Stage.DRAFTING) | Q(draft__handed_in_at=None)
    return DraftSegment.objects.filter(is_sealed, ~Exists(public), draft__text__round__project=project)


def _unsealed_draft_sheets(project: Project) -> set[str]:
    drafts = unsealed(Draft.objects.filter(text__round__project=project))
    return {draft_sheet_name(draft_id) for draft_id in drafts.values_list("pk", flat=True)}


def _records(part: ArchivePart, project: Project, emptied_drafts: set[int]) -> Iterator[Record]:
    """All of the part's records, but for what would give a sealed draft away."""
    rows = part.model.objects.filter(**{part.path_to_project: project}).order_by("pk")
    if part.model is DraftSegment:
        rows = rows.exclude(pk__in=_sealed_segments(project))
    records: Iterator[Record] = rows.values(*part.fields).iterator()
    if part.model is Draft:
        return (
            draft | {"handed_in_at": None} if draft["id"] in emptied_drafts else draft for draft in records
        )
    if part.model is Save:
        unsealed = _unsealed_draft_sheets(project)
        return (
            save for save in records if save["sheet"].startswith(SHEET_PREFIX) or save["sheet"] in unsealed
        )
    return records


class DraftsAreSealed(Conflict):
    def __init__(self, count: int) -> None:
        [self.loss] = remarks_on_sealed_drafts(count)
        super().__init__(
            f"{self.loss} To have the archive all the same, add --without-sealed-drafts "
            "or, in the API, without_sealed_drafts=true. A backup has everything."
        )


def write_archive(project: Project, file: IO[bytes], *, without_sealed_drafts: bool) -> list[str]:
    """Returns remarks for the user. The caller makes its reads consistent."""
    emptied_drafts = set(_sealed_segments(project).values_list("draft", flat=True))
    if emptied_drafts and not without_sealed_drafts:
        raise DraftsAreSealed(len(emptied_drafts))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        counts = {}
        for part in PARTS:
            counts[part.name] = write_records(archive, part.name, _records(part, project, emptied_drafts))
        settings = Project.objects.values(*PROJECT_FIELDS).get(pk=project.pk)
        write_manifest(archive, {"project": settings, "counts": counts, "sealed_drafts": len(emptied_drafts)})
    return remarks_on_sealed_drafts(len(emptied_drafts))
