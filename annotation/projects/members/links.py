"""Personal links: making, revoking and recognising them."""

import secrets

from django.db import transaction
from django.utils import timezone

from annotation.common.token_hashing import hash_token
from annotation.projects import signals
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.models import Link, Member


def new_link_token(member: Member) -> str:
    """Only its hash is kept, so it can be shown just this once."""
    token = secrets.token_hex(32)
    Link.objects.create(member=member, token_hash=hash_token(token))
    return token


@transaction.atomic
def issue_link(member: Member, actor: str = COMMAND, *, replace: bool = True) -> str:
    lock_project(member.project)
    signals.sign_in_changed.send(Member, member=member, change="link-issued", actor=actor)
    if replace:
        revoke_links(member, actor)
    log_event(member.project, actor, f"Made a link for {member.label}.")
    return new_link_token(member)


@transaction.atomic
def revoke_links(member: Member, actor: str = COMMAND) -> int:
    if revoked := member.links.filter(revoked_at=None).update(revoked_at=timezone.now()):
        log_event(member.project, actor, f"Revoked the link of {member.label}.")
    return revoked


def find_link(token: str) -> Link | None:
    links = Link.objects.select_related("member__project")
    return links.filter(token_hash=hash_token(token), revoked_at=None).first()
