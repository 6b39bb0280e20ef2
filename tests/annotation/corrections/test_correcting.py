from dataclasses import replace

import pytest

from annotation.common.errors import Conflict, Incomplete, Refused
from annotation.corrections.correcting import correct_texts, preview_corrections
from annotation.projects.lifecycle import set_state
from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.models import Correction, Kind, ProjectState
from annotation.rating.grid.submitting import submit
from annotation.rating.models import OutdatedRating, SegmentRating
from tests.support.corrections import correct, correction, number_of, wording, work_on
from tests.support.studies import add_translator, assign, make_project, rate, table, values_of


@pytest.fixture
def rater(project):
    member = add_translator(project)
    assign(project)
    for assignment in member.assignments.all():
        rate(assignment)
    return member


def seen(project):
    ratings = SegmentRating.objects.exclude(seen_source=None, seen_text=None)
    return set(ratings.values_list("position", "column__translation__name", "seen_source", "seen_text"))


def test_history_keeps_every_wording(project):
    first = wording(project)
    correct(project, "Zweite Fassung.")
    correct(project, " Dritte\r\nFassung. ")
    assert wording(project) == "Dritte\nFassung."
    assert list(Correction.objects.values_list("old", "new", "actor")) == [
        (first, "Zweite Fassung.", "Sample coordinator"),
        ("Zweite Fassung.", "Dritte\nFassung.", "Sample coordinator"),
    ]
    assert project.events.last().text == "Corrected the source in segment 2 of doc1."


def test_kept_ratings_count_and_know_what_they_saw(project, rater):
    source = wording(project)
    text = wording(project, "Beta")
    correct(project, "Second.", "Beta")
    correct(project, "Third.", "Beta")
    assert seen(project) == {(2, "Beta", None, text)}
    correct(project, "Neu.")
    assert seen(project) == {
        (2, "Alpha", source, None),
        (2, "Beta", source, text),
        (2, "Gamma", source, None),
    }
    assert len(table(project, "segment-ratings")) == 18
    assert work_on(rater).status == "submitted"


def test_going_back_to_the_wording_seen_asks_for_nothing(project, rater):
    text = wording(project, "Beta")
    correct(project, "A slip.", "Beta")
    correct(project, text, "Beta", rate_again=True)
    assert seen(project) == set()
    assert work_on(rater).status == "submitted"


@pytest.mark.parametrize(("translation", "emptied"), [("Beta", ["Beta"]), (None, ["Alpha", "Beta", "Gamma"])])
def test_rating_again_empties_just_those_cells_and_gives_the_work_back(project, rater, translation, emptied):
    before = work_on(rater)
    values = values_of(before)
    old = wording(project, translation)
    correct(project, "Corrected.", translation, rate_again=True)

    work = work_on(rater)
    assert (work.status, work.submitted_at) == ("started", before.submitted_at)
    assert work_on(rater, "doc2").status == "submitted"
    cells = tuple(f"score/2/{number_of(work, name)}/" for name in emptied)
    assert values_of(work) == {key: value for key, value in values.items() if not key.startswith(cells)}
    assert sorted(work.columns.filter(outdated=[2]).values_list("translation__name", flat=True)) == emptied
    history = OutdatedRating.objects.get(column__translation__name="Beta")
    assert history.scores["overall"] == 5
    assert old == (history.text if translation else history.source)
    with pytest.raises(Incomplete):
        submit(rater, work.key)

    rate(work, lambda name, position, number: 3)
    assert [column.outdated for column in work.columns.all()] == [[], [], []]
    assert len(table(project, "segment-ratings")) == 18
    assert seen(project) == set()


@pytest.mark.parametrize("hindrance", ["left out", "no translator", "author", "retired"])
def test_work_that_cannot_be_done_again_stays_submitted(project, rater, hindrance):
    if hindrance == "left out":
        set_left_out(rater, True, "Sample reason", "Sample coordinator")
    elif hindrance == "no translator":
        project.members.update(roles=[])
    elif hindrance == "author":
        project.translations.get(name="Alpha").authors.add(rater)
    else:
        project.documents.update(is_retired=True)
    summary = correct(project, "Corrected.", "Beta", rate_again=True)
    work = work_on(rater)
    assert work.status == "submitted"
    assert work.columns.get(translation__name="Beta").outdated == [2]
    assert f"1 assignment cannot go back to {rater.pseudonym}" in summary["if_rated_again"][1]


def test_the_preview_is_what_then_happens_and_a_repeat_does_nothing(project, rater):
    corrections = [correction(project, "Neu.", document="doc2"), correction(project, "New.", "Beta")]
    preview = preview_corrections(project, corrections, rate_again=True)
    assert not Correction.objects.exists()
    assert [text["ratings"] for text in preview["texts"]] == [{rater.pseudonym: 1}, {rater.pseudonym: 3}]
    assert correct_texts(project, corrections, rate_again=True) == preview
    assert correct_texts(project, corrections, rate_again=True)["count"] == 0
    assert (Correction.objects.count(), OutdatedRating.objects.count()) == (2, 4)


def test_a_closed_project_takes_no_corrections(project, rater):
    set_state(project, ProjectState.CLOSED, "Sample coordinator")
    with pytest.raises(Refused, match="closed"):
        correct(project, "Neu.", rate_again=True)
    with pytest.raises(Refused, match="closed"):
        correct(project, "Neu.")


def test_a_bad_correction_changes_nothing(project):
    good = correction(project, "Neu.", position=1)
    project.translations.filter(name="Gamma").update(is_published=True)
    for bad, message in [
        (correction(project, " "), "Give a wording for the source"),
        (correction(project, "", "Beta"), "Only a system"),
        (correction(project, "a\0"), "NUL"),
        (correction(project, "New.", "Gamma"), "only the round"),
        (correction(make_project(name="Other"), "Neu."), "no such text"),
        (good, "twice"),
    ]:
        with pytest.raises(Refused, match=message):
            correct_texts(project, [good, bad])
    with pytest.raises(Conflict, match="meanwhile"):
        correct_texts(project, [replace(good, replaces="Something else.")])
    assert not Correction.objects.exists()


def test_a_system_can_be_corrected_to_an_empty_output(project):
    project.translations.filter(name="Beta").update(kind=Kind.MACHINE)
    correct(project, "", "Beta")
    assert wording(project, "Beta") == ""
