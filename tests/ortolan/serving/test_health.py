from datetime import timedelta

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.jobs.models import Duty, Job, Presence
from annotation.projects.accounts import sign_up
from tests.support import services
from tests.support.studies import account_client, text_of


def test_what_is_wrong_is_named_and_only_a_strict_check_fails_for_it(project, client, settings):
    Presence.objects.create(duty=Duty.WORKER, host="sample", process=1, seen_at=timezone.now())
    assert client.get("/healthz?strict").json()["status"] == "ok"
    settings.REDIS_URL = f"redis://127.0.0.1:{services.free_port()}/0"
    Presence.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    Job.objects.update(queued_at=timezone.now() - timedelta(hours=1))
    answer = client.get("/healthz")
    assert (answer.status_code, client.get("/healthz?strict").status_code) == (200, 503)
    assert answer.json() == {"status": "degraded", "database": "ok"} | dict.fromkeys(
        ["broker", "workers", "queue"], "failing"
    )


def test_the_status_page_is_the_owners(project, client):
    client.force_login(
        sign_up.create_account(name="Sample", username="o", password="x", is_owner=True), sign_up.BACKEND
    )
    page = text_of(client.get(reverse("status")))
    assert "0 running and 6 waiting" in page
    assert "0 workers have" in page
    assert [each.get(reverse("status")).status_code for each in (account_client(project), Client())] == [
        403,
        302,
    ]


def test_a_worker_that_reports_but_does_no_jobs_is_not_healthy(project, client):
    def queue():
        return client.get("/healthz").json()["queue"]

    Presence.objects.create(duty="worker", host="sample", process=1, seen_at=timezone.now())
    assert queue() == "ok"
    Job.objects.update(queued_at=timezone.now() - timedelta(minutes=2))
    assert queue() == "failing"
    job = Job.objects.filter(pk=Job.objects.first().pk)
    job.update(state="running", heartbeat_at=timezone.now())
    assert queue() == "ok"
    job.update(state="failed", crashes=2, finished_at=timezone.now())
    assert queue() == "failing"
