"""Taking work away from raters. What they have entered and the time that they have spent are kept."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from annotation.common.phrasing import counted, listed
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.projects.models import Member, Project
from annotation.projects.signals import Data, data_changed
from annotation.rating.campaigns.deleting import delete_with_history
from annotation.rating.models import Assignment, AssignmentStatus, KeptTime

BATCH = 5000


def remove_unstarted(assignments: QuerySet[Assignment]) -> int:
    """Deletes those in which nothing has been entered, and counts them. Needs the project's lock."""
    # Locking waits for a save that is under way, which may start one.
    locked = assignments.select_for_update(of=["self"]).filter(status=AssignmentStatus.ASSIGNED)
    unstarted = list(locked.values_list("pk", "member", "active_seconds"))
    KeptTime.objects.bulk_create(
        KeptTime(member_id=member, seconds=seconds) for _, member, seconds in unstarted if seconds
    )
    for start in range(0, len(unstarted), BATCH):
        delete_with_history(
            Assignment.objects.filter(pk__in=[pk for pk, _, _ in unstarted[start : start + BATCH]])
        )
    return len(unstarted)


class TakenBack(NamedTuple):
    removed: int
    withdrawn: int

    def __str__(self) -> str:
        parts = []
        if self.removed or not self.withdrawn:
            parts.append(counted(self.removed, "unstarted assignment"))
        if self.withdrawn:
            parts.append(counted(self.withdrawn, "begun assignment"))
        return listed(parts)


def end_open_work(assignments: QuerySet[Assignment]) -> TakenBack:
    """Begun work is kept as withdrawn. Needs the project's lock."""
    removed = remove_unstarted(assignments)
    begun = assignments.filter(status=AssignmentStatus.STARTED)
    return TakenBack(removed, withdrawn=begun.update(status=AssignmentStatus.WITHDRAWN))


@transaction.atomic
def take_back(member: Member, actor: str = COMMAND, *, keys: list[str] | None = None) -> TakenBack:
    """All that the member has not started or, given keys, those assignments even if they are begun."""
    lock_unless_closed(member.project)
    if keys is None:
        taken = TakenBack(remove_unstarted(member.assignments.all()), withdrawn=0)
    else:
        taken = end_open_work(member.assignments.filter(key__in=keys, exercise=None))
    if any(taken):
        log_event(member.project, actor, f"Took back {taken} from {member.label}.")
        data_changed.send(Project, project=member.project, what=[Data.RATINGS])
    return taken
