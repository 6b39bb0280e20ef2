"""What waits for one member, in all their rounds."""

from typing import NamedTuple

from annotation.consensus.models import (
    PanelRole,
    RoundText,
)
from annotation.consensus.reading.progress import TextProgress, progress_of
from annotation.projects.models import Member


class InboxRow(NamedTuple):
    progress: TextProgress
    tasks: list[str]


def inbox(member: Member) -> list[InboxRow]:
    """Every text of the member's rounds with what it needs from them, those that need something first."""
    rounds = member.seats.exclude(part=PanelRole.NONE).values("round")
    texts = RoundText.objects.filter(round__in=rounds)
    rows = [InboxRow(progress, progress.tasks(member.pk)) for progress in progress_of(texts)]
    return sorted(rows, key=lambda row: not row.tasks)
