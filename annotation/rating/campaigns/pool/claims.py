"""Claims that lie idle return to the pool, and are taken up again if their raters come back."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Concat
from django.utils import timezone

from annotation.common.errors import Conflict
from annotation.projects.lifecycle import lock_project
from annotation.projects.models import Save
from annotation.rating.campaigns.budgets import Ledger
from annotation.rating.campaigns.design import budget_of
from annotation.rating.campaigns.pool.stock import current_stock, keep_stock
from annotation.rating.grid.sheet import SHEET_PREFIX
from annotation.rating.models import Assignment, Campaign

NO_ROOM = (
    "All that you entered is saved. But this passage lay idle and went back to the pool, and the budget has "
    "been used since. Ask your coordinator to raise it, and then submit again."
)


def _was_saved_lately(campaign: Campaign) -> Exists:
    since = timezone.now() - timedelta(hours=campaign.hours_to_hold)
    return Exists(Save.objects.filter(sheet=Concat(Value(SHEET_PREFIX), OuterRef("key")), saved_at__gt=since))


def idle_claims(campaign: Campaign) -> QuerySet[Assignment]:
    """Work that a coordinator has reopened waits for its rater."""
    since = timezone.now() - timedelta(hours=campaign.hours_to_hold)
    old = campaign.assignments.held().filter(claimed_at__lte=since, submitted_at=None)
    return old.exclude(_was_saved_lately(campaign))


def take_up_again(assignment: Assignment, campaign: Campaign) -> bool:
    """False if the budget has no room for it. Needs the project's lock."""
    ledger = Ledger(campaign, current_stock(campaign).pace)
    if not ledger.has_room(budget_of(campaign), ledger.to_resume(assignment)):
        return False
    Assignment.objects.filter(pk=assignment.pk).update(is_lapsed=False, claimed_at=timezone.now())
    keep_stock(campaign, None)
    return True


def settle_claims(campaign: Campaign) -> None:
    """Whoever is at work again keeps their place, so that no one else is paid for it. Needs the lock."""
    if idle_claims(campaign).update(is_lapsed=True):
        keep_stock(campaign, None)
    lapsed = campaign.assignments.open().filter(is_lapsed=True)
    for assignment in lapsed.filter(_was_saved_lately(campaign)):
        take_up_again(assignment, campaign)


def accept_late_work(assignment: Assignment, **_: Any) -> None:
    """Finished work counts even if someone else has its place by now, as long as the budget has room."""
    lock_project(assignment.member.project)
    assignment.refresh_from_db()
    campaign = assignment.campaign
    if campaign and assignment.is_lapsed and not take_up_again(assignment, campaign):
        raise Conflict(NO_ROOM)
