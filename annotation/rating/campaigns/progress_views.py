"""Following the work that is out."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.common import site_address
from annotation.common.refusals import telling_refusals
from annotation.projects.access import COORDINATORS, Access, project_page
from annotation.projects.members.standing import available_translators, standing_of
from annotation.rating.campaigns import pay, progress, reminders, summaries
from annotation.rating.campaigns.pool.summary import PoolSummary
from annotation.rating.grid.blind_page import grid_for_coordinator
from annotation.rating.models import Assignment

CELLS_PER_PAGE = 1500


@project_page(COORDINATORS)
def assignments(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    people = progress.work_by_member(project)
    documents = project.documents.filter(Exists(Assignment.objects.filter(document=OuterRef("pk"))))
    per_page = min(100, max(5, CELLS_PER_PAGE // (len(people) or 1)))
    page = Paginator(documents.select_related("exercise"), per_page).get_page(request.GET.get("page"))
    context = {
        "campaigns": summaries.running_campaigns(project),
        "pools": list(map(PoolSummary, project.campaigns.filter(is_pool=True, is_finished=False))),
        "finished_campaigns": project.campaigns.filter(is_finished=True),
        "people": people,
        "people_with_pay": [(work, pay.pay_for(work)) for work in people],
        "page": page,
        "board": progress.document_rows(project, page, people),
        "total_minutes": sum(work.minutes for work in people),
        "total_pay": pay.total_cost(people),
        "can_email": settings.SENDS_EMAIL,
    }
    return TemplateResponse(request, "rating/assignments.html", context)


@project_page(COORDINATORS)
def member_assignments(request: HttpRequest, access: Access, member_id: int) -> HttpResponse:
    member = get_object_or_404(access.project.members, pk=member_id)
    queue = member.assignments.select_related("document", "exercise", "campaign").prefetch_related(
        "columns__translation"
    )
    context = {
        "member": member,
        "standing": standing_of(member),
        "kept_minutes": sum(member.kept_time.values_list("seconds", flat=True)) / 60,
        "has_campaigns": access.project.campaigns.count() > 1,
        "authored": set(member.authored.values_list("pk", flat=True)),
        "page": Paginator(queue.order_by("position"), 100).get_page(request.GET.get("page")),
        "successors": [other for other in available_translators(access.project) if other != member],
    }
    return TemplateResponse(request, "rating/member_assignments.html", context)


@project_page(COORDINATORS)
def read_work(request: HttpRequest, access: Access, key: str) -> HttpResponse:
    assignment = get_object_or_404(Assignment.objects.of(access.project), key=key)
    context = {"assignment": assignment, "data": grid_for_coordinator(access.project, assignment)}
    return TemplateResponse(request, "rating/read_work.html", context)


@project_page(COORDINATORS)
@require_POST
def remind(request: HttpRequest, access: Access) -> HttpResponse:
    if settings.SENDS_EMAIL:
        with telling_refusals(request):
            delivery = reminders.remind(access.project, site_address.site_address(request), access.actor)
            messages.add_message(request, delivery.level, delivery.summary)
    return redirect("assignments", access.project.slug)
