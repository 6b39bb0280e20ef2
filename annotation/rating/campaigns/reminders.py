"""E-mail to those who have work left."""

from django.urls import reverse

from annotation.common import mail, site_address
from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.projects.members.links import issue_link
from annotation.projects.models import Member, Project, Role
from annotation.rating.campaigns.progress import work_by_member


def _may_sign_in(member: Member) -> bool:
    return member.user_id is not None or member.links.filter(revoked_at=None).exists()


def _link_to_work(member: Member, site: str, sender: str) -> str:
    """Someone without a password gets a further personal link, since their first is not kept."""
    if member.user_id:
        return site + reverse("next-work", args=[member.project.slug])
    return site_address.link_address(site, issue_link(member, sender, replace=False))


def people_to_remind(project: Project) -> dict[Member, int]:
    """Each with how many documents they have left.

    Someone whose link was revoked gets no letter, which would let them in again.
    """
    if project.halted:
        raise Refused(f"The project is {project.state}, so no one can work in it.")
    people = {}
    for work in work_by_member(project):
        member = work.member
        left = work.assigned + work.started
        if left and member.email and Role.TRANSLATOR in member.roles and _may_sign_in(member):
            people[member] = left
    if not people:
        raise Refused("No one who has an e-mail address and a link has work left.")
    return people


def remind(project: Project, site: str, sender: str) -> mail.Delivery[Member]:
    letters = {}
    for member, left in people_to_remind(project).items():
        link = _link_to_work(member, site, sender)
        letters[member] = (
            f"{sender} reminds you of {counted(left, 'document')} left to rate in {project.name}. "
            f"This link takes you to where you stopped:\n\n{link}"
        )
    return mail.send_letters(f"Work is waiting in {project.name}", letters)
