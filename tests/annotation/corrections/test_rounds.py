from annotation.consensus.actions.machine_output import show_machine_output
from annotation.consensus.actions.publishing import publish
from annotation.consensus.reading.all_texts import MachineOutputReader
from annotation.consensus.reading.sealed_drafts import machine_outputs_of
from annotation.projects.lifecycle import set_state
from annotation.projects.models import Kind, ProjectState
from tests.support.corrections import correct, segment_at, wording
from tests.support.panels import COORDINATOR, Panel
from tests.support.studies import account_client, import_file, link_client, sample_rows


def test_the_panel_is_told_of_a_new_source_and_signs_again_if_asked(project):
    panel = Panel(project).agree().sign()
    old = wording(project)
    assert correct(project, "Neu.")["if_kept"] == ["The signatures in ORT stand."]
    state = link_client(panel.members[0]).get(panel.url("api-round-text")).json()
    assert state["stage"] == "converged"
    assert state["segments"][1]["source"] == "Neu."
    assert f"corrected the source of segment 2. It read “{old}”" in state["notices"][1]["text"]

    correct(project, "Ganz anders.", rate_again=True)
    assert (panel.text.stage, panel.text.version) == ("editing", 2)
    assert panel.sign().text.stage == "converged"


def test_a_published_record_does_not_change(project):
    panel = Panel(project).agree().sign()
    publish(panel.text, COORDINATOR, 1)
    client = account_client(project)
    record = client.get(panel.url("api-round-record")).json()
    summary = correct(project, "Neu.", rate_again=True)
    correct(project, "Another draft.", "Alpha")
    set_state(project, ProjectState.PAUSED, "Sample coordinator")
    correct(project, "Noch neuer.")
    assert "its record keeps the source" in summary["remarks"][0]
    assert client.get(panel.url("api-round-record")).json() == record


def test_machine_output_stays_as_the_panel_saw_it(project):
    project.translations.filter(name="Gamma").update(kind=Kind.MACHINE)
    gamma = project.translations.get(name="Gamma")
    gamma.texts.filter(segment=segment_at(project, 3)).delete()
    panel = Panel(project)
    show_machine_output(panel.round, COORDINATOR, gamma)
    seen = machine_outputs_of(panel.text)

    import_file(project, sample_rows())
    assert "goes on showing" in correct(project, "New.", "Gamma")["remarks"][0]
    assert (wording(project, "Gamma"), gamma.texts.count()) == ("New.", 6)
    assert machine_outputs_of(panel.text) == MachineOutputReader(project).of(panel.text) == seen
