"""Taking back, reassigning and reopening work, and leaving a rater out."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.common.refusals import telling_refusals
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.members.finding import translators
from annotation.projects.members.leaving_out import set_left_out
from annotation.rating.campaigns import reassigning, reopening, taking_back
from annotation.rating.models import Assignment


def _ticked(request: HttpRequest) -> list[str]:
    return [key for key in request.POST.getlist("work") if key.isalnum()]


@project_page(COORDINATORS)
@require_POST
def take_back(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    keys = _ticked(request) if "ticked" in request.POST else None
    with telling_refusals(request):
        if keys == []:
            raise Refused("Tick the documents to take back.")
        taken = taking_back.take_back(member, access.actor, keys=keys)
        messages.success(
            request, f"Took back {taken} from {member.name}. Any time that they spent is still paid."
        )
        return redirect("assignments", access.project.slug)
    return redirect("member-assignments", access.project.slug, member.pk)


@project_page(COORDINATORS)
@require_POST
def reassign(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    keys = _ticked(request)
    successors = {
        str(translator.pk): translator for translator in translators(access.project) if translator != member
    }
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
        name = assignment.document.name
        if "undo" in request.POST:
            unrated = reopening.undo_reopening(assignment, access.actor)
            messages.success(request, f"{name} is submitted again, and counts.")
            if unrated:
                texts = counted(unrated, "corrected text has", "corrected texts have")
                advice = "Reopen it for this rater, or fill the campaign for another."
                messages.warning(request, f"But {texts} not been rated again. {advice}")
        else:
            reopening.reopen(assignment, access.actor)
            messages.success(request, f"Reopened {name}. It counts once it is submitted again.")
    return redirect("member-assignments", access.project.slug, assignment.member_id)


@project_page(COORDINATORS)
@require_POST
def leave_out(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    is_left_out = "count" not in request.POST
    with telling_refusals(request):
        set_left_out(member, is_left_out, request.POST.get("reason", ""), access.actor)
        verb = "is left out of" if is_left_out else "counts in"
        messages.success(request, f"{member.name} {verb} the analysis.")
    return redirect("member-assignments", access.project.slug, member.pk)
