"""Changing a member's name, roles, address or rate."""

from django.db import transaction

from annotation.common.cleaning import clean_name
from annotation.common.phrasing import listed
from annotation.projects import signals
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.members.inviting import Person, store_details
from annotation.projects.members.links import has_link, revoke_links
from annotation.projects.models import Member, Project, Role


def _details_in_words(member: Member) -> dict[str, str]:
    return {
        "roles": listed(member.roles) or "none",
        "expertise": member.expertise or "none",
        "rate": "none" if member.rate is None else f"{member.rate.normalize():f} per {member.pay_unit}",
    }


@transaction.atomic
def change_member(member: Member, person: Person, actor: str = COMMAND) -> bool:
    """Returns whether the member's links had to be revoked."""
    lock_project(member.project)
    member.refresh_from_db()
    # Whoever holds the link could claim the new role, and a translator's link may have been passed around.
    promoted = member.user_id is None and bool(set(person.roles) - set(member.roles) - {Role.TRANSLATOR})
    before = _details_in_words(member)
    changes = []
    if member.email != person.email:
        changes.append("the e-mail address")
    if member.name != clean_name(person.name):
        member.former_names.append(member.name)
        changes.append(f"the name from {member.label}")
    expertise_before = member.expertise
    store_details(member, person)
    for detail, new in _details_in_words(member).items():
        if new != before[detail]:
            changes.append(f"the {detail} from {before[detail]} to {new}")
    if changes:
        log_event(member.project, actor, f"For {member.label}, changed {listed(changes)}.")
    if member.expertise != expertise_before:
        signals.data_changed.send(Project, project=member.project, what=[signals.Data.RATINGS])
    loses_link = promoted and has_link(member)
    if loses_link:
        revoke_links(member, actor)
    return loses_link
