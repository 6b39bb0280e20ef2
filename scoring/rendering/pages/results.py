from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from annotation.projects.access import ANALYSTS, COORDINATORS, Access, project_page
from annotation.projects.page_endpoints import project_endpoint
from scoring.models import Report, ReportKind
from scoring.rendering.pages.forms import QuestionForm, ScopeForm
from scoring.rendering.tables import records_of
from scoring.reports import freshness, requesting

# The page reloads when new results come, so it would otherwise keep a worker busy while anyone rates.
DRIFT_ALLOWED = timedelta(minutes=1)
TEMPLATES = {ReportKind.RANKING: "scoring/ranking.html", ReportKind.SPANS: "scoring/spans.html"}


def showing(report: Report) -> dict[str, Any]:
    return {"report": report, "sections": report.sections, "status": freshness.status(report)}


@project_page(ANALYSTS)
def ratings(request: HttpRequest, access: Access) -> HttpResponse:
    form = ScopeForm(request.GET or None, access.project)
    context = {
        **showing(requesting.ask(access.project, form.scope(), DRIFT_ALLOWED)),
        "form": form,
        "scope": form.scope(),
    }
    return TemplateResponse(request, "scoring/ratings.html", context)


def showing_a_tab(request: HttpRequest, report: Report) -> dict[str, Any]:
    """Of a report that has one for each judgement. A section without a tab is on all of them."""
    context = showing(report)
    tabs = list(dict.fromkeys(section["tab"] for section in context["sections"] if section["tab"]))
    tab = request.GET.get("judgement")
    if tab not in tabs:
        tab = next(iter(tabs), None)
    context["tabs"] = tabs
    context["tab"] = tab
    context["sections"] = [section for section in context["sections"] if section["tab"] in (tab, "")]
    return context


@project_page(ANALYSTS)
def by_judgement(request: HttpRequest, access: Access, kind: ReportKind) -> HttpResponse:
    context = showing_a_tab(request, requesting.for_a_reader(access.project, kind))
    return TemplateResponse(request, TEMPLATES.get(kind, "scoring/references.html"), context)


@project_page(ANALYSTS)
def ask(request: HttpRequest, access: Access) -> HttpResponse:
    form = QuestionForm(request.GET or None, access.project)
    context = showing(requesting.ask(access.project, form.question())) if form.is_valid() else {}
    return TemplateResponse(request, "scoring/ask.html", {**context, "form": form})


@project_page(COORDINATORS)
def raters(request: HttpRequest, access: Access) -> HttpResponse:
    report = requesting.for_a_reader(access.project, ReportKind.RATINGS)
    members = {member.pseudonym: member for member in access.project.members.all()}
    found = records_of(report, "raters")
    rows = [(members[row["rater"]], row) for row in found if row["rater"] in members]
    return TemplateResponse(request, "scoring/raters.html", {**showing(report), "rows": rows})


@project_endpoint(ANALYSTS, "GET")
def status(request: HttpRequest, access: Access, report_id: int) -> freshness.ReportStatus:
    return freshness.status(get_object_or_404(access.project.reports.defer("sections"), pk=report_id))


@project_page(ANALYSTS)
@require_POST
def recompute(request: HttpRequest, access: Access, report_id: int) -> HttpResponse:
    freshness.recompute(get_object_or_404(access.project.reports, pk=report_id))
    back = request.POST.get("back", "")
    return (
        redirect(back)
        if back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
        else redirect("results", access.project.slug)
    )
