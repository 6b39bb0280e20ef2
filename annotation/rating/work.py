"""What a rater does with an assignment: save, submit and go on."""

from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from annotation.projects.errors import Refused
from annotation.projects.models import Member, Project
from annotation.projects.saving import Batch, SheetClosed, apply_batch
from annotation.projects.signals import data_changed
from annotation.projects.wording import counted
from annotation.rating.models import Assignment, Status
from annotation.rating.sheet import RatingSheet


class Incomplete(Refused):
    def __init__(self, fields: list[str]) -> None:
        super().__init__(f"{counted(len(fields), 'score is', 'scores are')} still missing.")
        self.fields = fields


def own_assignment(member: Member, key: str, *, locked: bool = False) -> Assignment:
    assignments = Assignment.objects.select_for_update() if locked else Assignment.objects.all()
    try:
        return assignments.get(member=member, key=key)
    except Assignment.DoesNotExist:
        raise Http404 from None


@transaction.atomic
def save_changes(member: Member, key: str, batch: Batch) -> list[dict[str, Any]]:
    assignment = own_assignment(member, key, locked=True)
    sheet = RatingSheet(assignment, member.project, [change.field for change in batch.changes])
    answers = apply_batch(sheet, member, batch)
    sheet.store()
    return answers


@transaction.atomic
def submit(member: Member, key: str) -> Assignment:
    """Closes the assignment if every score is there. Submitting twice is harmless."""
    assignment = own_assignment(member, key, locked=True)
    if assignment.status == Status.SUBMITTED:
        return assignment
    sheet = RatingSheet(assignment, member.project)
    if sheet.closed:
        raise SheetClosed(sheet.closed)
    entered = sheet.values()
    if missing := [field for field in sheet.score_fields() if field not in entered]:
        raise Incomplete(missing)
    assignment.status, assignment.submitted_at = Status.SUBMITTED, timezone.now()
    assignment.save(update_fields=["status", "submitted_at"])
    data_changed.send(Project, project=member.project)
    return assignment


def next_assignment(member: Member) -> Assignment | None:
    """What has been begun comes before what has not."""
    queue = member.assignments.order_by("position")
    return queue.filter(status=Status.STARTED).first() or queue.filter(status=Status.ASSIGNED).first()
