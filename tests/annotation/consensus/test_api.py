"""A coordinator's script on a round."""

import pytest

from annotation.projects.models import Kind
from tests.support import studies
from tests.support.panels import Panel
from tests.support.scripts import ApiRefusal
from tests.support.studies import add_translator, rate


def test_a_round_is_previewed_opened_and_deleted(project, api):
    panel = {add_translator(project).pseudonym: "creator" for _ in range(2)}
    assert len(api.post("rounds/", name="ORT", panel=panel, dry_run=True)["documents"]) == 2
    assert api.rows("rounds/") == []
    api.post("rounds/", name="ORT", panel=panel)
    address = f"rounds/{project.rounds.get().pk}/"
    api.delete(address, dry_run=True)
    assert len(api.rows("rounds/")) == 1
    api.delete(address)
    assert api.rows("rounds/") == []


def test_dry_runs_leave_a_round_as_it_was(project, api):
    project.translations.filter(name="Gamma").update(kind=Kind.MACHINE)
    panel = Panel(project).agree().sign()
    address = f"rounds/{panel.round.pk}/"
    before = api.get(address), panel.round.history.count()
    for action, body in {
        "panel/": {"panel": {panel.members[-1].pseudonym: "creator"}, "reason": "More hands."},
        "documents/": {"add": ["doc2"]},
        "abandon/": {"reason": "No money."},
        "machine-output/": {"translation": "Gamma"},
        f"texts/{panel.key}/publish/": {"version": panel.text.version},
    }.items():
        api.post(address + action, **body, dry_run=True)
        assert (api.get(address), panel.round.history.count()) == before, action
    with pytest.raises(ApiRefusal, match="409 The panel has begun"):
        api.delete(address)


def test_a_panel_is_shown_the_marked_errors_once(project, api):
    rater = add_translator(project)
    studies.assign(project, protocol="esa")
    work = rater.assignments.get(document__name="doc1")
    studies.mark(work, 1, "Beta", {"severity": "minor"})
    rate(work)
    address = f"rounds/{Panel(project, documents=2).round.pk}/marked-errors/"
    for is_dry_run in (True, False):
        assert api.post(address, dry_run=is_dry_run) == {"documents": 1}
    with pytest.raises(ApiRefusal, match="409"):
        api.post(address)
