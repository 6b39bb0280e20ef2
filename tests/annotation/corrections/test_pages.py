import html
import re

import pytest

from annotation.projects.models import Correction
from tests.support.corrections import correct, segment_at, wording, work_on
from tests.support.studies import account_client, add_translator, assign, rate, text_of, url


@pytest.fixture
def raters(project):
    members = [add_translator(project), add_translator(project)]
    assign(project)
    rate(work_on(members[0]))
    return members


class SegmentPage:
    def __init__(self, project):
        self.client = account_client(project)
        self.address = url("correct-segment", project, segment_at(project).pk)
        self.entries = {field.name: field.value() for field in self.client.get(self.address).context["form"]}

    def send(self, **entries):
        self.entries |= entries
        self.text = html.unescape(text_of(self.client.post(self.address, self.entries, follow=True)))

    def confirm(self, **entries):
        self.send(confirm=re.search('name="confirm" value="(\\w+)"', self.text)[1], **entries)


def test_a_correction_is_previewed_confirmed_and_shown_in_the_history(project, raters):
    page = SegmentPage(project)
    page.send(source="Satz <b>2</b> in Text 1.")
    assert f"Rated before this correction by {raters[0].name} (3 ratings)." in page.text
    assert 'value="keep" checked' in page.text
    assert not Correction.objects.exists()

    page.confirm(ratings="again")
    assert f"Given back to {raters[0].name}: 1 assignment." in page.text
    assert "New ratings asked for" in page.text
    assert work_on(raters[0]).status == "started"
    history = text_of(page.client.get(page.address))
    assert "<ins>&lt;b&gt;</ins>" in history
    assert "Outdated ratings" in history


def test_a_rating_that_came_after_the_preview_is_shown_first(project, raters):
    page = SegmentPage(project)
    page.send(source="Neu.")
    rate(work_on(raters[1]))
    page.confirm(ratings="again")
    assert "has gone on meanwhile" in page.text
    assert not Correction.objects.exists()
    page.confirm()
    assert wording(project) == "Neu."


def test_a_form_neither_undoes_nor_overwrites_a_colleagues_correction(project):
    page = SegmentPage(project)
    correct(project, "Theirs.", "Beta")
    page.send(source="Neu.")
    page.confirm()
    assert (wording(project), wording(project, "Beta")) == ("Neu.", "Theirs.")
    page.send(source="Mine.")
    assert "Someone has changed the source in segment 2 of doc1 meanwhile" in page.text


def test_the_api_previews_corrects_and_lists(project, raters):
    client = account_client(project)
    address = url("api-corrections", project)
    body = {"corrections": [{"document": "doc1", "segment": 2, "translation": "Beta", "text": "New."}]}
    preview = client.post(address, body | {"dry_run": True}, "application/json").json()
    assert preview["texts"][0]["ratings"] == {raters[0].pseudonym: 1}
    assert client.get(address).json()["results"] == []
    assert client.post(address, body, "application/json").json() == preview
    assert [row["new"] for row in client.get(address).json()["results"]] == ["New."]
    body["corrections"][0]["segment"] = 9
    assert client.post(address, body, "application/json").json() == {"detail": "doc1 has no segment 9."}
