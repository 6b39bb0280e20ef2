"""A translator's pages, and the endpoints behind the grid."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.projects.access import TRANSLATORS, Access, project_page
from annotation.projects.endpoints import project_endpoint
from annotation.projects.saving import read_batch
from annotation.rating import work
from annotation.rating.grid import grid_for_rater, sheet_state
from annotation.rating.models import OPEN_STATUSES, Status


@project_page(TRANSLATORS)
@ensure_csrf_cookie
def my_work(request: HttpRequest, access: Access) -> HttpResponse:
    assignments = list(access.rater.assignments.select_related("document", "exercise").order_by("position"))
    context = {
        "assignments": assignments,
        "submitted": sum(each.status == Status.SUBMITTED for each in assignments),
        "left": sum(each.status in OPEN_STATUSES for each in assignments),
    }
    return TemplateResponse(request, "rating/my_work.html", context)


@project_page(TRANSLATORS)
def next_work(request: HttpRequest, access: Access) -> HttpResponse:
    if not access.project.halted and (assignment := work.next_assignment(access.rater)):
        return redirect("grid", access.project.slug, assignment.key)
    return redirect("my-work", access.project.slug)


@project_page(TRANSLATORS)
@ensure_csrf_cookie
def grid(request: HttpRequest, access: Access, key: str) -> HttpResponse:
    queue = access.rater.assignments
    assignment = queue.filter(key=key).first()
    if assignment is None:
        # A page of its own, because the browser may hold text for it that must not vanish.
        return TemplateResponse(request, "rating/gone.html", status=404)
    context = {
        "assignment": assignment,
        "data": grid_for_rater(access.project, assignment),
        "place": queue.filter(position__lte=assignment.position).count(),
        "count": queue.count(),
    }
    return TemplateResponse(request, "rating/grid.html", context)


@project_endpoint(TRANSLATORS, "GET", "POST")
def values(request: HttpRequest, access: Access, key: str) -> dict[str, Any]:
    if request.method == "GET":
        return sheet_state(work.own_sheet(access.rater, key))
    return {"answers": work.save_changes(access.rater, key, read_batch(request.body))}


@project_endpoint(TRANSLATORS, "POST")
def submit(request: HttpRequest, access: Access, key: str) -> dict[str, str]:
    if work.submit(access.rater, key).is_practice:
        return {"next": reverse("grid", args=[access.project.slug, key])}
    messages.success(request, "Submitted. Thank you.")
    return {"next": reverse("next-work", args=[access.project.slug])}
