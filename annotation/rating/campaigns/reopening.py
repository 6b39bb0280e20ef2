"""Letting a rater go on with closed work, and undoing that."""

from django.db import transaction
from django.utils import timezone

from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.projects.members.standing import Standing, standing_of
from annotation.projects.models import Project
from annotation.projects.signals import Data, data_changed
from annotation.rating.campaigns.budgets import keeping_budgets
from annotation.rating.campaigns.deleting import describe_work, locked_assignment
from annotation.rating.campaigns.eligibility import check_may_resume
from annotation.rating.grid.field_keys import parse_key
from annotation.rating.grid.sheet import RatingSheet
from annotation.rating.models import Assignment, AssignmentStatus

CAN_SIGN_IN = (Standing.AVAILABLE, Standing.LEFT_OUT)


@transaction.atomic
def reopen(assignment: Assignment, actor: str) -> None:
    """The work leaves the results until it is submitted again. What was paid for stays paid."""
    project = assignment.member.project
    lock_unless_closed(project)
    assignment = locked_assignment(assignment)
    member = assignment.member
    standing = standing_of(member)
    if standing not in CAN_SIGN_IN:
        raise Refused(f"{member.name} could not submit the work again: {standing.label.lower()}.")
    if assignment.document.is_retired:
        raise Refused(f"{assignment.document.name} is retired. Bring it back under Texts first.")
    check_may_resume(assignment)
    if assignment.is_open:
        return
    if assignment.status == AssignmentStatus.SUBMITTED and assignment.submitted_at is None:
        assignment.submitted_at = timezone.now()
    assignment.status = AssignmentStatus.STARTED
    assignment.is_lapsed = False
    assignment.claimed_at = None
    with keeping_budgets(project):
        assignment.save(update_fields=["status", "submitted_at", "is_lapsed", "claimed_at"])
    log_event(project, actor, f"Reopened {describe_work(assignment)}.")
    data_changed.send(Project, project=project, what=[Data.RATINGS])


def _cleared_scores(sheet: RatingSheet) -> int:
    """Texts that wait to be rated again after a correction are not expected to have scores."""
    missing = map(parse_key, sheet.missing_answers())
    return sum(field.position not in sheet.columns[field.column].outdated for field in missing)


@transaction.atomic
def undo_reopening(assignment: Assignment, actor: str) -> int:
    """The work counts again as it now stands. Returns how many of its corrected texts stay unrated."""
    project = assignment.member.project
    lock_unless_closed(project)
    assignment = locked_assignment(assignment)
    if assignment.status == AssignmentStatus.SUBMITTED:
        return 0
    if assignment.submitted_at is None:
        raise Refused("That work has never been submitted.")
    sheet = RatingSheet(list(assignment.columns.all()), project)
    is_imported = assignment.campaign is not None and assignment.campaign.is_imported
    if not is_imported and (cleared := _cleared_scores(sheet)):
        raise Refused(f"It lacks {counted(cleared, 'score')}, so {assignment.member.name} must finish it.")
    sheet.clear_outdated()
    assignment.status = AssignmentStatus.SUBMITTED
    assignment.save(update_fields=["status"])
    log_event(project, actor, f"Undid the reopening of {describe_work(assignment)}.")
    data_changed.send(Project, project=project, what=[Data.RATINGS])
    return sum(len(column.outdated) for column in sheet.columns.values())
