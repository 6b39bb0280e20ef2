from annotation.consensus.actions import drafting
from annotation.consensus.models import RoundText
from annotation.consensus.reading import all_texts
from annotation.consensus.reading.sealed_drafts import drafts_of, machine_outputs_of
from annotation.consensus.reading.working_text import working_text
from ortolan.sample.project import ensure_sample
from tests.support.panels import Panel


def test_all_texts_read_as_each_does_alone(db):
    project = ensure_sample()
    texts = RoundText.objects.filter(round__project=project)
    texts[0].round.history.create(action="machine-shown", translation=project.translations.first())
    sources = all_texts.SourceReader(project)
    working_texts = all_texts.WorkingTextReader(project)
    drafts = all_texts.UnsealedDraftReader(project)
    machine_outputs = all_texts.MachineOutputReader(project)
    assert len(texts) > 1
    for text in texts:
        assert sources.of(text) == dict(text.document.segments.values_list("position", "source"))
        assert working_texts.of(text) == {
            position: wording for position, (_, wording) in working_text(text).items()
        }
        assert drafts.of(text) == drafts_of(text)
        assert machine_outputs.of(text) == machine_outputs_of(text)


def test_drafts_stay_sealed_until_all_are_handed_in(project):
    panel = Panel(project, creators=2, drafts=())
    for creator in panel.creators:
        panel.write_draft(creator, "Sealed words {}.")
    drafting.hand_in(panel.text, panel.creators[0])
    assert all_texts.UnsealedDraftReader(project).of(panel.text) == []
    drafting.hand_in(panel.text, panel.creators[1])
    assert len(all_texts.UnsealedDraftReader(project).of(panel.text)) == 2
