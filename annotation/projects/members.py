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
from annotation.projects.audit import COMMAND, record
from annotation.projects.errors import Refused
from annotation.projects.models import Link, Member, PayUnit, Project, Role
from annotation.projects.projects import lock
from annotation.projects.text import check_text, clean_name, name_key
from annotation.projects.wording import listed, quoted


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


def next_pseudonym(project: Project) -> str:
    """The caller holds the project's lock."""
    project.refresh_from_db(fields=["members_ever"])
    taken = set(project.members.values_list("pseudonym", flat=True))
    project.members_ever = next(
        each for each in count(project.members_ever + 1) if f"rater-{each:02}" not in taken
    )
    project.save(update_fields=["members_ever"])
    return f"rater-{project.members_ever:02}"


@transaction.atomic
def add_member(project: Project, person: Person) -> Member:
    lock(project)
    member = Member(project=project, pseudonym=next_pseudonym(project))
    _describe(member, person)
    return member


@transaction.atomic
def invite(project: Project, people: Sequence[Person], actor: str = COMMAND) -> list[tuple[Member, str]]:
    """The new members, all or none, each with the token of their link."""
    added = [add_member(project, person) for person in people]
    for member in added:
        record(project, actor, f"Invited {member.label} as {listed(member.roles)}.")
    return [(member, _new_token(member)) for member in added]


def _terms(member: Member) -> dict[str, str]:
    return {
        "roles": listed(member.roles) or "none",
        "expertise": member.expertise or "none",
        "rate": "none" if member.rate is None else f"{member.rate.normalize():f} per {member.pay_unit}",
    }


@transaction.atomic
def change_member(member: Member, person: Person, actor: str = COMMAND) -> bool:
    """Returns whether the member's links had to be revoked."""
    lock(member.project)
    member.refresh_from_db()
    # Whoever holds the link could claim the new role, and a translator's link may have been passed around.
    promoted = member.user_id is None and bool(set(person.roles) - set(member.roles) - {Role.TRANSLATOR})
    before, changes = _terms(member), ["the e-mail address"] * (member.email != person.email)
    if member.name != clean_name(person.name):
        member.former_names.append(member.name)
        changes.append(f"the name from {member.label}")
    _describe(member, person)
    changes += [
        f"the {key} from {before[key]} to {new}" for key, new in _terms(member).items() if new != before[key]
    ]
    if changes:
        record(member.project, actor, f"For {member.label}, changed {listed(changes)}.")
    signals.data_changed.send(Project, project=member.project)
    return promoted and revoke_links(member, actor) > 0


@transaction.atomic
def set_left_out(member: Member, is_left_out: bool, reason: str, actor: str) -> None:
    if is_left_out and not reason.strip():
        raise Refused("Give the reason. It goes on the record.")
    if Member.objects.filter(pk=member.pk, is_left_out=not is_left_out).update(is_left_out=is_left_out):
        who = member.label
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


def _new_token(member: Member) -> str:
    """Only its hash is kept, so it can be shown just this once."""
    token = secrets.token_hex(32)
    Link.objects.create(member=member, token_hash=hashed(token))
    return token


@transaction.atomic
def issue_link(member: Member, actor: str = COMMAND, *, replace: bool = True) -> str:
    lock(member.project)
    signals.way_in_changed.send(Member, member=member, change="link-issued", actor=actor)
    if replace:
        revoke_links(member, actor)
    record(member.project, actor, f"Made a link for {member.label}.")
    return _new_token(member)


def part_from_account(member: Member) -> None:
    """An account that is left with no project goes, which frees its user name."""
    user, member.user = member.user, None
    member.save(update_fields=["user"])
    if user and not user.is_owner and not user.memberships.exists():
        user.delete()


@transaction.atomic
def reset_password(member: Member, actor: str) -> str:
    """Parts the member from their account, and returns the token of a link that signs in as them."""
    lock(member.project)
    member.refresh_from_db(fields=["user"])
    if not member.user:
        raise Refused(f"{member.name} has no password.")
    if member.user.name != member.name:
        Member.objects.filter(pk=member.pk).update(former_names=[*member.former_names, member.user.name])
    part_from_account(member)
    signals.way_in_changed.send(Member, member=member, change="password-reset", actor=actor)
    record(member.project, actor, f"Removed the password of {member.label}.")
    return issue_link(member, actor)


@transaction.atomic
def revoke_links(member: Member, actor: str = COMMAND) -> int:
    if revoked := member.links.filter(revoked_at=None).update(revoked_at=timezone.now()):
        record(member.project, actor, f"Revoked the link of {member.label}.")
    return revoked


def find_link(token: str) -> Link | None:
    links = Link.objects.select_related("member__project")
    return links.filter(token_hash=hashed(token), revoked_at=None).first()
