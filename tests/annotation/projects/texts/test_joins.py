import re

import pytest
from django.db import IntegrityError, transaction

from annotation.projects.models import Kind, TranslatedSegment
from annotation.projects.texts import views
from annotation.projects.texts.blanks import set_kind
from tests.support.joins import WHOLE, joined_project
from tests.support.studies import account_client, text_of, url


def test_a_joined_segment_has_no_text_of_its_own(project):
    second = TranslatedSegment.objects.filter(translation__name="Alpha", segment__position=2)
    assert not second.filter(is_joined=True).exists()
    with pytest.raises(IntegrityError), transaction.atomic():
        second.update(is_joined=True)
    assert second.update(is_joined=True, text="") == 2


def test_a_join_reads_as_prose_and_is_neither_missing_nor_empty(db):
    project = joined_project()
    client = account_client(project)
    page = text_of(client.get(url("document", project, project.documents.first().pk)))
    assert re.search(rf'<td rowspan="2"><div[^>]*>{WHOLE}</div><span class="chip">Segments 2–3 as one', page)
    listing = text_of(client.get(url("texts", project)))
    assert "1 joined" in listing
    assert not re.search("Missing|mpty output|7 of 8", page + listing)
    segments = client.get(url("api-segments", project)).json()["results"]
    assert [segment["joined"] for segment in segments[1:4]] == [[], ["Beta"], []]


def test_a_run_that_crosses_pages_is_whole_on_both(db, monkeypatch):
    monkeypatch.setattr(views, "ROWS_PER_PAGE", 2)
    project = joined_project()
    client = account_client(project)
    for number in (1, 2):
        page = text_of(client.get(url("document", project, project.documents.first().pk), {"page": number}))
        assert page.count(WHOLE) == 1
        assert "rowspan" not in page


def test_a_join_outlasts_changes_of_kind(db):
    beta = joined_project().translations.get(name="Beta")
    for kind in (Kind.MACHINE, Kind.HUMAN):
        set_kind(beta, kind)
    assert beta.texts.filter(is_joined=True).count() == 1
    assert not beta.blanks.exists()
