"""The jobs that compute reports. Only workers import this, and with it the numeric libraries."""

import platform
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotation.common.errors import Refused
from annotation.jobs.models import JobState
from annotation.jobs.queue import enqueue
from annotation.jobs.running import JobRun, Superseded
from annotation.rating.exercises.rater_checks import rater_checks
from annotation.rating.scope import Scope
from scoring.models import FIGURES_JOB, QUICK_KINDS, Report, ReportKind, TablePart
from scoring.rendering import figure_files
from scoring.rendering.errors import render_errors
from scoring.rendering.more_metrics import render_metrics
from scoring.rendering.ranking import render_ranking
from scoring.rendering.ratings.report import render_ratings
from scoring.rendering.reachability import render_reachability
from scoring.rendering.references.answer import render_answer
from scoring.rendering.references.report import render_references
from scoring.rendering.tables import COLUMNS
from scoring.rendering.tuning_sets import render_tuning_set
from scoring.reports import freshness, requesting
from scoring.reports.errors.report import analyse_errors
from scoring.reports.experiments.reachability import measure_reachability
from scoring.reports.experiments.requests import Reachability, TuningSet
from scoring.reports.experiments.tuning_sets import choose_tuning_set
from scoring.reports.findings import Findings, Row
from scoring.reports.more_metrics.report import analyse_metrics
from scoring.reports.questions import Question
from scoring.reports.ranking.report import rank_all
from scoring.reports.ratings.report import analyse_ratings, count
from scoring.reports.references.answers import answer
from scoring.reports.references.report import analyse_references
from scoring.reports.study import Study
from scoring.stats.resampling import RESAMPLES, SEED

ROWS_IN_A_PART = 2000
MAIN_REPORTS: dict[str, Callable[[JobRun, Study], Findings]] = {
    ReportKind.RANKING: lambda run, study: render_ranking(rank_all(study)),
    ReportKind.REFERENCES: lambda run, study: render_references(study, analyse_references(run, study)),
    ReportKind.ERRORS: lambda run, study: render_errors(analyse_errors(run, study)),
    ReportKind.METRICS: lambda run, study: render_metrics(analyse_metrics(run, study)),
}
VERSIONS = {
    "python": platform.python_version(),
    **{
        name: version(name)
        for name in ("ortolan", "numpy", "scipy", "pandas", "numba", "sacrebleu", "simplemma", "scikit-learn")
    },
}


def _findings(run: JobRun, report: Report) -> Findings:
    project = run.job.project
    if report.kind == ReportKind.INPUTS:
        return render_tuning_set(choose_tuning_set(run, TuningSet(**report.parameters)))
    if report.kind == ReportKind.ORACLE:
        return render_reachability(measure_reachability(run, Reachability(**report.parameters)))
    if report.kind == ReportKind.RATINGS:
        study = Study(project, Scope(**report.parameters))
        findings = render_ratings(count(study), analyse_ratings(run, study))
        findings.tables["raters"] = [] if report.key else rater_checks(project)
    elif report.kind == ReportKind.ANSWER:
        study = Study(project, with_outside=True)
        findings = render_answer(answer(run, study, Question(**report.parameters)))
    else:
        findings = MAIN_REPORTS[report.kind](run, study := Study(project, with_outside=True))
    findings.settings |= {
        "submitted": study.documents.of["assignment"].nunique(),
        "raters": study.documents.of["rater"].nunique(),
        "rubric": asdict(project.rubric),
        "left_out": list(project.members.filter(is_left_out=True).values_list("pseudonym", flat=True)),
    }
    return findings


def _parts(report: Report, tables: dict[str, list[Row]]) -> Iterator[TablePart]:
    for name, rows in tables.items():
        parts = defaultdict(list)
        for index, row in enumerate(rows):
            parts[row.get("_part", index // ROWS_IN_A_PART)].append(list(map(row.get, COLUMNS[name])))
        yield from (
            TablePart(report=report, table=name, number=number, rows=own) for number, own in parts.items()
        )


def _compute(run: JobRun, report: Report) -> Callable[[], object]:
    """Returns what stores it."""
    project = run.job.project
    # Read before the data, so that a change which lands meanwhile leaves the report stale.
    state: dict[str, Any] = {
        "version": freshness.data_version(report),
        "data_as_of": timezone.now(),
        "is_wanted": False,
    }
    last_save = freshness.last_save(report)
    run.report(0.01, "Reading the data")
    try:
        # What is undefined comes out as NaN, and is then reported as missing.
        with np.errstate(invalid="ignore", divide="ignore"):
            findings = _findings(run, report)
    except Refused as refusal:
        state |= {"error": str(refusal), "sections": [], "table_names": []}
        parts = []
    else:
        state |= {"error": "", "sections": [vars(each) for each in findings.sections]}
        state["table_names"], parts = list(findings.tables), list(_parts(report, findings.tables))
        state["settings"] = {
            "seed": SEED,
            "resamples": RESAMPLES,
            "versions": VERSIONS,
            "last_save": last_save,
            **findings.settings,
        }

    @transaction.atomic
    def store() -> None:
        if Report.objects.filter(pk=report.pk).update(**state):
            report.parts.all().delete()
            TablePart.objects.bulk_create(parts, 50)
        # Drawing takes longer than a quick report itself, so its figures wait for a reader.
        if state["sections"] and report.job_kind not in QUICK_KINDS:
            enqueue(project, FIGURES_JOB)

    return store


def main_report(run: JobRun) -> None:
    store = _compute(run, requesting.find(run.job.project, ReportKind(run.job.kind)))
    with run.finishing():
        store()


def requested_reports(run: JobRun) -> None:
    """The newest first, so that one which always fails does not stand in the way of later ones."""
    for report in list(run.job.project.reports.filter(is_wanted=True).order_by("-id").defer("sections")):
        if report.job_kind == run.job.kind:
            store = _compute(run, report)
            if not run.still_ours().exists():
                raise Superseded
            store()
    with run.finishing():
        pass


def draw_ahead(run: JobRun) -> None:
    """So that the web process does not have to.

    It gives way to any other job, which queues it again if need be.
    """
    project, kept = run.job.project, []
    for sections in project.reports.order_by("id").values_list("sections", flat=True):
        for figure in (figure for section in sections for figure in section["figures"]):
            kept.append(figure_files.digest(figure))
            if not project.jobs.filter(state=JobState.QUEUED).exists():
                figure_files.drawn(project, figure, "svg")
    with run.finishing():
        project.drawings.exclude(digest__in=kept).delete()
