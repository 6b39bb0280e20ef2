"""What rounds do on the signals of annotation.projects. apps.py connects them."""

from collections.abc import Collection
from typing import Any

from annotation.common.errors import Refused
from annotation.consensus import digests
from annotation.consensus.models import Digest, HistoryEntry, PanelRole
from annotation.projects.models import Member


def keep_panel_in_history(member: Member, **_: Any) -> None:
    if seat := member.seats.select_related("round").first():
        raise Refused(
            f"{member.name} stands in the record of the round {seat.round.name}. Revoke their link instead."
        )


def log_sign_in_change(member: Member, change: str, actor: str, **_: Any) -> None:
    """Coordinators see links, so a panel must see each new one. The sender holds the project's lock."""
    by_self = change == "password-set"
    HistoryEntry.objects.bulk_create(
        HistoryEntry(
            round_id=seat.round_id,
            action=change,
            subject=member,
            member=member if by_self else None,
            coordinator=actor,
        )
        for seat in member.seats.exclude(part=PanelRole.NONE)
    )


def forget_name(member: Member, names: Collection[str], **_: Any) -> None:
    """The one change that a history allows."""
    HistoryEntry.objects.filter(round__project=member.project, coordinator__in=names).update(
        coordinator=member.pseudonym
    )
    Digest.objects.filter(member=member).delete()
    # A failed one names those whom it did not reach.
    member.project.jobs.filter(kind=digests.JOB).exclude(error="").delete()
