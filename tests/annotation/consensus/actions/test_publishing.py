"""Who may rate what a round has published."""

import pytest
from django.apps import apps

from annotation.consensus.actions import publishing
from annotation.consensus.actions.panels import let_advisers_rate
from annotation.consensus.actor import Actor
from annotation.consensus.format_1_rounds import complete_rounds
from annotation.projects.texts.authors import effects_of_naming
from annotation.projects.texts.translations import describe_translation
from tests.support import studies
from tests.support.forms import click
from tests.support.panels import COORDINATOR, Panel
from tests.support.studies import account_client, add_translator, table, text_of, url


@pytest.fixture
def panel(project):
    return Panel(project, creators=2, documents=2).agree().sign()


def raters_of(translation):
    return {column.assignment.member for column in translation.columns.all()}


def test_neither_a_drafts_author_nor_by_default_an_adviser_is_handed_the_text(project, panel):
    author = add_translator(project)
    outsider = add_translator(project)
    project.translations.get(name="Alpha").authors.add(author)
    ort = publishing.publish(panel.text, COORDINATOR, 1)
    studies.assign(project, translations=["ORT"])
    assert raters_of(ort) == {outsider}
    let_advisers_rate(panel.round, COORDINATOR, may_rate=True)
    studies.assign(project, translations=["ORT"])
    assert raters_of(ort) == {outsider, panel.adviser.member}


def test_a_drafts_author_who_is_named_late_is_warned_of_and_stops_counting(project, panel):
    ort = publishing.publish(panel.text, COORDINATOR, 1)
    author = add_translator(project)
    studies.assign(project, [author], ["ORT", "Gamma"])
    studies.rate(author.assignments.get(columns__translation=ort))
    alpha = project.translations.get(name="Alpha")
    assert "has rated ORT" in effects_of_naming(alpha, [author])[0]
    describe_translation(alpha, name="Alpha", kind="human", authors=[author])
    assert {row["translation"] for row in table(project, "segment-ratings")} == {"Gamma"}


def test_what_format_1_published_gains_its_drafts_authors(project, panel):
    ort = publishing.publish(panel.text, COORDINATOR, 1)
    author = add_translator(project)
    project.translations.get(name="Alpha").authors.add(author)
    complete_rounds(apps, project.pk)
    assert set(ort.authors.all()) == {author, *panel.members[:2]}


def test_a_replacement_who_has_begun_to_rate_is_warned_of_and_does_not_hold_up_publishing(project, panel):
    ort = publishing.publish(panel.text, COORDINATOR, 1)
    newcomer = add_translator(project)
    studies.assign(project, [newcomer], ["ORT", "Gamma"])
    work = newcomer.assignments.get(columns__translation=ort)
    studies.enter(work, {"score/1/1/style": 3})
    client = account_client(project)
    parts = {f"part-{newcomer.pk}": "creator", f"part-{panel.members[1].pk}": "none", "reason": "Ill."}
    question = client.post(url("round-panel", project, panel.round.pk), parts)
    assert "has begun to rate ORT in 1 assignment" in text_of(question)
    assert not newcomer.seats.exists()
    click(client, question, "Change the panel")

    panel.creators[1] = Actor(newcomer)
    panel.key = panel.round.texts.last().pk
    panel.agree().sign()
    assert "Published doc2" in text_of(
        click(client, client.post(panel.url("publish"), {"version": 1}), "Publish")
    )
    studies.rate(work)
    assert {row["translation"] for row in table(project, "segment-ratings")} == {"Gamma"}
