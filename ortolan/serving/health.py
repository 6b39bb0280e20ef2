"""Whether the database, the broker, the workers and the queue are well."""

import shutil
from datetime import timedelta
from importlib.metadata import version
from typing import NamedTuple

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import Error, connection
from django.db.models import Min, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.timesince import timesince
from django.views.decorators.cache import never_cache
from redis import Redis, RedisError

from annotation.common.limits import MEGABYTE
from annotation.common.phrasing import counted
from annotation.common.refusals import telling_refusals
from annotation.jobs import sweeping
from annotation.jobs.models import Duty, Job, JobState
from annotation.jobs.queue import PRESUMED_DEAD_AFTER
from annotation.projects.access import account
from annotation.projects.models import Event, Project
from ortolan.backups import automatic, deleted_projects

LONGEST_WAIT = timedelta(minutes=30)
# While nothing else runs.
LONGEST_UNTAKEN = timedelta(minutes=1)
OLDEST_BACKUP = timedelta(days=2)
LEAST_SPACE = 500 * MEGABYTE
SHOWN_ROWS = 50


class HealthCheck(NamedTuple):
    name: str
    is_well: bool
    detail: str


def _broker() -> HealthCheck:
    if not settings.REDIS_URL:
        return HealthCheck("broker", True, "Inside the server.")
    try:
        with Redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1) as redis:
            redis.ping()
    except RedisError:
        return HealthCheck("broker", False, "Redis does not answer. Jobs wait until it does.")
    return HealthCheck("broker", True, "Redis answers.")


def _why_jobs_are_not_done() -> str:
    """Empty if they are. A worker that reports may still be doing nothing."""
    now = timezone.now()
    waiting = Job.objects.filter(state=JobState.QUEUED)
    oldest = waiting.aggregate(oldest=Min("queued_at"))["oldest"]
    if oldest and now - oldest > LONGEST_WAIT:
        return f", one of them for {timesince(oldest)}"
    # A time in the future holds a job back on purpose.
    untaken = waiting.filter(queued_at__lt=now - LONGEST_UNTAKEN).exclude(rung_at__gt=now)
    is_at_work = Q(state=JobState.RUNNING, heartbeat_at__gte=now - PRESUMED_DEAD_AFTER)
    has_just_ended = Q(finished_at__gte=now - LONGEST_UNTAKEN)
    are_workers_busy = Job.objects.filter(is_at_work | has_just_ended).exists()
    if untaken.exists() and not are_workers_busy:
        return ", and no worker takes any"
    last = Job.objects.filter(finished_at__gte=now - LONGEST_WAIT).order_by("finished_at").last()
    if last and last.state == JobState.FAILED and last.crashes:
        return ". The last one kept stopping its worker, and was given up"
    return ""


def _queue() -> HealthCheck:
    running = Job.objects.filter(state=JobState.RUNNING).count()
    waiting = Job.objects.filter(state=JobState.QUEUED).count()
    trouble = _why_jobs_are_not_done()
    return HealthCheck("queue", not trouble, f"{running} running and {waiting} waiting{trouble}.")


def service_checks() -> list[HealthCheck]:
    """The database is the first."""
    try:
        workers = sweeping.present(Duty.WORKER).count()
        queue = _queue()
    except Error:
        unknown = (HealthCheck(name, False, "Not known.") for name in ("workers", "queue"))
        return [HealthCheck("database", False, "It does not answer."), _broker(), *unknown]
    return [
        HealthCheck("database", True, f"{connection.display_name} answers."),
        _broker(),
        HealthCheck(
            "workers", workers > 0, f"{counted(workers, 'worker has', 'workers have')} just reported."
        ),
        queue,
    ]


def storage_checks() -> list[HealthCheck]:
    free = shutil.disk_usage(settings.DATA_DIR).free
    age = automatic.age("daily")
    disk = HealthCheck("disk", free >= LEAST_SPACE, f"{filesizeformat(free)} free in the data folder.")
    if age == timedelta.max:
        is_due = Project.objects.filter(created_at__lt=timezone.now() - OLDEST_BACKUP).exists()
        return [disk, HealthCheck("backups", not is_due, "There is no daily backup yet.")]
    taken = timesince(timezone.now() - age)
    return [disk, HealthCheck("backups", age < OLDEST_BACKUP, f"The last daily backup is {taken} old.")]


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """People can work as long as the database answers, so only `?strict` fails for anything less."""
    checks = service_checks()
    database = checks[0]
    if all(check.is_well for check in checks):
        state = "ok"
    elif database.is_well:
        state = "degraded"
    else:
        state = "down"
    is_passed = state == "ok" or (state == "degraded" and "strict" not in request.GET)
    parts = {check.name: "ok" if check.is_well else "failing" for check in checks}
    return JsonResponse({"status": state, **parts}, status=200 if is_passed else 503)


@never_cache
@login_required
def status_page(request: HttpRequest) -> HttpResponse:
    user = account(request)
    if not (user and user.is_owner):
        raise PermissionDenied
    copies = {copy.path.name: copy for copy in deleted_projects.deleted_projects()}
    if chosen := copies.get(request.POST.get("bring_back", "")):
        with telling_refusals(request):
            project = deleted_projects.bring_back(chosen.path, user.name)
            messages.success(request, f"{project.name} is back as it was, and its links work again.")
            return redirect("overview", project.slug)
    context = {
        "version": version("ortolan"),
        "checks": service_checks() + storage_checks(),
        "jobs": Job.objects.exclude(state=JobState.DONE)
        .select_related("project")
        .order_by("-id")[:SHOWN_ROWS],
        "deleted_projects": copies.values(),
        "events": Event.objects.filter(project=None).order_by("-id")[:SHOWN_ROWS],
    }
    return render(request, "status.html", context)
