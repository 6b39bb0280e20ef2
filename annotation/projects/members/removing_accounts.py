"""Parting a member from their account, and so from their password."""

from django.db import transaction

from annotation.common.errors import Refused
from annotation.projects import revocations, signals
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.members.links import issue_link, revoke_links
from annotation.projects.models import Member, Revoked, User


def is_used_elsewhere(user: User, member: Member) -> bool:
    return user.is_owner or user.memberships.exclude(pk=member.pk).exists()


def part_from_account(member: Member) -> None:
    """An account that is left with no project goes, which frees its user name.

    The member's links are noted as ended too, since this also comes before a member is deleted.
    """
    user = member.user
    revocations.note_secrets(Revoked.LINK, member.links.filter(revoked_at=None))
    if user is None:
        return
    revocations.note_member(Revoked.ACCOUNT, member)
    member.user = None
    member.save(update_fields=["user"])
    if not is_used_elsewhere(user, member):
        user.delete()


def _shut_account_out(member: Member, user: User, actor: str) -> None:
    if user.name != member.name:
        member.former_names.append(user.name)
        member.save(update_fields=["former_names"])
    if is_used_elsewhere(user, member):
        text = (
            f"Parted {member.label} from their account. "
            "It keeps its password, but no longer opens this project."
        )
    else:
        text = f"Removed the password of {member.label}."
    part_from_account(member)
    signals.sign_in_changed.send(Member, member=member, change="password-reset", actor=actor)
    log_event(member.project, actor, text)


@transaction.atomic
def reset_password(member: Member, actor: str) -> str:
    """Parts the member from their account, and returns the token of a link that signs in as them."""
    lock_project(member.project)
    member.refresh_from_db()
    if not member.user:
        raise Refused(f"{member.name} has no password.")
    _shut_account_out(member, member.user, actor)
    return issue_link(member, actor)


@transaction.atomic
def revoke_access(member: Member, actor: str) -> None:
    """Afterwards neither a link nor a password signs in as the member."""
    lock_project(member.project)
    member.refresh_from_db()
    if member.user:
        _shut_account_out(member, member.user, actor)
    revoke_links(member, actor)
