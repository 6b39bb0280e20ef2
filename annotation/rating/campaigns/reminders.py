"""E-mail to those who have work left."""

from django.urls import reverse

from annotation.common import mail, site_address
from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.projects.members.links import issue_link
from annotation.projects.models import Member, Project, Role
from annotation.rating.campaigns.progress import work_by_member


def remind(project: Project, site: str, sender: str) -> mail.Delivery[Member]:
    """Each letter has a further link, since the first is not kept. A revoked link stays revoked."""
    if project.halted:
        raise Refused(f"The project is {project.state}, so no one can work in it.")
    letters = {}
    for standing in work_by_member(project):
        member, left = standing.member, standing.assigned + standing.started
        may_enter = Role.TRANSLATOR in member.roles and (
            member.user_id or member.links.filter(revoked_at=None).exists()
        )
        if left and member.email and may_enter:
            token = None if member.user_id else issue_link(member, sender, replace=False)
            link = (
                site_address.link_address(site, token)
                if token
                else site + reverse("next-work", args=[project.slug])
            )
            letters[member] = (
                f"{sender} reminds you of {counted(left, 'document')} left to rate in {project.name}. "
                f"This link takes you to where you stopped:\n\n{link}"
            )
    if not letters:
        raise Refused("No one who has an e-mail address and a link has work left.")
    return mail.send_letters(f"Work is waiting in {project.name}", letters)
