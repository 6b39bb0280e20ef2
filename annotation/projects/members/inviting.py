"""Adding people to a project, each with a pseudonym and a personal link."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.db import transaction

from annotation.common import mail
from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.members.finding import find_member
from annotation.projects.members.links import new_link_token
from annotation.projects.models import Member, PayUnit, Project, Role


@dataclass(frozen=True)
class Person:
    """What a coordinator says about a member."""

    name: str
    roles: Collection[str] = (Role.TRANSLATOR,)
    expertise: str = ""
    email: str = ""
    rate: Decimal | None = None
    pay_unit: str = PayUnit.HOUR


def check_names_free(project: Project, people: Sequence[Person]) -> None:
    taken = set(map(name_key, project.members.values_list("name", flat=True)))
    known = []
    for person in people:
        name = clean_name(person.name)
        if name_key(name) in taken:
            known.append(quoted(name))
        taken.add(name_key(name))
    if known:
        verb = "is" if len(known) == 1 else "are"
        raise Refused(f"{listed(known)} {verb} already in this project. Give a namesake a fuller name.")


def _set_details(member: Member, person: Person) -> None:
    member.name = clean_name(person.name)
    member.expertise = person.expertise
    member.email = person.email
    member.rate = person.rate
    member.pay_unit = person.pay_unit
    member.roles = [role for role in Role.values if role in person.roles]


def store_details(member: Member, person: Person) -> None:
    name = clean_name(person.name)
    namesake = find_member(member.project, name)
    if namesake and namesake.pk != member.pk:
        raise Refused(f"{quoted(name)} is already in this project. Give a namesake a fuller name.")
    _set_details(member, person)
    member.save()


def free_pseudonyms(project: Project, how_many: int, reserved: Collection[str] = ()) -> list[str]:
    """The caller holds the project's lock."""
    project.refresh_from_db(fields=["members_ever"])
    taken = {*project.members.values_list("pseudonym", flat=True), *reserved}
    pseudonyms: list[str] = []
    while len(pseudonyms) < how_many:
        project.members_ever += 1
        pseudonym = f"rater-{project.members_ever:02}"
        if pseudonym not in taken:
            pseudonyms.append(pseudonym)
    project.save(update_fields=["members_ever"])
    return pseudonyms


@transaction.atomic
def _add_members(project: Project, people: Sequence[Person]) -> list[Member]:
    lock_project(project)
    check_names_free(project, people)
    members = []
    for person, pseudonym in zip(people, free_pseudonyms(project, len(people)), strict=True):
        member = Member(project=project, pseudonym=pseudonym)
        _set_details(member, person)
        members.append(member)
    return Member.objects.bulk_create(members)


def add_member(project: Project, person: Person) -> Member:
    [member] = _add_members(project, [person])
    return member


@transaction.atomic
def invite(project: Project, people: Sequence[Person], actor: str = COMMAND) -> list[tuple[Member, str]]:
    """The new members, all or none, each with the token of their link."""
    added = _add_members(project, people)
    for member in added:
        log_event(project, actor, f"Invited {member.label} as {listed(member.roles)}.")
    return [(member, new_link_token(member)) for member in added]


def _invitation(member: Member, inviter: str, link: str) -> str:
    """The text of the e-mail."""
    project = member.project
    return (
        f"{inviter} invites you to {project.name} ({project.language_pair}) in Ortolan. "
        f"This is your personal link:\n\n{link}\n\nKeep it to yourself: it signs in as you."
    )


def send_links(project: Project, links: Mapping[Member, str], actor: str) -> mail.Delivery[Member]:
    """E-mails their personal link to those who have an address."""
    letters = {member: _invitation(member, actor, link) for member, link in links.items()}
    delivery = mail.send_letters(f"Your link for {project.name}", letters)
    for member in delivery.sent:
        log_event(project, actor, f"E-mailed the link to {member.label}.")
    return delivery
