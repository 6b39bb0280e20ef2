"""The first page of results."""

from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotation.projects.access import ANALYSTS, Access, project_page
from scoring.models import ReportKind
from scoring.rendering.pages.downloads import as_file
from scoring.rendering.summaries import for_a_client, summaries_of
from scoring.reports import freshness, requesting


@project_page(ANALYSTS)
def summary(request: HttpRequest, access: Access) -> HttpResponse:
    ranking = requesting.for_a_reader(access.project, ReportKind.RANKING)
    context = {"report": ranking, "status": freshness.status(ranking), "summaries": summaries_of(ranking)}
    return TemplateResponse(request, "scoring/summary.html", context)


@project_page(ANALYSTS)
def client_summary(request: HttpRequest, access: Access) -> HttpResponse:
    ranking = requesting.for_a_reader(access.project, ReportKind.RANKING)
    wanted = request.GET.get("judgement")
    chosen = [summary for summary in summaries_of(ranking) if wanted in (None, summary.section["tab"])]
    if not chosen:
        raise Http404
    html = for_a_client(ranking, chosen[0], is_current=freshness.status(ranking)["is_current"])
    return as_file(html, "text/html; charset=utf-8", access, "summary.html")
