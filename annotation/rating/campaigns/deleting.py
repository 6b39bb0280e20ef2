"""Deleting work for good, alone or with its member, once the coordinator has seen what would go."""

from dataclasses import dataclass
from decimal import Decimal

from django.db import transaction
from django.db.models import QuerySet, Value
from django.db.models.functions import Concat

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project, lock_unless_closed
from annotation.projects.members.removing_accounts import part_from_account
from annotation.projects.models import Member, OutsidePostEdit, Project, Save
from annotation.projects.signals import Data, data_changed, member_removing
from annotation.rating.campaigns.pay import total_cost
from annotation.rating.campaigns.progress import work_in
from annotation.rating.grid.sheet import SHEET_PREFIX
from annotation.rating.models import Assignment, Column, Comment, KeptTime, SegmentRating


def locked_assignment(assignment: Assignment) -> Assignment:
    """The assignment as it stands once any save under way has ended."""
    lock_project(assignment.member.project)
    if fresh := Assignment.objects.select_for_update().filter(pk=assignment.pk).first():
        return fresh
    raise Refused("That assignment no longer exists.")


def describe_work(assignment: Assignment) -> str:
    return f"the work of {assignment.member.label} on {assignment.document.name}"


@dataclass(frozen=True)
class WorkCounts:
    """What some assignments hold, and so what deleting them would take."""

    assignments: int
    scores: int
    post_edits: int
    comments: int
    marked_texts: int
    paid_minutes: int
    pay: Decimal
    # What a member did elsewhere, and came with a file.
    imported_judgements: int = 0
    imported_post_edits: int = 0

    def __str__(self) -> str:
        held = [
            counted(self.scores, "score"),
            counted(self.post_edits, "post-edit"),
            counted(self.comments, "comment"),
        ]
        if self.marked_texts:
            held.append(f"the error marks of {counted(self.marked_texts, 'text')}")
        if self.paid_minutes:
            held.append(f"{counted(self.paid_minutes, 'minute')} of paid time")
        if self.pay:
            held.append(f"{self.pay:,} of pay")
        imported = []
        if self.imported_judgements:
            imported.append(counted(self.imported_judgements, "imported judgement"))
        if self.imported_post_edits:
            imported.append(counted(self.imported_post_edits, "imported post-edit"))
        if imported and not self.assignments:
            return listed(imported)
        return ", and ".join([f"{counted(self.assignments, 'assignment')} with {listed(held)}", *imported])


def _outside_post_edits(member: Member) -> QuerySet[OutsidePostEdit]:
    return OutsidePostEdit.objects.filter(translation__project=member.project_id, editor=member.pseudonym)


def count_work(assignments: QuerySet[Assignment], leaving: Member | None = None) -> WorkCounts:
    """With a member who is leaving, their imported work is counted too."""
    columns = Column.objects.filter(assignment__in=assignments)
    ratings = SegmentRating.objects.filter(column__in=columns)
    score_count = 0
    for rows in (columns, ratings):
        score_count += sum(map(len, rows.values_list("scores", flat=True).iterator()))
    people = work_in(assignments, leaving.kept_time.all() if leaving else KeptTime.objects.none())
    return WorkCounts(
        assignments=assignments.count(),
        scores=score_count,
        post_edits=ratings.exclude(post_edit=None).count(),
        comments=Comment.objects.filter(assignment__in=assignments).exclude(text="").count(),
        marked_texts=ratings.exclude(spans=None).count(),
        paid_minutes=round(sum(work.minutes for work in people)),
        pay=total_cost(people) or Decimal(0),
        imported_judgements=leaving.judgements.count() if leaving else 0,
        imported_post_edits=_outside_post_edits(leaving).count() if leaving else 0,
    )


def delete_with_history(assignments: QuerySet[Assignment]) -> None:
    sheet_names = assignments.values_list(Concat(Value(SHEET_PREFIX), "key"))
    Save.objects.filter(sheet__in=sheet_names).delete()
    assignments.delete()


def delete_confirmed(
    assignments: QuerySet[Assignment], confirmed: str, leaving: Member | None = None
) -> WorkCounts:
    """Deletes the assignments only if they hold just what the person was told. Needs the project's lock."""
    # Locking the assignments waits for any save that is under way.
    list(assignments.select_for_update().values_list("pk"))
    counts = count_work(assignments, leaving)
    if confirmed != str(counts):
        raise Refused("The work has changed since you were shown this page. Nothing was deleted; look again.")
    delete_with_history(assignments)
    return counts


@transaction.atomic
def delete_assignment(assignment: Assignment, confirmed: str, actor: str) -> None:
    lock_unless_closed(assignment.member.project)
    assignment = locked_assignment(assignment)
    project = assignment.member.project
    counts = delete_confirmed(Assignment.objects.filter(pk=assignment.pk), confirmed)
    log_event(project, actor, f"Deleted {describe_work(assignment)}: {counts}.")
    data_changed.send(Project, project=project, what=[Data.RATINGS])


@transaction.atomic
def remove_member(member: Member, confirmed: str, actor: str) -> None:
    project = member.project
    lock_unless_closed(project)
    member_removing.send(Member, member=member)
    counts = delete_confirmed(member.assignments.all(), confirmed, member)
    member.judgements.all().delete()
    _outside_post_edits(member).delete()
    log_event(project, actor, f"Removed {member.label} and {counts}.")
    part_from_account(member)
    member.delete()
    data_changed.send(Project, project=project, what=[Data.RATINGS])
