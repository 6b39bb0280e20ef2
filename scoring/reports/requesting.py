"""Asking for reports, and knowing whether they are up to date."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import F

from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.jobs.models import JobState
from annotation.jobs.queue import current_job, enqueue
from annotation.projects.models import Member, Project
from annotation.rating.scope import Scope
from scoring.models import EXPERIMENTS, REQUESTS_JOB, DataVersion, Report, ReportKind
from scoring.reports.experiments.requests import Reachability, TuningSet
from scoring.reports.questions import METRIC_LABELS, STATISTICS, Question

MAIN_KINDS = (
    ReportKind.RANKING,
    ReportKind.RATINGS,
    ReportKind.REFERENCES,
    ReportKind.ERRORS,
    ReportKind.METRICS,
)
MOST_REQUESTS_KEPT = 50


Parameters = Scope | Question | TuningSet | Reachability
KINDS = {
    Scope: ReportKind.RATINGS,
    Question: ReportKind.ANSWER,
    TuningSet: ReportKind.INPUTS,
    Reachability: ReportKind.ORACLE,
}


def note_change(project: Project, only_ratings: bool = False, **_: Any) -> None:
    DataVersion.objects.get_or_create(project=project)
    DataVersion.objects.filter(project=project).update(
        number=F("number") + 1, texts=F("texts") + int(not only_ratings)
    )
    for kind in MAIN_KINDS:
        enqueue(project, kind)


def forget_results(member: Member, **_: Any) -> None:
    """Results may hold the name that an imported file gave a rater. They are computed again."""
    member.project.reports.exclude(kind__in=EXPERIMENTS).delete()
    member.project.drawings.all().delete()


def data_version(report: Report) -> int:
    """Of what the report is made from, as it stands now."""
    counted = "texts" if report.is_experiment else "number"
    return DataVersion.objects.filter(project=report.project_id).values_list(counted, flat=True).first() or 0


def job_kind(report: Report) -> str:
    return REQUESTS_JOB if report.key and not report.is_experiment else report.kind


def find(project: Project, kind: ReportKind, parameters: Parameters | None = None) -> Report:
    stated = parameters.model_dump(exclude_defaults=True) if parameters else {}
    key = hashlib.sha256(json.dumps(stated, sort_keys=True).encode()).hexdigest() if stated else ""
    report, is_new = project.reports.get_or_create(
        project=project, kind=kind, key=key, defaults={"parameters": stated}
    )
    if is_new and key:
        oldest = (
            project.reports.exclude(key="").order_by("-id").values_list("pk", flat=True)[MOST_REQUESTS_KEPT:]
        )
        project.reports.filter(pk__in=list(oldest)).delete()
    return report


@transaction.atomic
def recompute(report: Report) -> None:
    report.is_wanted = bool(report.key)
    report.save(update_fields=["is_wanted"])
    enqueue(report.project, job_kind(report))


def ask(project: Project, parameters: Parameters) -> Report:
    """The report, which a worker is set to compute if it is not up to date."""
    if isinstance(parameters, Question):
        for name, known in (
            (parameters.metric, METRIC_LABELS),
            (parameters.other_metric, METRIC_LABELS),
            (parameters.statistic, STATISTICS),
        ):
            if name is not None and name not in known:
                raise Refused(f"{quoted(name)} is none of {listed(known, 20)}.")
    report = find(project, KINDS[type(parameters)], parameters)
    if report.key and not report.is_wanted and report.version != data_version(report):
        recompute(report)
    return report


def status(report: Report) -> dict[str, Any]:
    """`state` is queued, running, failed, stale (nothing is under way) or done."""
    project = report.project
    job = current_job(project, job_kind(report)) if report.is_wanted or not report.key else None
    state = job.state if job else JobState.DONE
    if state == JobState.DONE and (report.version or 0) != data_version(report):
        state = "stale"
    return {
        "state": state,
        "progress": job.progress if job else 1,
        "step": job.step if job else "",
        "error": job.error if job else "",
        "as_of": report.data_as_of.isoformat() if report.data_as_of else "",
    }


def parts(report: Report, name: str) -> Iterator[dict[str, Any]]:
    """Its figures or its displays."""
    return (part for section in report.sections for part in section[name])
