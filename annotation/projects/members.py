"""Inviting people, and their personal links."""

import hashlib
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count

from django.db import transaction
from django.utils import timezone

from annotation.projects import signals
from annotation.projects.errors import Refused
from annotation.projects.models import Link, Member, PayUnit, Project, Role
from annotation.projects.projects import lock, record
from annotation.projects.text import check_text, clean_name, name_key
from annotation.projects.wording import quoted


@dataclass(frozen=True)
class Person:
    """What a coordinator says about a member."""

    name: str
    roles: Collection[str] = (Role.TRANSLATOR,)
    expertise: str = ""
    email: str = ""
    rate: Decimal | None = None
    pay_unit: str = PayUnit.HOUR


def translators(project: Project) -> list[Member]:
    return [member for member in project.members.all() if Role.TRANSLATOR in member.roles]


def find_member(project: Project, name: str) -> Member | None:
    return next((each for each in project.members.all() if name_key(each.name) == name_key(name)), None)


def find_rater(project: Project, name: str) -> Member | None:
    """By name, or else by pseudonym."""
    by_pseudonym = (each for each in project.members.all() if name_key(each.pseudonym) == name_key(name))
    return find_member(project, name) or next(by_pseudonym, None)


def _describe(member: Member, person: Person) -> None:
    name = clean_name(person.name)
    if (namesake := find_member(member.project, name)) and namesake.pk != member.pk:
        raise Refused(f"{quoted(name)} is already in this project. Give a namesake a fuller name.")
    member.name, member.expertise, member.email = name, person.expertise, person.email
    member.rate, member.pay_unit = person.rate, person.pay_unit
    member.roles = [role for role in Role.values if role in person.roles]
    member.save()


@transaction.atomic
def add_member(project: Project, person: Person) -> Member:
    lock(project)
    project.refresh_from_db(fields=["members_ever"])
    taken = set(project.members.values_list("pseudonym", flat=True))
    pseudonyms = (f"rater-{number:02}" for number in count(project.members_ever + 1))
    member = Member(project=project, pseudonym=next(each for each in pseudonyms if each not in taken))
    _describe(member, person)
    project.members_ever = int(member.pseudonym.removeprefix("rater-"))
    project.save(update_fields=["members_ever"])
    return member


@transaction.atomic
def invite(project: Project, people: Sequence[Person]) -> list[tuple[Member, str]]:
    """The new members, all or none, each with the token of their link."""
    added = [add_member(project, person) for person in people]
    return [(member, issue_link(member)) for member in added]


@transaction.atomic
def change_member(member: Member, person: Person) -> bool:
    """Returns whether the member's links had to be revoked."""
    lock(member.project)
    member.refresh_from_db(fields=["user", "is_left_out"])
    # Whoever holds the link could claim the new role, and a translator's link may have been passed around.
    promoted = member.user_id is None and bool(set(person.roles) - set(member.roles) - {Role.TRANSLATOR})
    _describe(member, person)
    signals.data_changed.send(Project, project=member.project)
    return promoted and revoke_links(member) > 0


@transaction.atomic
def set_left_out(member: Member, is_left_out: bool, reason: str, actor: str) -> None:
    if is_left_out and not reason.strip():
        raise Refused("Give the reason. It goes on the record.")
    if Member.objects.filter(pk=member.pk, is_left_out=not is_left_out).update(is_left_out=is_left_out):
        who = f"{member.name} ({member.pseudonym})"
        text = (
            f"Left {who} out of the analysis: {check_text(reason)}"
            if is_left_out
            else f"Counted {who} in again."
        )
        record(member.project, actor, text)
        signals.data_changed.send(Project, project=member.project)


def hashed(token: str) -> str:
    # A token has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


@transaction.atomic
def issue_link(member: Member, actor: str = "A command", *, replace: bool = True) -> str:
    """A new token. Only its hash is kept, so it can be shown just this once."""
    lock(member.project)
    signals.way_in_changed.send(Member, member=member, change="link-issued", actor=actor)
    if replace:
        revoke_links(member)
    token = secrets.token_hex(32)
    Link.objects.create(member=member, token_hash=hashed(token))
    return token


@transaction.atomic
def reset_password(member: Member, actor: str) -> str:
    """Parts the member from their account, and returns the token of a link that signs in as them."""
    lock(member.project)
    if not Member.objects.filter(pk=member.pk).exclude(user=None).update(user=None):
        raise Refused(f"{member.name} has no password.")
    signals.way_in_changed.send(Member, member=member, change="password-reset", actor=actor)
    record(member.project, actor, f"Removed the password of {member.name} ({member.pseudonym}).")
    return issue_link(member, actor)


def revoke_links(member: Member) -> int:
    return member.links.filter(revoked_at=None).update(revoked_at=timezone.now())


def find_link(token: str) -> Link | None:
    links = Link.objects.select_related("member__project")
    return links.filter(token_hash=hashed(token), revoked_at=None).first()
