from django import template

from annotation.projects.members.standing import Standing, name_and_standing, standing_of
from annotation.projects.models import Member

register = template.Library()


@register.filter
def standing(member: Member) -> Standing | None:
    """For parts/standing.html in a list of all roles, where it is no news that someone does not translate."""
    member_standing = standing_of(member)
    return None if member_standing == Standing.NO_TRANSLATOR else member_standing


register.filter(name_and_standing)
