"""Inviting people, and their personal links."""

import hashlib
import secrets
from collections.abc import Collection
from itertools import count

from django.db import transaction
from django.utils import timezone

from annotation.projects import signals
from annotation.projects.errors import Refused
from annotation.projects.models import Link, Member, Project, Role
from annotation.projects.projects import lock
from annotation.projects.text import clean_name, name_key
from annotation.projects.wording import quoted


def find_member(project: Project, name: str) -> Member | None:
    return next((each for each in project.members.all() if name_key(each.name) == name_key(name)), None)


def _describe(member: Member, name: str, roles: Collection[str], expertise: str) -> None:
    name = clean_name(name)
    if (namesake := find_member(member.project, name)) and namesake.pk != member.pk:
        raise Refused(f"{quoted(name)} is already in this project. Give a namesake a fuller name.")
    member.name, member.expertise = name, expertise
    member.roles = [role for role in Role.values if role in roles]
    member.save()


@transaction.atomic
def add_member(project: Project, name: str, *, roles: Collection[str], expertise: str = "") -> Member:
    lock(project)
    taken = set(project.members.values_list("pseudonym", flat=True))
    pseudonyms = (f"rater-{number:02}" for number in count(1))
    member = Member(project=project, pseudonym=next(each for each in pseudonyms if each not in taken))
    _describe(member, name, roles, expertise)
    return member


@transaction.atomic
def invite(project: Project, name: str, *, roles: Collection[str], expertise: str = "") -> tuple[Member, str]:
    """The new member and the token of their link."""
    member = add_member(project, name, roles=roles, expertise=expertise)
    return member, issue_link(member)


@transaction.atomic
def change_member(member: Member, *, name: str, roles: Collection[str], expertise: str) -> bool:
    """Returns whether the member's links had to be revoked."""
    lock(member.project)
    # Whoever holds the link could claim the new role, and a translator's link may have been passed around.
    promoted = member.user_id is None and bool(set(roles) - set(member.roles) - {Role.TRANSLATOR})
    _describe(member, name, roles, expertise)
    signals.data_changed.send(Project, project=member.project)
    return promoted and revoke_links(member) > 0


def _hashed(token: str) -> str:
    # A token has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


@transaction.atomic
def issue_link(member: Member, *, replace: bool = True) -> str:
    """A new token. Only its hash is kept, so it can be shown just this once."""
    if replace:
        revoke_links(member)
    token = secrets.token_hex(32)
    Link.objects.create(member=member, token_hash=_hashed(token))
    return token


def revoke_links(member: Member) -> int:
    return member.links.filter(revoked_at=None).update(revoked_at=timezone.now())


def find_link(token: str) -> Link | None:
    links = Link.objects.select_related("member__project")
    return links.filter(token_hash=_hashed(token), revoked_at=None).first()
