"""Tuning sets and reachability."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_POST

from annotation.common.errors import Refused
from annotation.common.refusals import telling_refusals
from annotation.exchange.views.importing import files_of
from annotation.projects.access import ANALYSTS, Access, project_page
from scoring.models import ReportKind
from scoring.oracle import UPPER_BOUND
from scoring.oracle.moses_tables import SEPARATOR
from scoring.rendering import packages
from scoring.rendering.pages.experiment_forms import ReachabilityForm, TuningSetForm
from scoring.rendering.pages.results import showing
from scoring.rendering.tables import records_of
from scoring.reports import requesting
from scoring.reports.experiments import phrase_tables
from scoring.reports.experiments.requests import CHOICES_ON_A_PAGE


@project_page(ANALYSTS)
def tuning_set(request: HttpRequest, access: Access) -> HttpResponse:
    form = TuningSetForm(request.GET or None, access.project)
    context = showing(requesting.ask(access.project, form.wish())) if form.is_valid() else {}
    if context.get("sections"):
        report, inputs = context["report"], defaultdict(list)
        page = Paginator(range(report.settings["lines"]), CHOICES_ON_A_PAGE).get_page(request.GET.get("page"))
        for row in records_of(report, "input-scores", page.number - 1):
            inputs[row["line"]].append(row)
        context |= {
            "page": page,
            "choices": [
                (row, inputs[row["line"]]) for row in records_of(report, "input-choices", page.number - 1)
            ],
        }
    return TemplateResponse(request, "scoring/tuning_set.html", {**context, "form": form})


@project_page(ANALYSTS)
def tuning_files(request: HttpRequest, access: Access, report_id: int) -> HttpResponseBase:
    report = get_object_or_404(access.project.reports, pk=report_id, kind=ReportKind.INPUTS)
    return FileResponse(
        packages.tuning_files(report), as_attachment=True, filename=f"{access.project.slug}-tuning-set.zip"
    )


@project_page(ANALYSTS)
def reachability(request: HttpRequest, access: Access) -> HttpResponse:
    form = ReachabilityForm(request.GET or None, access.project)
    context = showing(requesting.ask(access.project, form.wish())) if form.is_valid() else {}
    tables = access.project.phrase_tables.defer("content").order_by("id")
    return TemplateResponse(
        request,
        "scoring/reachability.html",
        {**context, "form": form, "tables": tables, "caveat": UPPER_BOUND},
    )


@project_page(ANALYSTS)
@require_POST
def add_phrase_table(request: HttpRequest, access: Access) -> HttpResponse:
    with telling_refusals(request):
        if not (files := files_of(request)):
            raise Refused("Choose a file first.")
        table = phrase_tables.add_table(access.project, *files[0], access.actor)
        messages.success(request, f"Added {table.name}.")
    return redirect("reachability", access.project.slug)


@project_page(ANALYSTS)
@require_POST
def remove_phrase_table(request: HttpRequest, access: Access, table_id: int) -> HttpResponse:
    table = get_object_or_404(access.project.phrase_tables.defer("content"), pk=table_id)
    phrase_tables.remove_table(table, access.actor)
    return redirect("reachability", access.project.slug)


def _biphrases(steps: list[dict[str, Any]]) -> None:
    """Gives each step its biphrases, and marks those that it changed or moved."""
    before: list[tuple[str, str, str]] = []
    for step in steps:
        now = list(
            zip(
                step["spans"].split(),
                step["source_phrases"].split(SEPARATOR),
                step["target_phrases"].split(SEPARATOR),
                strict=True,
            )
        )
        changed = set(now) - set(before) if before else set()
        if step["operation"] == "move":
            changed = {
                next(
                    each
                    for each in now
                    if [one for one in now if one != each] == [one for one in before if one != each]
                )
            }
        step["biphrases"], before = [(*each[1:], each in changed) for each in now], now


@project_page(ANALYSTS)
def oracle_steps(request: HttpRequest, access: Access, report_id: int) -> HttpResponse:
    report = get_object_or_404(access.project.reports.defer("sections"), pk=report_id, kind=ReportKind.ORACLE)
    page = Paginator(range(report.settings.get("lines", 0)), 1).get_page(request.GET.get("page"))
    results, steps = (
        list(records_of(report, name, page.number - 1)) for name in ("oracle-segments", "oracle-steps")
    )
    for result in results:
        result["steps"] = [each for each in steps if each["reference"] == result["reference"]]
        _biphrases(result["steps"])
    context = {"page": page, "results": results, "caveat": UPPER_BOUND}
    return TemplateResponse(request, "scoring/oracle_steps.html", context)
