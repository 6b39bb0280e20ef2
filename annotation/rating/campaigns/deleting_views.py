"""The pages that say what a deletion would take, and ask first."""

from collections.abc import Callable

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from annotation.common.refusals import telling_refusals
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.members import lock_out
from annotation.projects.models import Member
from annotation.rating.campaigns.deleting import count_work, delete_assignment, remove_member
from annotation.rating.models import Assignment


def confirm_deletion(
    request: HttpRequest,
    what: str,
    assignments: QuerySet[Assignment],
    delete: Callable[[str], None],
    back: str,
    advice: str = "",
    leaving: Member | None = None,
) -> HttpResponse:
    """Says what would go, and deletes only that."""
    if request.method == "POST":
        with telling_refusals(request):
            delete(request.POST.get("confirmed", ""))
            messages.success(request, f"Deleted {what}.")
            return redirect(back)
    context = {"what": what, "counts": count_work(assignments, leaving), "back": back, "advice": advice}
    return TemplateResponse(request, "rating/delete.html", context)


@project_page(COORDINATORS)
def delete_work(request: HttpRequest, access: Access, key: str) -> HttpResponse:
    assignment = get_object_or_404(Assignment.objects.of(access.project), key=key)
    return confirm_deletion(
        request,
        f"the work of {assignment.member.name} on {assignment.document.name}",
        Assignment.objects.filter(pk=assignment.pk),
        lambda confirmed: delete_assignment(assignment, confirmed, access.actor),
        reverse("member-assignments", args=[access.project.slug, assignment.member_id]),
    )


@project_page(COORDINATORS)
def remove_person(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)

    def remove(confirmed: str) -> None:
        lock_out.check_may_remove(access, member)
        remove_member(member, confirmed, access.actor)

    back = reverse("people", args=[access.project.slug])
    return confirm_deletion(
        request,
        f"{member.name} from this project",
        member.assignments.all(),
        remove,
        back,
        "Their name stays in the audit log, unless you anonymise them first.",
        leaving=member,
    )
