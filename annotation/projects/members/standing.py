"""Whether a member can be given work, and if not, why."""

from django.db import models
from django.db.models import Count, Q

from annotation.projects.models import Member, Project, Role


class Standing(models.TextChoices):
    AVAILABLE = "available", "Available"
    LEFT_OUT = "left-out", "Left out"
    REVOKED = "revoked", "Link revoked"
    NO_TRANSLATOR = "no-translator", "Not a translator"


def _standing(member: Member, *, links: int, live_links: int) -> Standing:
    if member.is_left_out:
        return Standing.LEFT_OUT
    if Role.TRANSLATOR not in member.roles:
        return Standing.NO_TRANSLATOR
    # Someone who never had a link, as after an archive is imported, has not been sent away.
    if links and not live_links and member.user_id is None:
        return Standing.REVOKED
    return Standing.AVAILABLE


def standings(project: Project) -> dict[int, Standing]:
    """By member id, in one query."""
    members = project.members.annotate(
        all_links=Count("links"), live_links=Count("links", filter=Q(links__revoked_at=None))
    )
    return {
        member.pk: _standing(member, links=member.all_links, live_links=member.live_links)
        for member in members
    }


def available_translators(project: Project) -> list[Member]:
    standing_of = standings(project)
    return [member for member in project.members.all() if standing_of[member.pk] == Standing.AVAILABLE]
