"""Tuning sets and reachability."""

from collections import defaultdict
from typing import NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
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
from scoring.rendering.pages.downloads import zipped_tuning_set
from scoring.rendering.pages.experiment_forms import ReachabilityForm, TuningSetForm
from scoring.rendering.pages.results import showing
from scoring.rendering.tables import StoredRow, records_of
from scoring.reports import requesting
from scoring.reports.experiments import phrase_tables
from scoring.reports.experiments.requests import CHOICES_ON_A_PAGE


@project_page(ANALYSTS)
def tuning_set(request: HttpRequest, access: Access) -> HttpResponse:
    form = TuningSetForm(request.GET or None, access.project)
    context = showing(requesting.ask(access.project, form.parameters())) if form.is_valid() else {}
    if context.get("sections"):
        report = context["report"]
        page = Paginator(range(report.settings["lines"]), CHOICES_ON_A_PAGE).get_page(request.GET.get("page"))
        part = page.number - 1
        inputs_by_line = defaultdict(list)
        for row in records_of(report, "input-scores", part):
            inputs_by_line[row["line"]].append(row)
        choices = records_of(report, "input-choices", part)
        context["page"] = page
        context["choices"] = [(choice, inputs_by_line[choice["line"]]) for choice in choices]
    return TemplateResponse(request, "scoring/tuning_set.html", {**context, "form": form})


@project_page(ANALYSTS)
def tuning_files(request: HttpRequest, access: Access, report_id: int) -> HttpResponseBase:
    report = get_object_or_404(access.project.reports, pk=report_id, kind=ReportKind.INPUTS)
    return zipped_tuning_set(report)


@project_page(ANALYSTS)
def reachability(request: HttpRequest, access: Access) -> HttpResponse:
    form = ReachabilityForm(request.GET or None, access.project)
    context = showing(requesting.ask(access.project, form.parameters())) if form.is_valid() else {}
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
        files = files_of(request)
        if not files:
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


class ShownBiphrase(NamedTuple):
    span: str
    source: str
    target: str


def _biphrases_of(step: StoredRow) -> list[ShownBiphrase]:
    spans = step["spans"].split()
    sources = step["source_phrases"].split(SEPARATOR)
    targets = step["target_phrases"].split(SEPARATOR)
    return [ShownBiphrase(*parts) for parts in zip(spans, sources, targets, strict=True)]


def _moved(before: list[ShownBiphrase], after: list[ShownBiphrase]) -> ShownBiphrase:
    """The biphrase without which both are in the same order."""

    def without(biphrases: list[ShownBiphrase], left_out: ShownBiphrase) -> list[ShownBiphrase]:
        return [biphrase for biphrase in biphrases if biphrase != left_out]

    return next(biphrase for biphrase in after if without(after, biphrase) == without(before, biphrase))


def _mark_changes(steps: list[StoredRow]) -> None:
    """Gives each step its biphrases, each with whether the step changed or moved it."""
    before: list[ShownBiphrase] = []
    for step in steps:
        after = _biphrases_of(step)
        if step["operation"] == "move":
            changed = {_moved(before, after)}
        else:
            changed = set(after) - set(before) if before else set()
        step["biphrases"] = [(biphrase.source, biphrase.target, biphrase in changed) for biphrase in after]
        before = after


@project_page(ANALYSTS)
def oracle_steps(request: HttpRequest, access: Access, report_id: int) -> HttpResponse:
    report = get_object_or_404(access.project.reports.defer("sections"), pk=report_id, kind=ReportKind.ORACLE)
    page = Paginator(range(report.settings.get("lines", 0)), 1).get_page(request.GET.get("page"))
    part = page.number - 1
    results = list(records_of(report, "oracle-segments", part))
    steps = list(records_of(report, "oracle-steps", part))
    for result in results:
        result["steps"] = [step for step in steps if step["reference"] == result["reference"]]
        _mark_changes(result["steps"])
    context = {"page": page, "results": results, "caveat": UPPER_BOUND}
    return TemplateResponse(request, "scoring/oracle_steps.html", context)
