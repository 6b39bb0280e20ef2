"""Giving work that is out to someone else."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.projects.models import Member
from annotation.rating.campaigns.budgets import keeping_budgets
from annotation.rating.campaigns.eligibility import NOTHING, Eligibility, check_can_work, is_same_task
from annotation.rating.campaigns.given_work import given_work
from annotation.rating.campaigns.new_assignments import (
    PlannedAssignment,
    PlannedColumn,
    give_exercises_due,
    store_assignments,
)
from annotation.rating.campaigns.taking_back import end_open_work
from annotation.rating.models import OPEN_STATUSES, Assignment


class Reassigned(NamedTuple):
    moved: int
    # Because the successor wrote the texts, or has them already.
    stayed: int


def _for_successor(assignments: Iterable[Assignment], successor: Member) -> dict[int, PlannedAssignment]:
    """By the id of each assignment that the successor can take over."""
    eligibility = Eligibility(successor.project, given_work(successor.project, member=successor))
    planned: dict[int, PlannedAssignment] = {}
    for assignment in assignments:
        columns = {column.translation_id: column for column in assignment.columns.all()}
        seen = eligibility.seen(assignment.document_id, assignment.passage, assignment.protocol).get(
            successor.pk, NOTHING
        )
        for earlier in planned.values():
            is_alike = earlier.replaces is not None and is_same_task(
                earlier.replaces.protocol, assignment.protocol
            )
            if (
                is_alike
                and earlier.document == assignment.document_id
                and set(earlier.passage) & set(assignment.passage)
            ):
                seen = seen.union(earlier.new_translations)
        allowed = eligibility.allowed(successor.pk, seen, frozenset(columns))
        # A translation that was to be compared is never shown alone, and anchors alone are no work.
        is_alone = len(allowed) == 1 and len(columns) > 1
        if not is_alone and any(not columns[key].is_repeat for key in allowed):
            kept = tuple(PlannedColumn(key, tuple(columns[key].gaps)) for key in sorted(allowed))
            planned[assignment.pk] = PlannedAssignment(
                assignment.document_id, assignment.passage, kept, replaces=assignment
            )
    return planned


@transaction.atomic
def reassign(assignments: QuerySet[Assignment], successor: Member, actor: str) -> Reassigned:
    """Gives the open ones to the successor afresh, since scores never change hands. Begun work is kept."""
    project = successor.project
    lock_unless_closed(project)
    check_can_work(successor)
    chosen = assignments.select_for_update(of=["self"]).filter(
        status__in=OPEN_STATUSES, is_lapsed=False, exercise=None
    )
    open_work = list(chosen.select_related("document", "member").prefetch_related("columns").order_by("pk"))
    if not open_work:
        raise Refused("Only open work can be reassigned, and practice and checks belong to everyone.")
    planned = _for_successor(open_work, successor)
    if not planned:
        raise Refused(f"{successor.name} wrote these translations, or has been given them already.")
    with keeping_budgets(project):
        store_assignments(project, {successor.pk: list(planned.values())})
        end_open_work(Assignment.objects.filter(pk__in=planned))
        give_exercises_due(project)
    moved = [assignment for assignment in open_work if assignment.pk in planned]
    documents = listed(dict.fromkeys(assignment.document.name for assignment in moved))
    log_event(project, actor, f"Reassigned {documents} from {moved[0].member.label} to {successor.label}.")
    return Reassigned(moved=len(moved), stayed=len(open_work) - len(moved))
