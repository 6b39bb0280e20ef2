import pytest

from annotation.common.errors import Refused
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileSegment
from annotation.exchange.importing.bundles import import_bundles
from annotation.projects.texts.translations import describe_translation
from tests.support import studies
from tests.support.forms import click
from tests.support.studies import account_client, import_file, make_project, table, text_of, url


@pytest.fixture
def unstated(db):
    """Deepl's file had a blank for the second segment, and nothing for the third."""
    texts = [{"Deepl": "One.", "Agency": "First."}, {"Deepl": "", "Agency": "Second."}, {"Agency": "Third."}]
    segments = [FileSegment("", f"Satz {number}.", by_name) for number, by_name in enumerate(texts)]
    bundle = Bundle("texts", [FileDocument("letter", segments)], {"Deepl": None, "Agency": None})
    project = make_project([])
    import_bundles(project, [("texts", bundle)])
    return project


def deepl(project):
    return [row["Deepl"] for row in table(project, "segments")]


def test_the_pages_ask_until_every_kind_is_stated(unstated):
    client = account_client(unstated)
    assert "Say how 2 translations were made" in text_of(client.get(url("overview", unstated)))
    assert "How were these translations made?" in text_of(client.get(url("texts", unstated)))
    for translation, kind in zip(unstated.translations.all(), ("machine", "human"), strict=True):
        page = client.post(url("state-kinds", unstated), {"translation": translation.pk, "kind": kind})
    assert "1 blank line is an empty output now." in text_of(client.get(page.url))
    assert "made?" not in text_of(client.get(page.url))
    assert list(unstated.translations.values_list("kind", flat=True)) == ["machine", "human"]


def test_blanks_are_empty_outputs_for_just_as_long_as_the_translation_is_a_system(unstated):
    assert deepl(unstated) == ["One.", None, None]
    translation = unstated.translations.get(name="Deepl")
    for kind, second in (("machine", ""), ("human", None), ("machine", "")):
        describe_translation(translation, name="Deepl", kind=kind)
        assert deepl(unstated) == ["One.", second, None]


def test_a_later_file_may_state_a_kind_but_not_change_it(unstated):
    rows = [["document", "source", "Deepl"], ["letter", "Satz 0.", "One."]]
    assert import_file(unstated, rows, kinds={"Deepl": "machine"}).changes == [
        "1 empty output",
        "1 stated kind",
    ]
    assert "stays “Machine”" in " ".join(import_file(unstated, rows, kinds={"Deepl": "human"}).remarks)


def test_a_blank_that_was_judged_is_an_empty_output_and_a_gap_is_not(unstated):
    import_file(unstated, "segment,system,score\n2,Deepl,0\n", "scores.csv")
    assert deepl(unstated) == ["One.", "", None]
    with pytest.raises(Refused, match="no text for that segment"):
        import_file(unstated, "segment,system,score\n3,Deepl,0\n", "more.csv")


def test_an_empty_output_is_handed_out_and_rated(unstated):
    describe_translation(unstated.translations.get(name="Deepl"), name="Deepl", kind="machine")
    rater = studies.add_translator(unstated)
    studies.assign(unstated, [rater], length=2)
    studies.rate(rater.assignments.get())
    rated = [(row["text"], row["overall"]) for row in table(unstated, "segment-ratings")]
    assert ("", 5) in rated


def test_a_round_takes_unstated_drafts_once_the_coordinator_says_that_people_made_them(db):
    project = make_project([])
    import_file(project, studies.sample_rows())
    creators = [studies.add_translator(project) for _ in range(2)]
    form = {"name": "ORT", f"document-{project.documents.first().pk}": "on"}
    for creator, translation in zip(creators, project.translations.all(), strict=False):
        form |= {f"part-{creator.pk}": "creator", f"draft-{translation.pk}": "on"}
        form[f"author-{translation.pk}"] = creator.pk
    client = account_client(project)
    assert "No one has stated how Alpha was made" in text_of(client.post(url("new-round", project), form))
    summary = client.post(url("new-round", project), {**form, "are_independent": "on"})
    click(client, summary, "Open the round")
    assert project.rounds.count() == 1
    assert list(project.translations.values_list("kind", flat=True)) == ["human", "human", "not-stated"]


def test_the_ratings_of_an_empty_output_go_out_and_come_back(unstated):
    describe_translation(unstated.translations.get(name="Deepl"), name="Deepl", kind="machine")
    rater = studies.add_translator(unstated)
    studies.assign(unstated, [rater], length=2)
    studies.rate(rater.assignments.get())
    columns = ("segment", "translation", "text", "overall", "post_edit")

    def ratings(project):
        return {tuple(row[column] for column in columns) for row in table(project, "segment-ratings")}

    for content in (studies.export_table(unstated, "segment-ratings"), studies.export(unstated, "ort-human")):
        name = "ratings.json" if content.startswith(b"[") else "ratings.csv"
        copy = make_project([])
        import_file(copy, content, name)
        assert ratings(copy) == ratings(unstated)
        assert import_file(unstated, content, name).changes == []


def test_a_translation_that_only_shares_its_name_with_the_public_studys_gets_no_kind(db):
    project = make_project(studies.sample_rows(names=["P1", "P2"]))
    studies.rate(studies.first_work(project))
    copy = make_project([])
    import_file(copy, studies.export(project, "ort-human"), "ratings.json")
    assert set(copy.translations.values_list("kind", flat=True)) == {"not-stated"}
