"""A translator's own page, which draws on rating and on rounds."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.consensus.models import Digest
from annotation.consensus.reading.inbox import inbox, removals
from annotation.projects.access import TRANSLATORS, Access, project_page
from annotation.rating.campaigns.pool.drawing import pool_standing, pools_for
from annotation.rating.grid.submitting import next_assignment, retractable
from annotation.rating.models import AssignmentStatus


@project_page(TRANSLATORS)
@ensure_csrf_cookie
def my_work(request: HttpRequest, access: Access) -> HttpResponse:
    member = access.rater
    if member.is_participant:
        return redirect("participation", access.project.slug)
    # First, since it lets idle claims lapse.
    pools = [pool_standing(member, campaign) for campaign in pools_for(member)]
    assignments = list(member.assignments.select_related("document", "exercise").order_by("position"))
    rows = inbox(member)
    context = {
        "assignments": assignments,
        "submitted": sum(assignment.status == AssignmentStatus.SUBMITTED for assignment in assignments),
        "left": sum(assignment.is_held for assignment in assignments),
        "pools": pools,
        "retractable": list(retractable(member).select_related("document")),
        "inbox": rows,
        "removals": removals(member),
        "waiting": sum(bool(tasks) for _, tasks in rows),
        "offers_digest": settings.SENDS_EMAIL and member.email,
        "has_digest": Digest.objects.filter(member=member).exists(),
    }
    return TemplateResponse(request, "projects/my_work.html", context)


@project_page(TRANSLATORS)
def next_work(request: HttpRequest, access: Access) -> HttpResponse:
    slug = access.project.slug
    if not access.project.halted:
        if assignment := next_assignment(access.rater):
            return redirect("grid", slug, assignment.key)
        for state, tasks in inbox(access.rater):
            if tasks:
                return redirect("round-text", slug, state.text.round_id, state.text.pk)
    return redirect("my-work", slug)
