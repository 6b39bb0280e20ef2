from django.core import mail

from annotation.consensus import digests
from annotation.consensus.actions import rounds
from annotation.consensus.models import PanelRole
from annotation.jobs.models import Job
from annotation.jobs.running import claim, perform
from tests.support.panels import COORDINATOR, Panel
from tests.support.studies import link_client, url


def test_a_digest_goes_once_a_day_to_those_who_asked_and_have_something_waiting(project, settings):
    settings.SENDS_EMAIL = True
    panel = Panel(project)
    parts = dict.fromkeys(panel.members[:2], PanelRole.CREATOR)
    rounds.open_round(project, rounds.RoundPlan("Second", [panel.text.document], parts, {}), COORDINATOR)
    project.members.update(email="sample@example.org")
    for member in (panel.members[0], panel.adviser.member):
        link_client(member).post(url("digest", project))
    for _ in range(2):
        digests.queue_due()
        for job in Job.objects.filter(kind=digests.JOB, state="queued"):
            perform(claim(job.pk))
    [letter] = mail.outbox
    assert "- doc1: 3 segments need a proposal" in letter.body
    assert "In the round ORT:\n- doc1" in letter.body
    assert "In the round Second:\n- doc1: Your draft" in letter.body
    assert "/join/" not in letter.body
