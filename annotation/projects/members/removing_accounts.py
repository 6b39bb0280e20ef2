"""Parting a member from their account, and so from their password."""

from django.db import transaction

from annotation.common.errors import Refused
from annotation.projects import signals
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.members.links import issue_link
from annotation.projects.models import Member


def part_from_account(member: Member) -> None:
    """An account that is left with no project goes, which frees its user name."""
    user = member.user
    member.user = None
    member.save(update_fields=["user"])
    if user and not user.is_owner and not user.memberships.exists():
        user.delete()


@transaction.atomic
def reset_password(member: Member, actor: str) -> str:
    """Parts the member from their account, and returns the token of a link that signs in as them."""
    lock_project(member.project)
    member.refresh_from_db(fields=["user"])
    if not member.user:
        raise Refused(f"{member.name} has no password.")
    if member.user.name != member.name:
        Member.objects.filter(pk=member.pk).update(former_names=[*member.former_names, member.user.name])
    part_from_account(member)
    signals.sign_in_changed.send(Member, member=member, change="password-reset", actor=actor)
    log_event(member.project, actor, f"Removed the password of {member.label}.")
    return issue_link(member, actor)
