"""What a rater does with an assignment: save, submit, retract and go on."""

from collections.abc import Collection
from datetime import timedelta
from itertools import chain
from math import ceil
from typing import TypedDict

from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from annotation.common.errors import Conflict, Incomplete
from annotation.common.phrasing import counted
from annotation.common.plain_sql import ModelColumns, fetch
from annotation.projects.models import Member, Project, Save
from annotation.projects.save_protocol import ACTIVE, Answer, SaveBatch, apply_batch
from annotation.projects.signals import Data, data_changed
from annotation.rating.grid.corrected_texts import (
    CorrectedPlace,
    corrected_places,
    corrections_after,
    keep_outdated_values,
    seen_by_page,
)
from annotation.rating.grid.field_keys import MINUTES_KEY
from annotation.rating.grid.sheet import RatingSheet
from annotation.rating.models import Assignment, AssignmentStatus, Column
from annotation.rating.signals import late_work_submitting

MINUTES_TO_RETRACT = 10

_ASSIGNMENT = ModelColumns(Assignment, "assignment")
_COLUMN = ModelColumns(Column, "grid_column")
_OWN_COLUMNS = f"""
    SELECT {_ASSIGNMENT.sql}, {_COLUMN.sql}
    FROM rating_assignment assignment
    JOIN rating_column grid_column ON grid_column.assignment_id = assignment.id
    WHERE assignment.key = %s AND assignment.member_id = %s
    ORDER BY grid_column.number
"""


def own_sheet(
    member: Member, key: str, fields: Collection[str] | None = None, *, locked: bool = False
) -> RatingSheet:
    # On SQLite the transaction itself is the lock.
    lock = " FOR UPDATE OF assignment, grid_column" if locked and connection.vendor == "postgresql" else ""
    rows = fetch(_OWN_COLUMNS + lock, key, member.pk)
    if not rows:
        raise Http404
    assignment = _ASSIGNMENT.instance(rows[0][: _ASSIGNMENT.count])
    columns = [_COLUMN.instance(row[_ASSIGNMENT.count :]) for row in rows]
    for column in columns:
        column.assignment = assignment
    sheet = RatingSheet(columns, member.project, fields)
    # Stated minutes are paid, and come out of the budget. Anyone at all may have come by an open link.
    sheet.takes_stated_minutes = not member.is_participant
    return sheet


class SaveReply(TypedDict):
    answers: list[Answer]
    # Those that the page which made the changes had not heard of.
    corrections: list[CorrectedPlace]


@transaction.atomic
def save_changes(member: Member, key: str, batch: SaveBatch) -> SaveReply:
    sheet = own_sheet(member, key, [change.field for change in batch.changes], locked=True)
    corrections = [] if batch.last_correction is None else corrections_after(sheet, batch.last_correction)
    sheet.seen = seen_by_page(sheet, corrections)
    answers = apply_batch(sheet, member, batch)
    sheet.store()
    keep_outdated_values(sheet)
    return {"answers": answers, "corrections": corrected_places(sheet, corrections)}


def unstated_minutes(sheet: RatingSheet) -> int:
    """The time measured since the work came back, unless the rater has stated their minutes anew.

    Stated minutes are paid in place of measured ones, so this time would go unpaid.
    """
    assignment = sheet.assignment
    if assignment.minutes is None or assignment.submitted_at is None:
        return 0
    saves = Save.objects.filter(sheet=sheet.name, saved_at__gt=assignment.submitted_at)
    changes = chain.from_iterable(saves.values_list("changes", flat=True))
    saved = [change for change in changes if change["outcome"] == "saved"]
    if any(change["field"] == MINUTES_KEY for change in saved):
        return 0
    return ceil(sum(change["new"] or 0 for change in saved if change["field"] == ACTIVE) / 60)


@transaction.atomic
def submit(member: Member, key: str, digest: str | None = None) -> Assignment:
    """Closes the assignment if every score is there. Submitting twice is harmless.

    A page gives the digest of the values that it shows, so that it never submits any others.
    """
    # First, since the project's lock is always taken before an assignment's.
    for late in member.assignments.open().filter(key=key, is_lapsed=True):
        late_work_submitting.send(Assignment, assignment=late)
    sheet = own_sheet(member, key, locked=True)
    assignment = sheet.assignment
    if assignment.status == AssignmentStatus.SUBMITTED:
        return assignment
    if assignment.is_lapsed and assignment.is_open:
        raise Conflict("This passage has just gone back to the pool. Submit it once more.")
    if sheet.closed:
        raise Conflict(sheet.closed)
    if digest is not None and digest != sheet.digest():
        raise Conflict("This document has just been changed in another tab or on another device.")
    if missing := list(sheet.missing_answers()):
        noun = "answer" if sheet.protocol.has_spans else "score"
        raise Incomplete(f"{counted(len(missing), f'{noun} is', f'{noun}s are')} still missing.", missing)
    sheet.clear_outdated()
    assignment.status = AssignmentStatus.SUBMITTED
    assignment.earlier_submitted_at = assignment.submitted_at
    assignment.submitted_at = timezone.now()
    # Practice shows the expected scores at once, and a rater who could retract it would copy them.
    if not assignment.is_practice:
        assignment.retractable_until = assignment.submitted_at + timedelta(minutes=MINUTES_TO_RETRACT)
    assignment.save(update_fields=["status", "submitted_at", "earlier_submitted_at", "retractable_until"])
    data_changed.send(Project, project=member.project, what=[Data.RATINGS])
    return assignment


def retractable(member: Member) -> QuerySet[Assignment]:
    """The submissions that the rater may still take back, newest first."""
    recent = member.assignments.filter(
        status=AssignmentStatus.SUBMITTED, retractable_until__gt=timezone.now()
    )
    # The rater may have been named as an author since.
    return recent.exclude(columns__translation__authors=member).order_by("-submitted_at")


@transaction.atomic
def retract(member: Member, key: str) -> None:
    """Opens the assignment as if it had not been submitted this time. Retracting twice is harmless."""
    assignment = own_sheet(member, key, fields=(), locked=True).assignment
    if assignment.is_open:
        return
    if member.project.halted:
        raise Conflict(member.project.halted)
    if not retractable(member).filter(pk=assignment.pk).exists():
        raise Conflict("This document can no longer be taken back. Your coordinator can reopen it.")
    assignment.status = AssignmentStatus.STARTED
    assignment.submitted_at = assignment.earlier_submitted_at
    assignment.retractable_until = None
    assignment.save(update_fields=["status", "submitted_at", "retractable_until"])
    data_changed.send(Project, project=member.project, what=[Data.RATINGS])


def next_assignment(member: Member) -> Assignment | None:
    """What has been begun comes before what has not."""
    queue = member.assignments.held().order_by("position")
    return (
        queue.filter(status=AssignmentStatus.STARTED).first()
        or queue.filter(status=AssignmentStatus.ASSIGNED).first()
    )
