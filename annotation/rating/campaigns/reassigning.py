"""What a coordinator does to work that is out: take it back, reassign it, reopen it, delete it."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.members.links import part_from_account
from annotation.projects.models import Member, Project, Role, Save
from annotation.projects.signals import data_changed, member_removing
from annotation.rating.campaigns.new_assignments import AssignmentPlanner, PlannedAssignment
from annotation.rating.grid.sheet import sheet_name
from annotation.rating.models import (
    OPEN_STATUSES,
    Assignment,
    AssignmentStatus,
    Column,
    Comment,
    SegmentRating,
)


def _locked(assignment: Assignment) -> Assignment:
    """As it stands once any save under way has ended."""
    lock_project(assignment.member.project)
    if fresh := Assignment.objects.select_for_update().filter(pk=assignment.pk).first():
        return fresh
    raise Refused("That assignment no longer exists.")


def _described(assignment: Assignment) -> str:
    return f"the work of {assignment.member.label} on {assignment.document.name}"


def _set_status(assignment: Assignment, status: AssignmentStatus) -> None:
    assignment.status = status
    assignment.save(update_fields=["status"])


@transaction.atomic
def take_back(member: Member, actor: str = COMMAND) -> int:
    """Removes the member's assignments in which nothing has been entered, and counts them."""
    lock_project(member.project)
    untouched = list(member.assignments.select_for_update().filter(status=AssignmentStatus.ASSIGNED))
    delete_with_history(member.assignments.filter(pk__in=[each.pk for each in untouched]))
    if untouched:
        log_event(
            member.project, actor, f"Took back {counted(len(untouched), 'assignment')} from {member.label}."
        )
    return len(untouched)


def _pass_on(assignment: Assignment, successor: Member, dealer: AssignmentPlanner) -> bool:
    gaps = {column.translation_id: column.gaps for column in assignment.columns.all()}
    left = dealer.left_for(successor.pk, assignment.document_id, gaps)
    if not left:
        return False
    dealer.give(
        successor.pk,
        PlannedAssignment(assignment.document_id, assignment.passage, {key: gaps[key] for key in left}),
    )
    if assignment.status == AssignmentStatus.ASSIGNED:
        delete_with_history(Assignment.objects.filter(pk=assignment.pk))
    else:
        _set_status(assignment, AssignmentStatus.WITHDRAWN)
    return True


@transaction.atomic
def reassign(assignments: QuerySet[Assignment], successor: Member, actor: str) -> tuple[int, int]:
    """Gives the open ones to the successor afresh, since scores never change hands. Begun work is kept.

    Returns how many moved, and how many could not because the successor wrote or already has the texts.
    """
    project = successor.project
    lock_project(project)
    if Role.TRANSLATOR not in successor.roles:
        raise Refused(f"{successor.name} is not a translator.")
    chosen = list(assignments.select_for_update().filter(status__in=OPEN_STATUSES, exercise=None))
    if not chosen:
        raise Refused("Only open work can be reassigned, and practice and checks belong to everyone.")
    dealer = AssignmentPlanner(project)
    moved = [assignment for assignment in chosen if _pass_on(assignment, successor, dealer)]
    if not moved:
        raise Refused(f"{successor.name} wrote these translations, or has been given them already.")
    dealer.store()
    documents = listed(assignment.document.name for assignment in moved)
    log_event(project, actor, f"Reassigned {documents} from {moved[0].member.label} to {successor.label}.")
    return len(moved), len(chosen) - len(moved)


@transaction.atomic
def reopen(assignment: Assignment, actor: str) -> None:
    """Lets the rater go on. The work leaves the results until it is submitted again."""
    assignment = _locked(assignment)
    member = assignment.member
    if Role.TRANSLATOR not in member.roles:
        raise Refused(f"{member.name} is not a translator here, so no one could submit the work again.")
    if assignment.columns.filter(translation__authors=member).exists():
        raise Refused(f"{member.name} wrote one of these translations.")
    if not assignment.is_open:
        _set_status(assignment, AssignmentStatus.STARTED)
        log_event(member.project, actor, f"Reopened {_described(assignment)}.")
        data_changed.send(Project, project=member.project, only_ratings=True)


@dataclass(frozen=True)
class Contents:
    """What some assignments hold, and so what deleting them would take."""

    assignments: int
    scores: int
    post_edits: int
    comments: int

    def __str__(self) -> str:
        sizes = (self.scores, "score"), (self.post_edits, "post-edit"), (self.comments, "comment")
        return f"{counted(self.assignments, 'assignment')} with {listed(counted(*size) for size in sizes)}"


def contents(assignments: QuerySet[Assignment]) -> Contents:
    columns = Column.objects.filter(assignment__in=assignments)
    ratings = SegmentRating.objects.filter(column__in=columns)
    return Contents(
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


def delete_confirmed(assignments: QuerySet[Assignment], confirmed: str) -> Contents:
    """Deletes only if they hold just what the person was told. The caller holds the project's lock."""
    list(assignments.select_for_update().values_list("pk"))
    going = contents(assignments)
    if confirmed != str(going):
        raise Refused("The work has changed since you were shown this page. Nothing was deleted; look again.")
    delete_with_history(assignments)
    return going


@transaction.atomic
def delete_assignment(assignment: Assignment, confirmed: str, actor: str) -> None:
    assignment = _locked(assignment)
    project = assignment.member.project
    going = delete_confirmed(Assignment.objects.filter(pk=assignment.pk), confirmed)
    log_event(project, actor, f"Deleted {_described(assignment)}: {going}.")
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
