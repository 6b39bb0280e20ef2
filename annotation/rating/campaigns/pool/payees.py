"""Whose rates say what a pool's work will cost, before it is known who draws it."""

from django.utils import timezone

from annotation.projects.members.standing import available_translators
from annotation.projects.models import Member
from annotation.rating.models import Campaign


def newcomers_to(campaign: Campaign) -> list[Member]:
    """For each open link that still works, an unsaved member who stands for all who come by it."""
    if campaign.pk is None:
        return []
    links = campaign.open_links.exclude(token_hash=None).filter(expires_at__gt=timezone.now())
    return [
        Member(name=f"those who join by {link.name}", rate=link.rate, pay_unit=link.pay_unit)
        for link in links
    ]


def payees_of(campaign: Campaign) -> list[Member]:
    invited = available_translators(campaign.project)
    if not campaign.has_all_raters:
        chosen = set(campaign.raters.all())
        invited = [member for member in invited if member in chosen]
    return [*invited, *newcomers_to(campaign)]
