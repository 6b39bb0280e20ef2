"""A record says what happened to that document, up to that publication."""

import pytest

from annotation.common.errors import Refused
from annotation.consensus.actions import documents, publishing
from annotation.consensus.actions.machine_output import show_machine_output
from annotation.consensus.actions.panels import change_panel
from annotation.consensus.actions.terms import add_term
from annotation.consensus.models import PanelRole
from annotation.projects.texts.translations import describe_translation
from tests.support import studies
from tests.support.panels import COORDINATOR, Panel
from tests.support.studies import account_client, add_translator, table, text_of, url


def record(panel, **query):
    return account_client(panel.project).get(panel.url("api-round-record"), query).json()


def page(panel, **query):
    return text_of(account_client(panel.project).get(panel.url("round-record"), query))


def machine(project, name="Gamma"):
    translation = project.translations.get(name=name)
    describe_translation(translation, name=name, kind="machine")
    return translation


def test_each_published_version_keeps_its_own_record(project):
    panel = Panel(project, creators=2).agree().sign()
    first_wording = panel.wordings()[1]
    publishing.publish(panel.text, COORDINATOR, 1)
    first = record(panel)
    signer = panel.members[1]
    change_panel(
        panel.round, COORDINATOR, {signer: PanelRole.NONE, panel.adviser.member: PanelRole.CREATOR}, "Ill."
    )
    seats = panel.state(panel.creators[0])["panel"]
    assert [(seat["part"], seat["signed"]) for seat in seats] == [("creator", True)] * 2 + [
        ("adviser", False)
    ]
    publishing.reopen(panel.text, COORDINATOR)
    assert record(panel) == first | {"is_reopened": True}
    assert "doc1: A coordinator reopened the text." in str(panel.state(panel.creators[0])["notices"])
    assert f"and {signer.name}." in page(panel)
    assert "Version 2, in pass 2, has no signature" in page(panel, publication=0)
    assert "Not published" not in page(panel) + page(panel, publication=0)

    panel.creators[1] = panel.adviser
    panel.adopt("Better.")
    publishing.publish(panel.sign().text, COORDINATOR, 3)
    assert record(panel, publication=1) | {"publications": None} == first | {"publications": None}
    assert (record(panel)["version"], signer.name in record(panel)["conditions"][2]["evidence"]) == (3, False)
    client = account_client(project)
    assert text_of(client.get(panel.url("round-plain-text"), {"publication": 1})).startswith(first_wording)
    for publication in ("3", "-1", "x"):
        assert client.get(panel.url("round-record"), {"publication": publication}).status_code == 404


def test_a_draft_that_turns_out_to_be_a_machines_fails_the_first_condition(project):
    panel = Panel(project, documents=2).agree().sign()
    publishing.publish(panel.text, COORDINATOR, 1)
    machine(project, "Alpha")
    assert [condition["is_met"] for condition in record(panel)["conditions"]] == [False, True, True]
    shown = page(panel)
    assert "Published as optimal, but it is not" in shown
    assert ("worked from machine output" in shown, "no machine output" in shown) == (True, False)
    board = text_of(account_client(project).get(url("round", project, panel.round.pk)))
    assert ("Published as optimal, but it is not" in board, ">Optimal<" in board) == (True, False)

    panel.key = panel.round.texts.last().pk
    panel.agree().sign()
    with pytest.raises(Refused, match="no two of its drafts"):
        publishing.publish(panel.text, COORDINATOR, 1)
    assert "Publish as not optimal" in text_of(
        account_client(project).get(url("round", project, panel.round.pk))
    )
    assert publishing.publish(panel.text, COORDINATOR, 1, optimal=False).kind == "not-optimal"


def test_drafts_that_turn_out_to_have_one_author_fail_it_too(project):
    panel = Panel(project, drafts=("Alpha", "Beta", "Gamma"))
    evidence = "Drafts 1, 2 and 3: existed before the round, with no author on record."
    assert record(panel)["conditions"][0]["evidence"] == evidence
    author = add_translator(project)
    author.authored.set(project.translations.all())
    condition = record(panel)["conditions"][0]
    assert (condition["is_met"], condition["evidence"].count("outside the panel")) == (False, 1)


def test_machine_output_is_told_of_only_where_it_was_seen(project):
    gamma = machine(project)
    gamma.texts.filter(segment__document__name="doc1").delete()
    panel = Panel(project, documents=2).agree().sign()
    show_machine_output(panel.round, COORDINATOR, gamma)
    state = panel.state(panel.creators[0])
    assert (len(state["drafts"]), "machine" in str(state["notices"])) == (2, False)
    publishing.publish(panel.text, COORDINATOR, 1)
    publishing.reopen(panel.text, COORDINATOR)
    studies.import_file(project, studies.sample_rows())
    assert "showed machine output" not in page(panel)
    assert "showed the panel no machine output" in page(panel)
    panel.key = panel.round.texts.last().pk
    assert "The panel was shown machine output" in page(panel)


def test_output_shown_after_publishing_is_no_origin_of_the_text(project):
    panel = Panel(project).agree()
    gamma = machine(project)
    panel.adopt("x2y0 x2y1")
    publishing.publish(panel.sign().text, COORDINATOR, 2)
    show_machine_output(panel.round, COORDINATOR, gamma)
    assert table(project, "consensus-provenance")[0]["origins"] == "new"


def test_it_leaves_out_other_documents_terms_and_people(project):
    panel = Panel(project)
    gone = panel.members[2]
    add_term(panel.round, panel.creators[0], "Text 1", "first text")
    change_panel(panel.round, COORDINATOR, {gone: PanelRole.NONE}, "Ill.")
    documents.add_documents(panel.round, COORDINATOR, [project.documents.last()])
    assert all(words in page(panel) for words in (gone.name, "first text"))
    panel.key = panel.round.texts.last().pk
    assert not any(words in page(panel) for words in (gone.name, "first text"))


def test_a_text_that_was_never_agreed_has_no_fingerprint_to_show(project):
    panel = Panel(project)
    assert "SHA-256" not in page(panel)
    assert "SHA-256" in page(panel.agree())
