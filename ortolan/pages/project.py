"""A coordinator's overview of a project, trying the sample, and deleting a project."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.formats import date_format
from django.views.decorators.http import require_POST

from annotation.common.errors import Refused
from annotation.common.refusals import telling_refusals
from annotation.projects.access import COORDINATORS, MEMBERS, Access, project_page
from annotation.projects.models import Kind
from annotation.rating.models import ProtocolName, SegmentRating
from ortolan.backups import deleted_projects
from ortolan.project_sizes import sizes_of
from ortolan.sample.project import creator_token, try_out_token


@project_page(MEMBERS)
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    if not access.coordinates:
        return redirect("results" if access.analyses else "my-work", access.project.slug)
    unstated = access.project.translations.filter(kind=Kind.NOT_STATED).count()
    context = {"sizes": sizes_of(access.project), "unstated": unstated}
    return TemplateResponse(request, "projects/overview.html", context)


@project_page(COORDINATORS)
@require_POST
def try_grid(request: HttpRequest, access: Access) -> HttpResponse:
    if not access.project.is_sample:
        raise Http404
    with telling_refusals(request):
        if "round" in request.POST:
            return redirect("join", creator_token(access.project, access.actor))
        protocol = ProtocolName.ESA if "spans" in request.POST else ProtocolName.GRID
        return redirect("join", try_out_token(access.project, protocol))
    return redirect("overview", access.project.slug)


@project_page(COORDINATORS)
def delete_project(request: HttpRequest, access: Access) -> HttpResponse:
    problem = ""
    days_kept = deleted_projects.KEPT_FOR.days
    if request.method == "POST":
        try:
            copy = deleted_projects.delete_project(access.project, request.POST.get("name", ""), access.actor)
            messages.success(
                request,
                f"Deleted {access.project.name}. A whole copy is kept for {days_kept} days, until "
                f"{date_format(copy.kept_until, 'j F Y')}. The owner can bring it back under Status.",
            )
            return redirect("home")
        except Refused as refusal:
            problem = str(refusal)
    rated = SegmentRating.objects.filter(column__translation__project=access.project).count()
    context = {"sizes": sizes_of(access.project), "rated": rated, "problem": problem, "days_kept": days_kept}
    return TemplateResponse(request, "projects/delete.html", context)
