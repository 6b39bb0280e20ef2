"""Whether a member can be given work, and if not, why."""

from django.db import models

from annotation.projects.members.finding import translators
from annotation.projects.models import Member, Project, Role


class Standing(models.TextChoices):
    AVAILABLE = "available", "Available"
    LEFT_OUT = "left-out", "Left out"
    REVOKED = "revoked", "Link revoked"
    NO_TRANSLATOR = "no-translator", "Not a translator"


def standing_of(member: Member) -> Standing:
    if member.is_left_out:
        return Standing.LEFT_OUT
    if member.is_revoked and member.user_id is None:
        return Standing.REVOKED
    if Role.TRANSLATOR not in member.roles:
        return Standing.NO_TRANSLATOR
    return Standing.AVAILABLE


def name_and_standing(member: Member) -> str:
    """For an option of a form, which cannot hold a mark."""
    standing = standing_of(member)
    is_marked = standing in (Standing.LEFT_OUT, Standing.REVOKED)
    return f"{member.name} ({standing.label.lower()})" if is_marked else member.name


def standings(project: Project) -> dict[int, Standing]:
    """By member id."""
    return {member.pk: standing_of(member) for member in project.members.all()}


def available_translators(project: Project) -> list[Member]:
    return [member for member in translators(project) if standing_of(member) == Standing.AVAILABLE]
