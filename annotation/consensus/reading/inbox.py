"""Who has what to do, for inboxes, the board and digests. The number of queries is constant."""

from annotation.consensus.models import (
    PanelRole,
    RoundText,
)
from annotation.consensus.reading.progress import TextProgress, progress_of
from annotation.projects.models import Member


def inbox(member: Member) -> list[tuple[TextProgress, list[str]]]:
    """Every text of the member's rounds with what it needs from them, those that need something first."""
    rounds = member.seats.exclude(part=PanelRole.NONE).values("round")
    rows = [(each, each.tasks(member.pk)) for each in progress_of(RoundText.objects.filter(round__in=rounds))]
    return sorted(rows, key=lambda row: not row[1])
