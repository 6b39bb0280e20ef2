"""Changing work that is out."""

from collections.abc import Callable

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.common.refusals import telling_refusals
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.members.finding import translators
from annotation.projects.members.leaving_out import set_left_out
from annotation.rating.campaigns import reassigning
from annotation.rating.models import Assignment


@project_page(COORDINATORS)
@require_POST
def take_back(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    taken = counted(reassigning.take_back(member, access.actor), "assignment")
    messages.success(request, f"Took back {taken} that {member.name} had not started.")
    return redirect("assignments", access.project.slug)


@project_page(COORDINATORS)
@require_POST
def reassign(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    keys = [key for key in request.POST.getlist("work") if key.isalnum()]
    successors = {str(each.pk): each for each in translators(access.project) if each != member}
    with telling_refusals(request):
        successor = successors.get(request.POST.get("successor", ""))
        if not keys or not successor:
            raise Refused("Tick the documents to reassign, and choose who gets them.")
        moved, stayed = reassigning.reassign(member.assignments.filter(key__in=keys), successor, access.actor)
        messages.success(request, f"Gave {counted(moved, 'document')} to {successor.name}.")
        if stayed:
            messages.warning(
                request, f"{counted(stayed, 'document')} stayed: {successor.name} has or wrote those texts."
            )
    return redirect("member-assignments", access.project.slug, member.pk)


@project_page(COORDINATORS)
@require_POST
def reopen(request: HttpRequest, access: Access, key: str) -> HttpResponse:
    assignment = get_object_or_404(Assignment.objects.of(access.project), key=key)
    with telling_refusals(request):
        reassigning.reopen(assignment, access.actor)
        messages.success(
            request, f"Reopened {assignment.document.name}. It counts once it is submitted again."
        )
    return redirect("member-assignments", access.project.slug, assignment.member_id)


@project_page(COORDINATORS)
@require_POST
def leave_out(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    is_left_out = "count" not in request.POST
    with telling_refusals(request):
        set_left_out(member, is_left_out, request.POST.get("reason", ""), access.actor)
        messages.success(
            request, f"{member.name} {'is left out of' if is_left_out else 'counts in'} the analysis."
        )
    return redirect("member-assignments", access.project.slug, member.pk)


def confirm_deletion(
    request: HttpRequest,
    what: str,
    assignments: QuerySet[Assignment],
    delete: Callable[[str], None],
    back: str,
    advice: str = "",
) -> HttpResponse:
    """Says what would go, and deletes only that."""
    if request.method == "POST":
        with telling_refusals(request):
            delete(request.POST.get("confirmed", ""))
            messages.success(request, f"Deleted {what}.")
            return redirect(back)
    context = {"what": what, "contents": reassigning.contents(assignments), "back": back, "advice": advice}
    return TemplateResponse(request, "rating/delete.html", context)


@project_page(COORDINATORS)
def delete_work(request: HttpRequest, access: Access, key: str) -> HttpResponse:
    assignment = get_object_or_404(Assignment.objects.of(access.project), key=key)
    return confirm_deletion(
        request,
        f"the work of {assignment.member.name} on {assignment.document.name}",
        Assignment.objects.filter(pk=assignment.pk),
        lambda confirmed: reassigning.delete_assignment(assignment, confirmed, access.actor),
        reverse("member-assignments", args=[access.project.slug, assignment.member_id]),
    )


@project_page(COORDINATORS)
def remove_person(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)

    def remove(confirmed: str) -> None:
        if access.would_lock_out(member):
            raise Refused("You would lock yourself out. Ask another coordinator to remove you.")
        reassigning.remove_member(member, confirmed, access.actor)

    back = reverse("people", args=[access.project.slug])
    return confirm_deletion(
        request,
        f"{member.name} from this project",
        member.assignments.all(),
        remove,
        back,
        "Their name stays in the audit log, unless you anonymise them first.",
    )
