"""E-mail to those who have work left."""

from annotation.projects import addresses, mail, members
from annotation.projects.errors import Refused
from annotation.projects.models import Project, Role
from annotation.projects.wording import counted
from annotation.rating.progress import standings


def remind(project: Project, site: str, sender: str) -> mail.Delivery:
    """Each letter has a further link, since the first is not kept. A revoked link stays revoked."""
    if project.halted:
        raise Refused(f"The project is {project.state}, so no one can work in it.")
    letters = {}
    for standing in standings(project):
        member, left = standing.member, standing.assigned + standing.started
        may_enter = Role.TRANSLATOR in member.roles and member.links.filter(revoked_at=None).exists()
        if left and member.email and may_enter:
            link = addresses.link_address(site, members.issue_link(member, replace=False))
            letters[member] = (
                f"{sender} reminds you of {counted(left, 'document')} left to rate in {project.name}. "
                f"Your personal link takes you to where you stopped:\n\n{link}"
            )
    if not letters:
        raise Refused("No one who has an e-mail address and a link has work left.")
    return mail.send_letters(f"Work is waiting in {project.name}", letters)
