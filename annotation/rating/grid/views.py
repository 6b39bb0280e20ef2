"""A translator's pages, and the endpoints behind the grid."""

from collections.abc import Mapping

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotation.common.errors import Refused
from annotation.projects.access import TRANSLATORS, Access, project_page
from annotation.projects.page_endpoints import project_endpoint
from annotation.projects.save_protocol import read_batch, sheet_state
from annotation.rating.grid import submitting
from annotation.rating.grid.blind_page import grid_for_rater
from annotation.rating.grid.corrected_texts import corrected_places, corrections_after
from annotation.rating.models import Assignment


def _just_submitted(access: Access, shown: Assignment) -> Assignment | None:
    """What the grid offers to take back: its own document, or else the one that the rater has come from."""
    recent = list(submitting.retractable(access.rater).select_related("document"))
    if shown in recent:
        return shown
    return recent[0] if recent and shown.is_open else None


@project_page(TRANSLATORS)
@ensure_csrf_cookie
def grid(request: HttpRequest, access: Access, key: str) -> HttpResponse:
    queue = access.rater.assignments
    assignment = queue.filter(key=key).first()
    if assignment is None:
        # A page of its own, because the browser may hold text for it that must not vanish.
        return TemplateResponse(request, "errors/not_your_work.html", status=404)
    context = {
        "assignment": assignment,
        "data": grid_for_rater(access.project, assignment),
        "place": queue.filter(position__lte=assignment.position).count(),
        "count": queue.count(),
        "just_submitted": _just_submitted(access, assignment),
        "is_new_rater": not queue.filter(submitted_at__isnull=False).exists(),
    }
    return TemplateResponse(request, "rating/grid.html", context)


@project_endpoint(TRANSLATORS, "GET", "POST")
def values(request: HttpRequest, access: Access, key: str) -> Mapping[str, object]:
    if request.method == "GET":
        sheet = submitting.own_sheet(access.rater, key)
        return {**sheet_state(sheet), "corrections": corrected_places(sheet, corrections_after(sheet, 0))}
    return submitting.save_changes(access.rater, key, read_batch(request.body))


@project_endpoint(TRANSLATORS, "GET", "POST")
def submit(request: HttpRequest, access: Access, key: str) -> Mapping[str, object]:
    """GET tells what would be submitted. The page compares that with what it shows, and posts the digest."""
    if request.method == "GET":
        sheet = submitting.own_sheet(access.rater, key)
        return {
            "values": sheet.entered(),
            "digest": sheet.digest(),
            "measured_minutes": (sheet.assignment.active_seconds or 0) / 60,
            "unstated_minutes": submitting.unstated_minutes(sheet),
        }
    if submitting.submit(access.rater, key, request.GET.get("digest")).is_practice:
        return {"next": reverse("grid", args=[access.project.slug, key])}
    return {"next": reverse("next-work", args=[access.project.slug])}


@project_page(TRANSLATORS)
@require_POST
def retract(request: HttpRequest, access: Access, key: str) -> HttpResponse:
    try:
        submitting.retract(access.rater, key)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("grid", access.project.slug, key)
