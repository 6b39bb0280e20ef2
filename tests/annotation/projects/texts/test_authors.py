"""Naming someone as the author of a translation that they have rated."""

import html
import re

import pytest

from annotation.consensus.actions.panels import change_panel
from annotation.consensus.actions.publishing import publish
from annotation.consensus.models import PanelRole
from annotation.projects.texts.translations import describe_translation
from tests.support import studies
from tests.support.panels import COORDINATOR, Panel
from tests.support.studies import account_client, export_table, import_file, table, text_of, url

STOPPED = "stop counting: 6 segment ratings and 2 document ratings."


@pytest.fixture
def rater(project):
    member = studies.add_translator(project)
    studies.assign(project)
    for assignment in member.assignments.all():
        studies.rate(assignment)
    return member


def rated(project):
    return {row["translation"] for row in table(project, "segment-ratings")}


def test_the_page_asks_first_and_taking_the_name_off_brings_the_ratings_back(project, rater):
    client = account_client(project)
    address = url("translation", project, project.translations.get(name="Beta").pk)
    entries = {"name": "Beta", "kind": "human"}
    page = text_of(client.post(address, entries | {"authors": rater.pk}))
    assert STOPPED in page
    assert "Beta" in rated(project)
    confirmed = html.unescape(re.search('name="confirmed" value="(.*?)"', page)[1])
    client.post(address, entries | {"authors": rater.pk, "confirmed": confirmed})
    assert rated(project) == {"Alpha", "Gamma"}
    assert project.events.filter(text__endswith=STOPPED).exists()
    assert "count again: 6 segment ratings" in text_of(client.post(address, entries, follow=True))
    assert "Beta" in rated(project)


def test_the_api_and_an_import_say_it_too(project, rater):
    ratings = export_table(project, "segment-ratings")
    client = account_client(project)
    address = url("api-translation", project, project.translations.get(name="Beta").pk)
    change = {"authors": [rater.pseudonym]}
    preview = client.patch(address, change | {"dry_run": True}, "application/json").json()
    assert preview["effects"][0].endswith(STOPPED)
    assert "Beta" in rated(project)
    assert client.patch(address, change, "application/json").json() == preview
    assert "Beta" not in rated(project)
    assert (
        "is an author of Beta, so these do not count: 6 segment" in import_file(project, ratings).remarks[-1]
    )


def test_opening_a_round_asks_before_it_names_a_drafts_author(project, rater):
    beta = project.translations.get(name="Beta")
    entries = {
        "name": "ORT",
        f"document-{project.documents.first().pk}": "on",
        f"part-{rater.pk}": "creator",
        f"part-{studies.add_translator(project).pk}": "creator",
        f"draft-{beta.pk}": "on",
        f"author-{beta.pk}": rater.pk,
    }
    client = account_client(project)
    assert STOPPED in text_of(client.post(url("new-round", project), entries))
    assert not project.rounds.exists()
    client.post(url("new-round", project), entries | {"confirmed": ""})
    assert "Beta" not in rated(project)


def test_publishing_asks_before_a_late_creators_ratings_of_the_ort_stop(project):
    panel = Panel(project, documents=2).agree().sign()
    ort = publish(panel.text, COORDINATOR, 1)
    work = panel.members[-1].assignments.create(
        document=panel.text.document, first_segment=1, last_segment=3, position=1
    )
    work.columns.create(number=1, translation=ort)
    studies.rate(work)
    change_panel(panel.round, COORDINATOR, dict.fromkeys(panel.members, PanelRole.CREATOR))
    panel.creators.append(panel.adviser)
    panel.key = panel.round.texts.last().pk
    panel.agree().sign()
    client = account_client(project)
    assert "stop counting: 3 segment ratings" in text_of(client.post(panel.url("publish"), {"version": 1}))
    assert rated(project) == {"ORT"}
    client.post(panel.url("publish"), {"version": 1, "confirmed": ""})
    assert rated(project) == set()


def test_the_audit_log_says_only_what_changed_about_a_translation(project):
    beta = project.translations.get(name="Beta")
    author = studies.add_translator(project)
    earlier = list(project.events.values_list("pk", flat=True))
    describe_translation(beta, name="Beta", kind=beta.kind, authors=[author])
    describe_translation(beta, name="Beta", kind=beta.kind, authors=[author])
    describe_translation(beta, name="Bravo", kind=beta.kind)
    assert [event.text for event in project.events.exclude(pk__in=earlier).order_by("pk")] == [
        f"Named {author.label} as author of Beta.",
        f"Renamed the translation Beta to Bravo. No longer named {author.label} as author of Bravo.",
    ]
