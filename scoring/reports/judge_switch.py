"""Switching the judge on and off. Nothing is sent that a coordinator has not seen the preview of."""

from typing import TypedDict

from django.db import transaction

from annotation.common.errors import Conflict, Refused
from annotation.common.phrasing import counted
from annotation.jobs.models import JobState
from annotation.jobs.queue import current_job, enqueue
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project, lock_unless_closed
from annotation.projects.models import Project
from scoring.judge.service import named_service
from scoring.models import JUDGING_JOB, JudgeConsent, Report, ReportKind
from scoring.reports import freshness, requesting
from scoring.reports.judge_orders import JudgeOrder, tokens_spent


class JudgeState(TypedDict):
    # What the operator must do first, or empty.
    lack: str
    host: str
    model: str
    is_on: bool
    # Also true while a run that was switched off stores its answers.
    is_running: bool
    progress: float
    step: str
    # Why the last run ended early, or empty.
    error: str
    tokens_spent: int
    token_cap: int


def judge_state(project: Project) -> JudgeState:
    job = current_job(project, JUDGING_JOB)
    is_running = job is not None and job.state in (JobState.QUEUED, JobState.RUNNING)
    state: JudgeState = {
        "lack": "",
        "host": "",
        "model": "",
        "is_on": is_running and JudgeConsent.objects.filter(project=project).exists(),
        "is_running": is_running,
        "progress": job.progress if job else 0,
        "step": job.step if job else "",
        "error": job.error if job else "",
        "tokens_spent": tokens_spent(project),
        "token_cap": 0,
    }
    try:
        service = named_service()
    except Refused as refusal:
        state["lack"] = str(refusal)
    else:
        state["host"] = service.host
        state["model"] = service.model
        state["token_cap"] = service.token_cap
    return state


def ask_for_preview(project: Project, order: JudgeOrder) -> Report:
    """Always made anew, since the service and the stored answers are no data that reports watch."""
    named_service()
    preview = requesting.find(project, ReportKind.JUDGE_PREVIEW, order)
    freshness.recompute(preview)
    return preview


@transaction.atomic
def switch_on(project: Project, preview_key: str, token_cap: int, actor: str) -> None:
    """`preview_key` is the `key` in the settings of the preview that the coordinator has seen."""
    lock_unless_closed(project)
    service = named_service()
    previews = project.reports.filter(kind=ReportKind.JUDGE_PREVIEW, settings__key=preview_key)
    preview = previews.order_by("data_as_of").last()
    if preview is None:
        raise Conflict("That preview is out of date. Ask for it again.")
    if judge_state(project)["is_running"]:
        raise Conflict("The judge is at work already. Wait for it, or switch it off.")
    spent = tokens_spent(project)
    if spent + token_cap > service.token_cap:
        raise Refused(f"The operator’s cap leaves this project {max(0, service.token_cap - spent):,} tokens.")
    JudgeConsent.objects.filter(project=project).delete()
    JudgeConsent.objects.create(
        project=project, order=preview.parameters, key=preview_key, token_limit=spent + token_cap
    )
    texts = counted(preview.settings["texts"], "text")
    log_event(
        project, actor, f"Switched the judge on: {texts} to {service.host}, for at most {token_cap:,} tokens."
    )
    enqueue(project, JUDGING_JOB)


@transaction.atomic
def switch_off(project: Project, actor: str) -> None:
    lock_project(project)
    was_on, _ = JudgeConsent.objects.filter(project=project).delete()
    if was_on:
        log_event(project, actor, "Switched the judge off.")
