from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.jobs.queue import current_job, enqueue
from annotation.projects.access import ANALYSTS, COORDINATORS, Access, project_page
from annotation.projects.endpoints import project_endpoint
from annotation.projects.models import Project
from scoring import report
from scoring.models import ANALYSIS, Results


def _status(project: Project) -> dict[str, object]:
    job = current_job(project, ANALYSIS)
    as_of = Results.objects.filter(project=project).values_list("data_as_of", flat=True).first()
    return {
        "state": job.state if job else "done",
        "progress": job.progress if job else 1,
        "step": job.step if job else "",
        "error": job.error if job else "",
        "as_of": as_of.isoformat() if as_of else "",
    }


@project_page(ANALYSTS)
def results(request: HttpRequest, access: Access) -> HttpResponse:
    context: dict[str, object] = {"status": _status(access.project)}
    if found := Results.objects.filter(project=access.project).first():
        context |= {
            "results": found,
            "quality": report.quality_tables(found, access.project.rubric),
            "correlations": report.correlation_tables(found),
            "metrics": report.METRIC_NAMES,
            "statistics": report.STATISTIC_NAMES,
        }
    return TemplateResponse(request, "scoring/results.html", context)


@project_page(COORDINATORS)
def raters(request: HttpRequest, access: Access) -> HttpResponse:
    found = Results.objects.filter(project=access.project).first()
    members = {member.pseudonym: member for member in access.project.members.all()}
    rows = [
        (members[row["rater"]], row)
        for row in (found.tables["raters"] if found else [])
        if row["rater"] in members
    ]
    context = {"status": _status(access.project), "results": found, "rows": rows}
    return TemplateResponse(request, "scoring/raters.html", context)


@project_endpoint(ANALYSTS, "GET")
def results_status(request: HttpRequest, access: Access) -> dict[str, object]:
    return _status(access.project)


@project_page(ANALYSTS)
@require_POST
def recompute(request: HttpRequest, access: Access) -> HttpResponse:
    enqueue(access.project, ANALYSIS)
    return redirect("results", access.project.slug)
