"""Handing out what a campaign lacks, and undoing that."""

import random

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from annotation.common.errors import Conflict, Refused
from annotation.common.phrasing import counted, listed
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.rating.campaigns.design import Design, design_of
from annotation.rating.campaigns.new_assignments import give_exercises_due, store_assignments
from annotation.rating.campaigns.previewing import Preview
from annotation.rating.campaigns.saved_designs import save_campaign, set_finished
from annotation.rating.campaigns.taking_back import remove_unstarted
from annotation.rating.models import Assignment, AssignmentStatus, Campaign, Handout


@transaction.atomic
def hand_out(
    campaign: Campaign,
    design: Design | None = None,
    *,
    confirmed: str | None = None,
    generator: random.Random | None = None,
    actor: str = COMMAND,
) -> Preview:
    """Adds the assignments that the campaign lacks, so running it again changes nothing.

    A design, if given, is saved first. `confirmed` is the fingerprint of the preview that was agreed to.
    """
    project = campaign.project
    lock_unless_closed(project)
    if design:
        save_campaign(campaign, design, actor)
    campaign.refresh_from_db()
    if campaign.is_pool:
        raise Conflict(f"{campaign.name} has become a pool, so nothing was handed out.")
    preview = Preview(campaign, design_of(campaign))
    if confirmed not in (None, preview.fingerprint):
        raise Conflict("Things have changed since that preview, so nothing was handed out. Look at it again.")
    if preview.work:
        if taken := remove_unstarted(
            Assignment.objects.filter(pk__in=[work.pk for work in preview.stranded])
        ):
            holders = listed(
                dict.fromkeys(preview.members[work.rater].label for work in preview.stranded), 100
            )
            log_event(project, actor, f"Took back {counted(taken, 'unstarted assignment')} from {holders}.")
        handout = campaign.handouts.create(size=preview.estimate.assignments)
        store_assignments(project, preview.work, handout, generator)
        set_finished(campaign, is_finished=False, actor=actor)
        log_event(project, actor, f"{campaign.name}: {preview.headline()}")
    return preview


def counted_handouts(campaign: Campaign) -> QuerySet[Handout]:
    """Those of which something is still out, each with how much is `given` and how much is `unstarted`."""
    handouts: QuerySet[Handout] = campaign.handouts.annotate(
        given=Count("assignments"),
        unstarted=Count("assignments", filter=Q(assignments__status=AssignmentStatus.ASSIGNED)),
    ).filter(given__gt=0)
    return handouts


@transaction.atomic
def undo_handout(handout: Handout, actor: str = COMMAND) -> int:
    """Takes back all of it that has not been started, and counts that."""
    campaign = handout.campaign
    lock_unless_closed(campaign.project)
    taken = remove_unstarted(handout.assignments.all())
    if not taken:
        raise Refused("Nothing of that hand-out is left unstarted.")
    # Whoever has other work still needs the exercises that came with this.
    taken -= len(give_exercises_due(campaign.project))
    if not handout.assignments.exists():
        handout.delete()
    log_event(
        campaign.project, actor, f"{campaign.name}: Took back {counted(taken, 'assignment')} of a hand-out."
    )
    return taken
