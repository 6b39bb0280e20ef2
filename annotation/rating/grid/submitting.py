"""What a rater does with an assignment: save, submit and go on."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from annotation.common.errors import Conflict, Incomplete
from annotation.common.phrasing import counted
from annotation.common.prepared_queries import Prepared
from annotation.projects.models import Member, Project
from annotation.projects.save_protocol import Answer, SaveBatch, apply_batch
from annotation.projects.signals import Data, data_changed
from annotation.rating.grid.sheet import RatingSheet
from annotation.rating.models import Assignment, AssignmentStatus, Column


@Prepared
def _columns(key: str) -> QuerySet[Column]:
    return Column.objects.select_related("assignment").filter(assignment__key=key)


@Prepared
def _locked_columns(key: str) -> QuerySet[Column]:
    return _columns.build(key).select_for_update(of=("assignment", "self"))


def own_sheet(
    member: Member, key: str, fields: Collection[str] | None = None, *, locked: bool = False
) -> RatingSheet:
    columns = _locked_columns(key) if locked else _columns(key)
    if not columns or columns[0].assignment.member_id != member.pk:
        raise Http404
    return RatingSheet(columns, member.project, fields)


@transaction.atomic
def save_changes(member: Member, key: str, batch: SaveBatch) -> list[Answer]:
    sheet = own_sheet(member, key, [change.field for change in batch.changes], locked=True)
    answers = apply_batch(sheet, member, batch)
    sheet.store()
    return answers


@transaction.atomic
def submit(member: Member, key: str) -> Assignment:
    """Closes the assignment if every score is there. Submitting twice is harmless."""
    sheet = own_sheet(member, key, locked=True)
    assignment = sheet.assignment
    if assignment.status == AssignmentStatus.SUBMITTED:
        return assignment
    if sheet.closed:
        raise Conflict(sheet.closed)
    if missing := list(sheet.missing_scores()):
        raise Incomplete(f"{counted(len(missing), 'score is', 'scores are')} still missing.", missing)
    assignment.status = AssignmentStatus.SUBMITTED
    assignment.submitted_at = timezone.now()
    assignment.save(update_fields=["status", "submitted_at"])
    data_changed.send(Project, project=member.project, what=[Data.RATINGS])
    return assignment


def next_assignment(member: Member) -> Assignment | None:
    """What has been begun comes before what has not."""
    queue = member.assignments.order_by("position")
    return (
        queue.filter(status=AssignmentStatus.STARTED).first()
        or queue.filter(status=AssignmentStatus.ASSIGNED).first()
    )
