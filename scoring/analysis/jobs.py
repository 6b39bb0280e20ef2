"""The jobs that compute reports. Only workers import this, and with it the numeric libraries."""

import platform
from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np
from django.utils import timezone

from annotation.jobs.models import State
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Run
from annotation.projects.errors import Refused
from annotation.rating.rater_checks import rater_checks
from annotation.rating.scope import Scope
from scoring import drawings, reports
from scoring.analysis.parts import Findings
from scoring.analysis.study import Study
from scoring.models import FIGURES_JOB, Report, ReportKind
from scoring.parameters import Question
from scoring.ratings.report import rating_report
from scoring.references.report import answer, reference_report
from scoring.stats.resampling import PERMUTATIONS, RESAMPLES, SEED
from scoring.tables import COLUMNS

VERSIONS = {
    "python": platform.python_version(),
    **{name: version(name) for name in ("ortolan", "numpy", "scipy", "pandas", "numba", "sacrebleu")},
}


def _findings(run: Run, report: Report) -> tuple[Study, Findings]:
    project = run.job.project
    if report.kind == ReportKind.RATINGS:
        study = Study(project, Scope(**report.parameters))
        findings = rating_report(run, study)
        findings.tables["raters"] = [] if report.key else rater_checks(project)
        return study, findings
    study = Study(project, with_outside=True)
    return study, reference_report(run, study) if report.kind == ReportKind.REFERENCES else answer(
        run, study, Question(**report.parameters)
    )


def _compute(run: Run, report: Report) -> Callable[[], object]:
    """Returns what stores it."""
    project = run.job.project
    # Read before the data, so that a change which lands meanwhile leaves the report stale.
    state: dict[str, Any] = {
        "version": reports.data_version(project),
        "data_as_of": timezone.now(),
        "is_wanted": False,
    }
    run.report(0.01, "Reading the data")
    try:
        # What is undefined comes out as NaN, and is then reported as missing.
        with np.errstate(invalid="ignore", divide="ignore"):
            study, findings = _findings(run, report)
    except Refused as refusal:
        state |= {"error": str(refusal), "sections": [], "tables": {}}
    else:
        work = study.documents.of
        state |= {"error": "", "sections": [vars(each) for each in findings.sections]}
        state["tables"] = {
            name: [list(map(row.get, COLUMNS[name])) for row in rows]
            for name, rows in findings.tables.items()
        }
        state["settings"] = {
            "seed": SEED,
            "resamples": RESAMPLES,
            "permutations": PERMUTATIONS,
            "versions": VERSIONS,
            **findings.settings,
            "submitted": work["assignment"].nunique(),
            "raters": work["rater"].nunique(),
            "rubric": asdict(project.rubric),
            "left_out": list(project.members.filter(is_left_out=True).values_list("pseudonym", flat=True)),
        }

    def store() -> None:
        Report.objects.filter(pk=report.pk).update(**state)
        if state["sections"]:
            enqueue(project, FIGURES_JOB)

    return store


def main_report(run: Run) -> None:
    store = _compute(run, reports.find(run.job.project, ReportKind(run.job.kind)))
    with run.finishing():
        store()


def requested_reports(run: Run) -> None:
    for report in list(
        run.job.project.reports.filter(is_wanted=True).order_by("id").only("kind", "key", "parameters")
    ):
        _compute(run, report)()
    with run.finishing():
        pass


def draw_ahead(run: Run) -> None:
    """So that the web process does not have to.

    It gives way to any other job, which queues it again if need be.
    """
    project, kept = run.job.project, []
    for sections in project.reports.order_by("id").values_list("sections", flat=True):
        for figure in (figure for section in sections for figure in section["figures"]):
            kept.append(drawings.digest(figure))
            if not project.jobs.filter(state=State.QUEUED).exists():
                drawings.drawn(project, figure, "svg")
    with run.finishing():
        project.drawings.exclude(digest__in=kept).delete()
