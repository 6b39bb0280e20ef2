"""The list of projects, and a project's settings and audit log."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.common.errors import NotSignedIn
from annotation.common.refusals import showing_refusals
from annotation.projects import lifecycle
from annotation.projects.access import (
    COORDINATORS,
    Access,
    accesses,
    account,
    may_create_projects,
    project_page,
)
from annotation.projects.forms import ProjectForm
from annotation.projects.models import ProjectState


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    try:
        newest_first = sorted(accesses(request), key=lambda access: -access.project.pk)
    except NotSignedIn:
        return redirect("sign-in")
    user = account(request)
    if user is None and len(newest_first) == 1:
        return redirect("my-work", newest_first[0].project.slug)
    return render(
        request, "projects/home.html", {"accesses": newest_first, "may_create": may_create_projects(user)}
    )


def new_project(request: HttpRequest) -> HttpResponse:
    user = account(request)
    if user is None:
        return redirect_to_login(request.get_full_path())
    if not may_create_projects(user):
        raise PermissionDenied
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            project = lifecycle.create_project(form.details(), creator=user)
            return redirect("overview", project.slug)
    return render(request, "projects/new.html", {"form": form})


@project_page(COORDINATORS)
def project_settings(request: HttpRequest, access: Access) -> HttpResponse:
    form = ProjectForm(request.POST) if request.POST else ProjectForm.showing(access.project)
    if form.is_valid():
        with showing_refusals(form):
            lifecycle.change_project(access.project, form.details(), access.actor)
            messages.success(request, "Settings saved.")
            return redirect("settings", access.project.slug)
    return TemplateResponse(request, "projects/settings.html", {"form": form})


@project_page(COORDINATORS)
@require_POST
def set_state(request: HttpRequest, access: Access) -> HttpResponse:
    if request.POST.get("state") in ProjectState.values:
        lifecycle.set_state(access.project, ProjectState(request.POST["state"]), access.actor)
    back = request.POST.get("back", "")
    if back.startswith(reverse("overview", args=[access.project.slug])):
        return HttpResponseRedirect(back)
    return redirect("assignments", access.project.slug)


@project_page(COORDINATORS)
def audit_log(request: HttpRequest, access: Access) -> HttpResponse:
    page = Paginator(access.project.events.order_by("-id"), 100).get_page(request.GET.get("page"))
    return TemplateResponse(request, "projects/audit_log.html", {"page": page})
