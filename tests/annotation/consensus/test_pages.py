"""What the pages about rounds say."""

import json

from annotation.consensus.actions.desks import DeskSheet
from annotation.consensus.actions.sheets import save_changes
from annotation.consensus.reading.inbox import inbox
from annotation.projects.lifecycle import set_state
from annotation.projects.members.links import issue_link
from annotation.projects.models import ProjectState
from annotation.projects.save_protocol import SaveBatch
from tests.support import studies
from tests.support.forms import click
from tests.support.panels import Panel
from tests.support.studies import account_client, add_translator, link_client, text_of, url


def test_a_round_is_summarised_before_it_opens_and_can_still_be_changed(project):
    parts = {f"part-{add_translator(project).pk}": "creator" for _ in range(2)}
    client = account_client(project)
    form = client.get(url("new-round", project))
    assert "at least two creators" in text_of(click(client, form, "Preview the round"))
    summary = click(client, form, "Preview the round", **parts)
    assert "2 documents, 6 segments" in text_of(summary)
    assert [seat.segments_to_draft for seat in summary.context["summary"].panel] == [6, 6]
    form_again = click(client, summary, "Change it")
    assert not project.rounds.exists()
    click(client, click(client, form_again, "Preview the round"), "Open the round")
    assert project.rounds.get().texts.count() == 2


def test_the_board_offers_this_rounds_texts_exactly(project):
    Panel(project, name="First")
    panel = Panel(project, name="Second")
    panel.adopt("- Who is there?")
    client = account_client(project)
    address = url("download", project, "consensus-texts", "jsonl")
    assert f"{address}?round={panel.round.pk}" in text_of(client.get(url("round", project, panel.round.pk)))
    rows = list(map(json.loads, text_of(client.get(address, {"round": panel.round.pk})).splitlines()))
    assert ([row["round"] for row in rows], rows[0]["text"]) == (["Second"] * 3, "- Who is there?")
    assert client.get(address, {"round": "x"}).status_code == 404


def test_the_board_says_who_has_no_link_and_that_the_project_is_paused(project):
    panel = Panel(project, creators=2)
    for member in panel.members[1:]:
        issue_link(member)
    set_state(project, ProjectState.PAUSED, "Sample coordinator")
    board = text_of(account_client(project).get(url("round", project, panel.round.pk)))
    assert f"{panel.members[0].name}</bdi> has no link" in board
    assert "This project is paused" in board


def test_my_work_names_the_round_and_what_is_unsent(project):
    panel = Panel(project, name="Second thoughts").agree().sign()
    member = panel.members[0]
    changes = [("unsent/2/7/purpose", None, "{}"), ("unsent/2/7/wording", None, "Begun.")]
    save_changes(DeskSheet, panel.text, member, SaveBatch.model_validate(studies.batch(changes)))
    assert inbox(member)[0].tasks == ["1 text that you have not sent"]
    assert "Second thoughts" in text_of(link_client(member).get(url("my-work", project)))
