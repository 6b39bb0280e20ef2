import errno
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.common.errors import Refused
from annotation.jobs import chunks, queue, running
from annotation.jobs.models import Chunk, Job, JobState
from ortolan.serving import built_in_worker
from scoring.models import Report
from scoring.reports.requesting import find
from tests.support import studies
from tests.support.studies import account_client, text_of, url

ANALYSIS = "ratings"
ANALYSES = Job.objects.filter(kind=ANALYSIS)


def refuse(run):
    raise Refused("The <texts> are odd.")


def go_silent():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=1))
    queue.put_back_silent()


def test_a_burst_of_submissions_queues_one_analysis(project):
    studies.analyse(project)
    for _ in range(3):
        studies.rate(studies.first_work(project))
    assert ANALYSES.filter(state=JobState.QUEUED).count() == 1


def test_a_job_is_claimed_once_and_its_successor_waits(project):
    first = running.claim(queue.enqueue(project, ANALYSIS).pk)
    second = queue.enqueue(project, ANALYSIS)
    assert (running.claim(first.pk), running.claim(second.pk)) == (None, None)
    running.perform(first)
    assert running.claim(second.pk) == second


def test_a_worker_given_up_for_dead_stores_nothing(project):
    lost = running.claim(queue.enqueue(project, ANALYSIS).pk)
    go_silent()
    successor = running.claim(lost.pk)
    running.perform(lost)
    assert not Report.objects.exclude(version=None).exists()
    running.perform(successor)
    assert (ANALYSES.get().state, Report.objects.exclude(version=None).count()) == (JobState.DONE, 1)


def test_a_job_that_keeps_killing_its_worker_fails(project):
    for _ in range(queue.MOST_CRASHES):
        running.claim(ANALYSES.get().pk)
        go_silent()
    assert ANALYSES.get().state == JobState.FAILED


def fill_the_disk(run):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_neither_an_outage_nor_an_orderly_stop_is_held_against_a_job(transactional_db, monkeypatch):
    studies.make_project()
    monkeypatch.setitem(running.HANDLERS, ANALYSIS, f"{__name__}.fill_the_disk")
    for _ in range(queue.MOST_CRASHES):
        with pytest.raises(OSError, match="No space"):
            running.perform(running.claim(ANALYSES.get().pk))
        running.claim(ANALYSES.get().pk)
        built_in_worker.stop_worker()
        queue.put_back_silent()
    assert ANALYSES.values_list("state", "crashes").get() == (JobState.QUEUED, 0)


def test_a_failed_job_shows_its_reason_and_can_be_retried(project, monkeypatch):
    client = account_client(project)
    with monkeypatch.context() as patched:
        patched.setitem(running.HANDLERS, ANALYSIS, f"{__name__}.refuse")
        with pytest.raises(Refused, match="odd"):
            studies.analyse(project)
    assert "The &lt;texts&gt; are odd." in text_of(client.get(url("ratings", project)))
    client.post(url("recompute", project, find(project, ANALYSIS).pk))
    assert client.get(url("report-status", project, find(project, ANALYSIS).pk)).json()["state"] == "queued"
    studies.analyse(project)
    assert "No results yet" in text_of(client.get(url("ratings", project)))


def remember(project, payload):
    return lambda: project.events.create(actor="Sample", text=payload)


def test_a_chunk_that_a_dead_helper_had_claimed_is_done_by_the_jobs_own_worker(
    project, settings, monkeypatch
):
    def die_with_a_chunk(job_id, task):
        Chunk.objects.filter(pk=Chunk.objects.earliest("id").pk).update(is_claimed=True)

    settings.REDIS_URL = "set"
    monkeypatch.setattr(queue, "notify_workers", die_with_a_chunk)
    monkeypatch.setattr(chunks, "SHORTEST_PATIENCE_SECONDS", 0)
    monkeypatch.setitem(chunks.HANDLERS, "remember", f"{__name__}.remember")
    chunks.share(ANALYSES.get(), "remember", "abc", 3, lambda share: None)
    assert (
        "".join(project.events.filter(actor="Sample").order_by("id").values_list("text", flat=True)),
        Chunk.objects.count(),
    ) == (
        "bca",
        0,
    )
