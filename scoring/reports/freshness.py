"""Whether a report is of the present data, and when it is computed again.

Each report says what it reads, and each kind of data has a counter of changes. A report's version is the sum
of the counters that it reads.
"""

from collections.abc import Collection
from datetime import timedelta
from typing import Any, TypedDict

from django.db import transaction
from django.db.models import F, Max, OuterRef, Subquery
from django.utils import timezone

from annotation.jobs.models import Job, JobState
from annotation.jobs.queue import current_job, enqueue
from annotation.projects.models import Project, Save
from annotation.projects.signals import Data
from scoring.models import MAIN_KINDS, POOLS_JOB, QUICK_KINDS, DataVersion, Report, ReportKind

JUDGED_TEXTS = frozenset([Data.TEXTS, Data.RATINGS, Data.JUDGEMENTS])
READS: dict[str, frozenset[Data]] = {
    ReportKind.RANKING: JUDGED_TEXTS,
    ReportKind.RATINGS: frozenset([Data.TEXTS, Data.RATINGS]),
    ReportKind.REFERENCES: JUDGED_TEXTS,
    ReportKind.SPANS: JUDGED_TEXTS,
    ReportKind.ANSWER: JUDGED_TEXTS,
    ReportKind.PLAN: JUDGED_TEXTS,
    ReportKind.JUDGE: JUDGED_TEXTS,
    ReportKind.JUDGE_PREVIEW: JUDGED_TEXTS,
    ReportKind.ERRORS: JUDGED_TEXTS | {Data.METHODS},
    ReportKind.METRICS: JUDGED_TEXTS | {Data.METHODS},
    ReportKind.INPUTS: frozenset([Data.TEXTS]),
    ReportKind.ORACLE: frozenset([Data.TEXTS]),
}
# Submissions keep coming during a campaign, so the dear reports wait for such a pause, or for a reader.
QUIET_AFTER = timedelta(minutes=10)


class ReportStatus(TypedDict):
    # queued, running, failed, stale (the data has changed, and nothing is under way) or done.
    state: str
    # False also for a report that counts unfinished work, once a rater has gone on.
    is_current: bool
    progress: float
    step: str
    error: str
    as_of: str


def note_change(project: Project, what: Collection[Data] = tuple(Data), **_: Any) -> None:
    only_ratings = set(what) == {Data.RATINGS}
    DataVersion.objects.get_or_create(project=project)
    DataVersion.objects.filter(project=project).update(
        **{data.value: F(data.value) + 1 for data in what}, catch_up_at=timezone.now() + QUIET_AFTER
    )
    if not JUDGED_TEXTS.isdisjoint(what) and project.campaigns.filter(is_pool=True).exists():
        enqueue(project, POOLS_JOB)
    for kind in QUICK_KINDS if only_ratings else MAIN_KINDS:
        if not READS[kind].isdisjoint(what):
            enqueue(project, kind)


def data_version(report: Report) -> int:
    """Of what the report reads, as it stands now."""
    counters = DataVersion.objects.filter(project=report.project_id).values_list(*READS[report.kind])
    return sum(counters.first() or ())


def last_save(report: Report) -> int | None:
    """For a report that counts unfinished work, which changes with every save."""
    if not report.parameters.get("unfinished"):
        return None
    latest = Save.objects.filter(member=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    newest: int | None = report.project.members.aggregate(newest=Max(Subquery(latest)))["newest"]
    return newest


def is_stale(report: Report) -> bool:
    return (report.version or 0) != data_version(report)


def has_drifted(report: Report) -> bool:
    return report.version is not None and report.settings.get("last_save") != last_save(report)


def _job_of(report: Report) -> Job | None:
    if report.key and not report.is_wanted:
        return None
    return current_job(report.project, report.job_kind)


@transaction.atomic
def recompute(report: Report) -> Job:
    report.is_wanted = bool(report.key)
    report.save(update_fields=["is_wanted"])
    return enqueue(report.project, report.job_kind)


def bring_up_to_date(report: Report) -> Job | None:
    """The job that stands between the report and the present data. A failed one is not repeated unasked."""
    job = _job_of(report)
    if job and job.state != JobState.DONE:
        return job
    # The job may have ended since the report was read.
    version = Report.objects.filter(pk=report.pk).values_list("version", flat=True).first()
    if version == data_version(report) or (version is None and not report.key and not data_version(report)):
        return None
    return recompute(report)


def catch_up_when_quiet() -> None:
    due = DataVersion.objects.filter(catch_up_at__lte=timezone.now())
    for counters in due.select_related("project"):
        with transaction.atomic():
            if due.filter(pk=counters.pk).update(catch_up_at=None):
                for kind in MAIN_KINDS:
                    report, _ = counters.project.reports.get_or_create(kind=kind, key="")
                    if is_stale(report):
                        recompute(report)


def status(report: Report) -> ReportStatus:
    job = _job_of(report)
    state = job.state if job else JobState.DONE
    is_outdated = is_stale(report)
    if state == JobState.DONE and is_outdated:
        state = "stale"
    return {
        "state": state,
        "is_current": not is_outdated and not has_drifted(report),
        "progress": job.progress if job else 1,
        "step": job.step if job else "",
        "error": job.error if job else "",
        "as_of": report.data_as_of.isoformat() if report.data_as_of else "",
    }
