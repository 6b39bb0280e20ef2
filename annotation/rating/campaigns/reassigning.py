"""What a coordinator does to work that is out: take it back, reassign it, reopen it."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.models import Member, Project, Role
from annotation.projects.signals import Data, data_changed
from annotation.rating.campaigns.deleting import delete_with_history, describe_work, locked_assignment
from annotation.rating.campaigns.eligibility import check_may_resume
from annotation.rating.campaigns.new_assignments import AssignmentPlanner, PlannedAssignment
from annotation.rating.models import (
    OPEN_STATUSES,
    Assignment,
    AssignmentStatus,
)


def _set_status(assignment: Assignment, status: AssignmentStatus) -> None:
    assignment.status = status
    assignment.save(update_fields=["status"])


@transaction.atomic
def take_back(member: Member, actor: str = COMMAND) -> int:
    """Removes the member's assignments in which nothing has been entered, and counts them."""
    lock_project(member.project)
    untouched = list(member.assignments.select_for_update().filter(status=AssignmentStatus.ASSIGNED))
    delete_with_history(member.assignments.filter(pk__in=[assignment.pk for assignment in untouched]))
    if untouched:
        log_event(
            member.project, actor, f"Took back {counted(len(untouched), 'assignment')} from {member.label}."
        )
    return len(untouched)


def _pass_on(assignment: Assignment, successor: Member, planner: AssignmentPlanner) -> bool:
    """Returns False if the successor may rate none of the assignment's translations."""
    gaps = {column.translation_id: column.gaps for column in assignment.columns.all()}
    allowed = planner.eligibility.allowed(successor.pk, assignment.document_id, gaps)
    if not allowed:
        return False
    allowed_gaps = {translation: gaps[translation] for translation in allowed}
    planner.give(successor.pk, PlannedAssignment(assignment.document_id, assignment.passage, allowed_gaps))
    if assignment.status == AssignmentStatus.ASSIGNED:
        delete_with_history(Assignment.objects.filter(pk=assignment.pk))
    else:
        _set_status(assignment, AssignmentStatus.WITHDRAWN)
    return True


class Reassigned(NamedTuple):
    moved: int
    # Because the successor wrote the texts, or has them already.
    stayed: int


@transaction.atomic
def reassign(assignments: QuerySet[Assignment], successor: Member, actor: str) -> Reassigned:
    """Gives the open ones to the successor afresh, since scores never change hands. Begun work is kept."""
    project = successor.project
    lock_project(project)
    if Role.TRANSLATOR not in successor.roles:
        raise Refused(f"{successor.name} is not a translator.")
    chosen = list(assignments.select_for_update().filter(status__in=OPEN_STATUSES, exercise=None))
    if not chosen:
        raise Refused("Only open work can be reassigned, and practice and checks belong to everyone.")
    planner = AssignmentPlanner(project)
    moved = [assignment for assignment in chosen if _pass_on(assignment, successor, planner)]
    if not moved:
        raise Refused(f"{successor.name} wrote these translations, or has been given them already.")
    planner.store()
    documents = listed(assignment.document.name for assignment in moved)
    log_event(project, actor, f"Reassigned {documents} from {moved[0].member.label} to {successor.label}.")
    return Reassigned(moved=len(moved), stayed=len(chosen) - len(moved))


@transaction.atomic
def reopen(assignment: Assignment, actor: str) -> None:
    """Lets the rater go on. The work leaves the results until it is submitted again."""
    assignment = locked_assignment(assignment)
    member = assignment.member
    if Role.TRANSLATOR not in member.roles:
        raise Refused(f"{member.name} is not a translator here, so no one could submit the work again.")
    check_may_resume(assignment)
    if not assignment.is_open:
        _set_status(assignment, AssignmentStatus.STARTED)
        log_event(member.project, actor, f"Reopened {describe_work(assignment)}.")
        data_changed.send(Project, project=member.project, what=[Data.RATINGS])
