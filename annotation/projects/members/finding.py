"""Finding a project's members by role, name or pseudonym."""

from annotation.common.sameness import name_key
from annotation.projects.models import Member, Project, Role


def translators(project: Project) -> list[Member]:
    """Those who were invited. Whoever came by an open link is not the coordinator's to give work to."""
    invited = project.members.filter(is_participant=False)
    return [member for member in invited if Role.TRANSLATOR in member.roles]


def find_member(project: Project, name: str) -> Member | None:
    return next((member for member in project.members.all() if name_key(member.name) == name_key(name)), None)


def find_rater(project: Project, name: str) -> Member | None:
    """By name, or else by pseudonym."""
    by_pseudonym = (
        member for member in project.members.all() if name_key(member.pseudonym) == name_key(name)
    )
    return find_member(project, name) or next(by_pseudonym, None)
