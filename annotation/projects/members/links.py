"""Personal links: making, revoking and recognising them."""

import secrets

from django.db import transaction
from django.utils import timezone

from annotation.common.token_hashing import hash_token
from annotation.projects import revocations, signals
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.models import Link, Member, Revoked


def _set_revoked(member: Member, is_revoked: bool) -> bool:
    """Returns whether that is a change."""
    member.is_revoked = is_revoked
    return Member.objects.filter(pk=member.pk, is_revoked=not is_revoked).update(is_revoked=is_revoked) > 0


def new_link_token(member: Member) -> str:
    """Only its hash is kept, so it can be shown just this once."""
    token = secrets.token_hex(32)
    Link.objects.create(member=member, token_hash=hash_token(token))
    _set_revoked(member, False)
    return token


@transaction.atomic
def issue_link(member: Member, actor: str = COMMAND, *, replace: bool = True) -> str:
    lock_project(member.project)
    signals.sign_in_changed.send(Member, member=member, change="link-issued", actor=actor)
    if replace and has_link(member):
        revoke_links(member, actor)
    log_event(member.project, actor, f"Made a link for {member.label}.")
    return new_link_token(member)


@transaction.atomic
def revoke_links(member: Member, actor: str = COMMAND) -> None:
    lock_project(member.project)
    revocations.note_secrets(Revoked.LINK, member.links.filter(revoked_at=None))
    links = member.links.filter(revoked_at=None).update(revoked_at=timezone.now())
    if _set_revoked(member, True) or links:
        log_event(member.project, actor, f"Revoked the link of {member.label}.")


def has_link(member: Member) -> bool:
    return member.links.filter(revoked_at=None).exists()


@transaction.atomic
def accept_link(link: Link) -> None:
    """Only the first use of each link is logged."""
    member = link.member
    is_first_link = not member.links.exclude(accepted_at=None).exists()
    if Link.objects.filter(pk=link.pk, accepted_at=None).update(accepted_at=timezone.now()):
        what = "accepted the invitation" if is_first_link else "signed in by a new link"
        log_event(member.project, member.name, f"{member.label} {what}.")


def find_link(token: str) -> Link | None:
    links = Link.objects.select_related("member__project")
    return links.filter(token_hash=hash_token(token), revoked_at=None).first()
