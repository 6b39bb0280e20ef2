"""Handing out work and following it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.forms import showing_refusals
from annotation.projects.wording import counted
from annotation.rating import assigning
from annotation.rating.forms import DesignForm
from annotation.rating.progress import progress_by_member


@project_page(COORDINATORS)
def assignments(request: HttpRequest, access: Access) -> HttpResponse:
    return TemplateResponse(
        request, "rating/assignments.html", {"people": progress_by_member(access.project)}
    )


@project_page(COORDINATORS)
def member_assignments(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    queue = member.assignments.select_related("document").prefetch_related("columns__translation")
    page = Paginator(queue.order_by("position"), 100).get_page(request.GET.get("page"))
    return TemplateResponse(request, "rating/member_assignments.html", {"member": member, "page": page})


@project_page(COORDINATORS)
def hand_out(request: HttpRequest, access: Access) -> HttpResponse:
    form = DesignForm(request.POST or None, access.project)
    if form.is_valid():
        with showing_refusals(form):
            handout = assigning.hand_out(access.project, form.design())
            messages.success(request, handout.headline)
            if handout.remarks:
                messages.warning(request, " ".join(handout.remarks))
            return redirect("assignments", access.project.slug)
    return TemplateResponse(request, "rating/hand_out.html", {"form": form})


@project_page(COORDINATORS)
@require_POST
def take_back(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    taken = counted(assigning.take_back(member), "assignment")
    messages.success(request, f"Took back {taken} that {member.name} had not started.")
    return redirect("assignments", access.project.slug)
