"""A translator's pages, and the endpoints behind the grid."""

from collections.abc import Mapping

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.projects.access import TRANSLATORS, Access, project_page
from annotation.projects.page_endpoints import project_endpoint
from annotation.projects.save_protocol import read_batch, sheet_state
from annotation.rating.grid import submitting
from annotation.rating.grid.blind_page import grid_for_rater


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
    }
    return TemplateResponse(request, "rating/grid.html", context)


@project_endpoint(TRANSLATORS, "GET", "POST")
def values(request: HttpRequest, access: Access, key: str) -> Mapping[str, object]:
    if request.method == "GET":
        return sheet_state(submitting.own_sheet(access.rater, key))
    return {"answers": submitting.save_changes(access.rater, key, read_batch(request.body))}


@project_endpoint(TRANSLATORS, "POST")
def submit(request: HttpRequest, access: Access, key: str) -> dict[str, str]:
    if submitting.submit(access.rater, key).is_practice:
        return {"next": reverse("grid", args=[access.project.slug, key])}
    messages.success(request, "Submitted. Thank you.")
    return {"next": reverse("next-work", args=[access.project.slug])}
