"""Personal links: making, revoking and recognising them."""

import hashlib
import secrets

from django.db import transaction
from django.utils import timezone

from annotation.common.errors import Refused
from annotation.projects import signals
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.models import Link, Member


def hashed(token: str) -> str:
    # A token has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


def new_link_token(member: Member) -> str:
    """Only its hash is kept, so it can be shown just this once."""
    token = secrets.token_hex(32)
    Link.objects.create(member=member, token_hash=hashed(token))
    return token


@transaction.atomic
def issue_link(member: Member, actor: str = COMMAND, *, replace: bool = True) -> str:
    lock_project(member.project)
    signals.way_in_changed.send(Member, member=member, change="link-issued", actor=actor)
    if replace:
        revoke_links(member, actor)
    log_event(member.project, actor, f"Made a link for {member.label}.")
    return new_link_token(member)


def part_from_account(member: Member) -> None:
    """An account that is left with no project goes, which frees its user name."""
    user, member.user = member.user, None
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
    signals.way_in_changed.send(Member, member=member, change="password-reset", actor=actor)
    log_event(member.project, actor, f"Removed the password of {member.label}.")
    return issue_link(member, actor)


@transaction.atomic
def revoke_links(member: Member, actor: str = COMMAND) -> int:
    if revoked := member.links.filter(revoked_at=None).update(revoked_at=timezone.now()):
        log_event(member.project, actor, f"Revoked the link of {member.label}.")
    return revoked


def find_link(token: str) -> Link | None:
    links = Link.objects.select_related("member__project")
    return links.filter(token_hash=hashed(token), revoked_at=None).first()
