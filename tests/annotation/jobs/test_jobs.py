from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.jobs import queue, running
from annotation.jobs.models import Job, State
from annotation.projects.errors import Refused
from scoring.models import ANALYSIS, Results
from tests.support import studies
from tests.support.studies import account_client, text_of, url


def refuse(run):
    raise Refused("The <texts> are odd.")


def go_silent():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=1))
    queue.put_back_silent()


def test_a_burst_of_submissions_queues_one_analysis(project):
    studies.analyse(project)
    for _ in range(3):
        studies.rate(studies.first_work(project))
    assert Job.objects.filter(state=State.QUEUED).count() == 1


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
    assert not Results.objects.exists()
    running.perform(successor)
    assert (Job.objects.get().state, Results.objects.count()) == (State.DONE, 1)


def test_a_job_that_keeps_killing_its_worker_fails(project):
    for _ in range(queue.MOST_ATTEMPTS):
        running.claim(Job.objects.get().pk)
        go_silent()
    assert Job.objects.get().state == State.FAILED


def test_a_failed_job_shows_its_reason_and_can_be_retried(project, monkeypatch):
    client = account_client(project)
    with monkeypatch.context() as patched:
        patched.setitem(running.HANDLERS, ANALYSIS, f"{__name__}.refuse")
        with pytest.raises(Refused, match="odd"):
            studies.analyse(project)
    assert "The &lt;texts&gt; are odd." in text_of(client.get(url("results", project)))
    client.post(url("recompute", project))
    assert client.get(url("results-status", project)).json()["state"] == "queued"
    studies.analyse(project)
    assert "No results yet" in text_of(client.get(url("results", project)))
