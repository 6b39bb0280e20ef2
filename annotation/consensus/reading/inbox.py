"""What waits for one member, in all their rounds."""

from typing import NamedTuple

from annotation.common.phrasing import counted
from annotation.consensus.models import HistoryEntry, PanelRole, RoundText
from annotation.consensus.reading.progress import TextProgress, progress_of
from annotation.consensus.reading.working_text import OPEN_STAGES
from annotation.consensus.sheet_keys import PURPOSE_SUFFIX
from annotation.projects.models import Member


class InboxRow(NamedTuple):
    progress: TextProgress
    tasks: list[str]


def _unsent_notes(member: Member) -> dict[int, int]:
    """By text that is open, how many proposals, reasons and comments the member has begun and not sent."""
    desks = member.desks.filter(text__stage__in=OPEN_STAGES, text__ending="")
    return {
        text_id: sum(field.endswith(PURPOSE_SUFFIX) for field in unsent)
        for text_id, unsent in desks.values_list("text", "unsent")
    }


def inbox(member: Member) -> list[InboxRow]:
    """Every text of the member's rounds with what it needs from them, those that need something first."""
    rounds = list(member.seats.exclude(part=PanelRole.NONE).values_list("round", flat=True))
    # Most raters are on no panel, and those in a pool pass here after every passage.
    if not rounds:
        return []
    all_progress = progress_of(RoundText.objects.filter(round__in=rounds))
    unsent_notes = _unsent_notes(member) if all_progress else {}
    rows = []
    for progress in all_progress:
        tasks = progress.tasks(member.pk)
        if unsent := unsent_notes.get(progress.text.pk):
            tasks.append(counted(unsent, "text that you have not sent", "texts that you have not sent"))
        rows.append(InboxRow(progress, tasks))
    return sorted(rows, key=lambda row: not row.tasks)


def removals(member: Member) -> list[HistoryEntry]:
    """For each panel that the member is no longer on, the entry that took them off."""
    rounds = member.seats.filter(part=PanelRole.NONE).values("round")
    entries = HistoryEntry.objects.filter(round__in=rounds, subject=member, action=f"seated-{PanelRole.NONE}")
    return list({entry.round_id: entry for entry in entries.select_related("round")}.values())
