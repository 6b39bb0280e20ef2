"""Deleting work for good, alone or with its member, once the coordinator has seen what would go."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.members.removing_accounts import part_from_account
from annotation.projects.models import Member, Project, Save
from annotation.projects.signals import data_changed, member_removing
from annotation.rating.grid.sheet import sheet_name
from annotation.rating.models import Assignment, Column, Comment, SegmentRating


def locked_assignment(assignment: Assignment) -> Assignment:
    """As it stands once any save under way has ended."""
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

    def __str__(self) -> str:
        sizes = (self.scores, "score"), (self.post_edits, "post-edit"), (self.comments, "comment")
        return f"{counted(self.assignments, 'assignment')} with {listed(counted(*size) for size in sizes)}"


def count_work(assignments: QuerySet[Assignment]) -> WorkCounts:
    columns = Column.objects.filter(assignment__in=assignments)
    ratings = SegmentRating.objects.filter(column__in=columns)
    return WorkCounts(
        assignments.count(),
        sum(
            len(scores)
            for rows in (columns, ratings)
            for scores in rows.values_list("scores", flat=True).iterator()
        ),
        ratings.exclude(post_edit=None).count(),
        Comment.objects.filter(assignment__in=assignments).exclude(text="").count(),
    )


def delete_with_history(assignments: QuerySet[Assignment]) -> None:
    Save.objects.filter(sheet__in=[sheet_name(assignment) for assignment in assignments]).delete()
    assignments.delete()


def delete_confirmed(assignments: QuerySet[Assignment], confirmed: str) -> WorkCounts:
    """Deletes only if they hold just what the person was told. The caller holds the project's lock."""
    list(assignments.select_for_update().values_list("pk"))
    going = count_work(assignments)
    if confirmed != str(going):
        raise Refused("The work has changed since you were shown this page. Nothing was deleted; look again.")
    delete_with_history(assignments)
    return going


@transaction.atomic
def delete_assignment(assignment: Assignment, confirmed: str, actor: str) -> None:
    assignment = locked_assignment(assignment)
    project = assignment.member.project
    going = delete_confirmed(Assignment.objects.filter(pk=assignment.pk), confirmed)
    log_event(project, actor, f"Deleted {describe_work(assignment)}: {going}.")
    data_changed.send(Project, project=project)


@transaction.atomic
def remove_member(member: Member, confirmed: str, actor: str) -> None:
    project = member.project
    lock_project(project)
    member_removing.send(Member, member=member)
    going = delete_confirmed(member.assignments.all(), confirmed)
    log_event(project, actor, f"Removed {member.label} and {going}.")
    part_from_account(member)
    member.delete()
    data_changed.send(Project, project=project)
