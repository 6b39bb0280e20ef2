"""A translator's pages, and the endpoints behind the grid."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects import limits
from annotation.projects.access import TRANSLATORS, Access, project_page, require
from annotation.projects.saving import TooLarge, read_batch
from annotation.rating import work
from annotation.rating.grid import grid_for_rater, sheet_state
from annotation.rating.models import OPEN_STATUSES, Status
from annotation.rating.sheet import RatingSheet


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


@never_cache
@api_view(["GET", "POST"])
def values(request: Request, slug: str, key: str) -> Response:
    member = require(request._request, slug, TRANSLATORS).rater
    if request.method == "GET":
        return Response(sheet_state(RatingSheet(work.own_assignment(member, key), member.project)))
    if int(request.META.get("CONTENT_LENGTH") or 0) > limits.SAVE_BYTES:
        raise TooLarge
    return Response({"answers": work.save_changes(member, key, read_batch(request.body))})


@api_view(["POST"])
def submit(request: Request, slug: str, key: str) -> Response:
    member = require(request._request, slug, TRANSLATORS).rater
    try:
        assignment = work.submit(member, key)
    except work.Incomplete as incomplete:
        return Response({"detail": str(incomplete), "missing": incomplete.fields}, status=422)
    if assignment.is_practice:
        return Response({"next": reverse("grid", args=[slug, key])})
    messages.success(request._request, "Submitted. Thank you.")
    return Response({"next": reverse("next-work", args=[slug])})
