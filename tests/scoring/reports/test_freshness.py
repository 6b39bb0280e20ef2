"""Cost follows the change, and results are current or say that they are not."""

import io
import json
import zipfile
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from annotation.jobs.models import JobState
from annotation.projects.members.changing import change_member
from annotation.projects.members.inviting import Person
from annotation.projects.members.leaving_out import set_left_out
from scoring.models import DataVersion
from scoring.reports.freshness import catch_up_when_quiet
from scoring.reports.preferences import change_preferences
from tests.support import studies
from tests.support.studies import text_of, url

DEAR = {"references", "spans", "errors", "metrics"}


@pytest.fixture
def analysed(project):
    studies.rate(studies.first_work(project))
    studies.analyse(project)
    return project


def queued(project):
    return set(project.jobs.filter(state=JobState.QUEUED).values_list("kind", flat=True)) - {"figures"}


def test_a_submission_updates_the_ranking_and_the_rest_waits_for_a_quiet_moment(analysed):
    studies.rate(studies.first_work(analysed))
    catch_up_when_quiet()
    assert queued(analysed) == {"ranking", "ratings"}
    studies.analyse(analysed, "ranking", "ratings")
    DataVersion.objects.update(catch_up_at=timezone.now())
    catch_up_when_quiet()
    assert queued(analysed) == DEAR


def test_a_reader_sets_off_just_the_report_that_they_read_and_is_told_its_age(analysed):
    studies.rate(studies.first_work(analysed))
    analysed.reports.update(data_as_of=timezone.now() - timedelta(minutes=7))
    page = text_of(studies.account_client(analysed).get(url("references", analysed)))
    assert queued(analysed) & DEAR == {"references"}
    assert "What follows is from 7\xa0minutes ago." in page
    assert "Up to date" not in page


def test_a_change_recomputes_only_what_reads_it(analysed):
    member = analysed.members.first()
    change_member(member, Person(member.name, rate=Decimal(20)))
    assert queued(analysed) == set()
    change_preferences(analysed, scope="all")
    assert queued(analysed) == {"errors", "metrics"}
    assert "Up to date" in text_of(studies.account_client(analysed).get(url("references", analysed)))


def test_a_report_of_unfinished_work_is_marked_once_a_rater_goes_on(project):
    work = studies.first_work(project)
    studies.enter(work, {"score/1/1/overall": 2})
    client = studies.account_client(project)

    def page():
        return client.get(url("ratings", project), {"unfinished": "on"})

    page()
    studies.analyse(project, "requests")
    assert "Up to date" in text_of(page())
    studies.enter(work, {"score/1/1/overall": 6})
    assert "Up to date" not in text_of(page())
    project.reports.update(data_as_of=timezone.now() - timedelta(minutes=2))
    assert page().context["status"]["state"] == "queued"
    studies.analyse(project, "requests")
    assert "has 6.00" in text_of(page())
    assert "Up to date" in text_of(page())


def test_after_a_rater_is_left_out_no_download_gives_old_numbers_unmarked(analysed):
    client = studies.account_client(analysed)
    report = analysed.reports.get(kind="ranking")

    def archive():
        return zipfile.ZipFile(io.BytesIO(client.get(url("report-zip", analysed, report.pk)).getvalue()))

    assert "OUT-OF-DATE.txt" not in archive().namelist()
    set_left_out(analysed.members.first(), True, "A sample reason.", "Sample")
    assert b"Ranking, Rating report" in archive().read("OUT-OF-DATE.txt")
    assert b"The data has changed since" in archive().read("ranking.html")
    assert not json.loads(archive().read("settings.json"))["reports"]["ratings"]["is_current"]
    assert "still being computed" in text_of(
        client.get(url("download", analysed, "quality", "csv"), follow=True)
    )
    assert client.get(url("api-table", analysed, "metric-correlations", "csv")).status_code == 409
    studies.analyse(analysed)
    assert "OUT-OF-DATE.txt" not in archive().namelist()


def test_the_filter_takes_typed_names_where_documents_are_too_many_to_tick(db):
    project = studies.make_project(studies.sample_rows(documents=201, segments=1, names=["Alpha"]))
    studies.first_work(project).member.assignments.update(status="started")
    response = studies.account_client(project).get(
        url("ratings", project), {"documents": "doc7\r\n doc9\r\n"}
    )
    assert response.context["scope"].documents == ["doc7", "doc9"]
    assert "doc8" not in text_of(response)
