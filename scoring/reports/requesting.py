"""Finding a report, and asking for one."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator
from datetime import timedelta
from typing import Any

from django.utils import timezone

from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.jobs.models import Job
from annotation.projects.models import Member, Project
from annotation.rating.models import PoolState
from annotation.rating.scope import Scope
from scoring.models import EXPERIMENTS, Report, ReportKind
from scoring.reports.experiments.requests import Reachability, TuningSet
from scoring.reports.freshness import bring_up_to_date, has_drifted, recompute
from scoring.reports.judge_orders import JudgeOrder
from scoring.reports.plan_requests import PlanRequest, with_known_prices
from scoring.reports.questions import METRIC_LABELS, STATISTICS, Question

MOST_REQUESTS_KEPT = 50


Parameters = Scope | Question | TuningSet | Reachability | PlanRequest
KINDS = {
    Scope: ReportKind.RATINGS,
    Question: ReportKind.ANSWER,
    TuningSet: ReportKind.INPUTS,
    Reachability: ReportKind.ORACLE,
    PlanRequest: ReportKind.PLAN,
}


def forget_results(member: Member, **_: Any) -> None:
    """Results may hold the name that an imported file gave a rater. They are computed again."""
    member.project.reports.exclude(kind__in=EXPERIMENTS).delete()
    member.project.drawings.all().delete()
    PoolState.objects.filter(campaign__project=member.project).update(outlook=None)


def find(project: Project, kind: ReportKind, parameters: Parameters | JudgeOrder | None = None) -> Report:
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


def for_a_reader(project: Project, kind: ReportKind) -> Report:
    """The main report, which a worker is set to compute if it is not up to date."""
    report = find(project, kind)
    bring_up_to_date(report)
    return report


def outstanding_jobs(project: Project, kinds: Iterable[ReportKind]) -> list[Job]:
    """Those that stand between these main reports and the present data. They are queued if need be."""
    jobs = (bring_up_to_date(find(project, kind)) for kind in kinds)
    return [job for job in jobs if job]


def _check_choice(name: str | None, known: Collection[str]) -> None:
    if name is not None and name not in known:
        raise Refused(f"{quoted(name)} is none of {listed(known, 20)}.")


def ask(project: Project, parameters: Parameters, drift_allowed: timedelta = timedelta()) -> Report:
    """The report, which a worker is set to compute if it is not up to date.

    One that counts unfinished work is left as it is for `drift_allowed`, while raters go on.
    """
    if isinstance(parameters, Question):
        _check_choice(parameters.metric, METRIC_LABELS)
        _check_choice(parameters.other_metric, METRIC_LABELS)
        _check_choice(parameters.statistic, STATISTICS)
    if isinstance(parameters, PlanRequest):
        _check_choice(parameters.metric, METRIC_LABELS)
        parameters = with_known_prices(project, parameters)
    report = find(project, KINDS[type(parameters)], parameters)
    if not bring_up_to_date(report) and has_drifted(report):
        age = timezone.now() - (report.data_as_of or timezone.now())
        if age >= drift_allowed:
            recompute(report)
    return report


def parts(report: Report, name: str) -> Iterator[dict[str, Any]]:
    """Its figures or its displays."""
    return (part for section in report.sections for part in section[name])
