"""How far the work has come."""

from django.db.models import Count, F, Q, Sum

from annotation.projects.models import Member, Project
from annotation.rating.models import Status


def progress_by_member(project: Project) -> list[Member]:
    """Members who have work, with counts of their assignments by status."""
    counts = {status: Count("assignments", filter=Q(assignments__status=status)) for status in Status.values}
    members = project.members.annotate(
        total=Count("assignments"),
        segments=Sum(F("assignments__last_segment") - F("assignments__first_segment") + 1),
        **counts,
    )
    return list(members.filter(total__gt=0).order_by("id"))
