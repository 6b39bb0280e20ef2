"""Leaving a rater's work out of the results, and counting it in again."""

from django.db import transaction

from annotation.common.cleaning import check_text
from annotation.common.errors import Refused
from annotation.projects import signals
from annotation.projects.audit_log import log_event
from annotation.projects.models import Member, Project


@transaction.atomic
def set_left_out(member: Member, is_left_out: bool, reason: str, actor: str) -> None:
    if is_left_out and not reason.strip():
        raise Refused("Give the reason. It goes in the audit log.")
    if Member.objects.filter(pk=member.pk, is_left_out=not is_left_out).update(is_left_out=is_left_out):
        if is_left_out:
            text = f"Left {member.label} out of the analysis: {check_text(reason)}"
        else:
            text = f"Counted {member.label} in again."
        log_event(member.project, actor, text)
        signals.data_changed.send(Project, project=member.project, what=[signals.Data.RATINGS])
