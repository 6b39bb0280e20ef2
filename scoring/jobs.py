"""The jobs that compute reports. Only workers import this, and with it the numeric libraries.

The larger reports are imported when they are wanted. Loading them all takes longer than a plan or an answer.
"""

import platform
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict
from importlib.metadata import version

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotation.common.errors import Refused
from annotation.jobs.models import JobState
from annotation.jobs.queue import enqueue
from annotation.jobs.running import JobRun, Superseded
from annotation.rating.models import BY_RUBRIC, Assignment
from annotation.rating.scope import Scope
from scoring.models import FIGURES_JOB, QUICK_KINDS, Report, ReportKind, TablePart
from scoring.rendering import figure_files
from scoring.rendering.plans import render_plans
from scoring.rendering.ranking import render_ranking
from scoring.rendering.references.answer import render_answer
from scoring.rendering.sections import Findings, Row
from scoring.rendering.tables import COLUMNS
from scoring.reports import freshness, pools, requesting
from scoring.reports.experiments.requests import Reachability, TuningSet
from scoring.reports.judge_orders import JudgeOrder
from scoring.reports.plan_requests import PlanRequest
from scoring.reports.plans.report import plan_references
from scoring.reports.questions import Question
from scoring.reports.ranking.report import rank_all
from scoring.reports.references.answers import answer
from scoring.reports.references.library import Library
from scoring.reports.study import Study
from scoring.stats.resampling import RESAMPLES, SEED

ROWS_IN_A_PART = 2000
VERSIONS = {
    "python": platform.python_version(),
    **{
        name: version(name)
        for name in ("ortolan", "numpy", "scipy", "pandas", "numba", "sacrebleu", "simplemma", "scikit-learn")
    },
}


def _of_a_study(run: JobRun, report: Report, study: Study) -> Findings:
    match report.kind:
        case ReportKind.RANKING:
            return render_ranking(rank_all(study))
        case ReportKind.RATINGS:
            from annotation.rating.exercises.rater_checks import rater_checks
            from scoring.rendering.ratings.report import render_ratings
            from scoring.reports.ratings.report import analyse_ratings, count

            findings = render_ratings(count(study), analyse_ratings(run, study))
            findings.tables["raters"] = [] if report.key else rater_checks(study.project)
            return findings
        case ReportKind.REFERENCES:
            from scoring.rendering.references.report import render_references
            from scoring.reports.references.report import analyse_references

            return render_references(study, analyse_references(run, study))
        case ReportKind.SPANS:
            from scoring.rendering.spans import render_spans
            from scoring.reports.spans.report import analyse_spans

            return render_spans(analyse_spans(study), study.colours)
        case ReportKind.ERRORS:
            from scoring.rendering.errors import render_errors
            from scoring.reports.errors.report import analyse_errors

            return render_errors(analyse_errors(run, study))
        case ReportKind.METRICS:
            from scoring.rendering.more_metrics import render_metrics
            from scoring.reports.more_metrics.report import analyse_metrics

            return render_metrics(analyse_metrics(run, study))
        case ReportKind.JUDGE:
            from scoring.rendering.judge import render_judges
            from scoring.reports.judge.report import review_judges

            return render_judges(review_judges(run, study))
        case ReportKind.JUDGE_PREVIEW:
            from scoring.rendering.judge import render_preview
            from scoring.reports.judge.workload import workload_of

            return render_preview(workload_of(Library(run, study), JudgeOrder(**report.parameters)))
        case ReportKind.PLAN:
            return render_plans(plan_references(run, study, PlanRequest(**report.parameters)))
    return render_answer(answer(run, study, Question(**report.parameters)))


def _findings(run: JobRun, report: Report) -> Findings:
    if report.kind == ReportKind.INPUTS:
        from scoring.rendering.tuning_sets import render_tuning_set
        from scoring.reports.experiments.tuning_sets import choose_tuning_set

        return render_tuning_set(choose_tuning_set(run, TuningSet(**report.parameters)))
    if report.kind == ReportKind.ORACLE:
        from scoring.rendering.reachability import render_reachability
        from scoring.reports.experiments.reachability import measure_reachability

        return render_reachability(measure_reachability(run, Reachability(**report.parameters)))
    project = run.job.project
    if report.kind == ReportKind.RATINGS:
        study = Study(project, Scope(**report.parameters))
    else:
        is_of_the_judge = report.kind in (ReportKind.JUDGE, ReportKind.JUDGE_PREVIEW)
        study = Study(project, with_outside=True, all_texts=is_of_the_judge)
    findings = _of_a_study(run, report, study)
    work = set(study.documents.of[["assignment", "rater"]].itertuples(index=False, name=None))
    if report.kind != ReportKind.RATINGS:
        other_protocols = Assignment.objects.of(project).counted().exclude(protocol__in=BY_RUBRIC)
        work.update(other_protocols.values_list("pk", "member__pseudonym"))
    findings.settings |= {
        "submitted": len(work),
        "raters": len({rater for _, rater in work}),
        "rubric": asdict(project.rubric),
        "left_out": list(project.members.filter(is_left_out=True).values_list("pseudonym", flat=True)),
    }
    return findings


def _table_parts(report: Report, tables: dict[str, list[Row]]) -> Iterator[TablePart]:
    for name, rows in tables.items():
        rows_by_part = defaultdict(list)
        for index, row in enumerate(rows):
            part = row.get("_part", index // ROWS_IN_A_PART)
            rows_by_part[part].append([row.get(column) for column in COLUMNS[name]])
        for part, part_rows in rows_by_part.items():
            yield TablePart(report=report, table=name, number=part, rows=part_rows)


def _compute(run: JobRun, report: Report) -> Callable[[], object]:
    """Returns the function that stores the result."""
    # Read before the data, so that a change which lands meanwhile leaves the report stale.
    data_version = freshness.data_version(report)
    last_save = freshness.last_save(report)
    started = timezone.now()
    run.report(0.01, "Reading the data")
    error = ""
    try:
        # What is undefined comes out as NaN, and is then reported as missing.
        with np.errstate(invalid="ignore", divide="ignore"):
            findings = _findings(run, report)
    except Refused as refusal:
        findings = Findings()
        error = str(refusal)
    settings = {"seed": SEED, "resamples": RESAMPLES, "versions": VERSIONS, "last_save": last_save}
    parts = list(_table_parts(report, findings.tables))

    @transaction.atomic
    def store() -> None:
        is_still_there = Report.objects.filter(pk=report.pk).update(
            version=data_version,
            data_as_of=started,
            is_wanted=False,
            error=error,
            settings=settings | findings.settings,
            sections=[vars(section) for section in findings.sections],
            table_names=list(findings.tables),
        )
        if is_still_there:
            report.parts.all().delete()
            TablePart.objects.bulk_create(parts, 50)
        # Drawing takes longer than a quick report itself, so its figures wait for a reader.
        if findings.sections and report.job_kind not in QUICK_KINDS:
            enqueue(run.job.project, FIGURES_JOB)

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


def follow_pools(run: JobRun) -> None:
    project = run.job.project
    campaigns = list(project.campaigns.filter(is_pool=True))
    study = Study(project, with_outside=True)
    with np.errstate(invalid="ignore", divide="ignore"):
        outlooks = [(campaign, pools.find_outlook(study, campaign)) for campaign in campaigns]
    with run.finishing():
        for campaign, outlook in outlooks:
            pools.store_outlook(campaign, outlook)


def draw_ahead(run: JobRun) -> None:
    """So that the web process does not have to.

    It gives way to any other job, which queues it again if need be.
    """
    project = run.job.project
    kept = []
    for sections in project.reports.order_by("id").values_list("sections", flat=True):
        for figure in (figure for section in sections for figure in section["figures"]):
            kept.append(figure_files.digest(figure))
            if not project.jobs.filter(state=JobState.QUEUED).exists():
                figure_files.drawn(project, figure, "svg")
    with run.finishing():
        project.drawings.exclude(digest__in=kept).delete()
