"""Corrections while a rater's page is open or offline, or their workbook is out."""

import io

import openpyxl
import pytest

from annotation.projects.save_protocol import SaveBatch
from annotation.rating.exercises.setting_up import create_exercise
from annotation.rating.grid.blind_page import grid_for_rater
from annotation.rating.grid.submitting import save_changes
from annotation.rating.models import Expectation, SegmentRating
from tests.support import studies
from tests.support.corrections import correct, number_of, wording, work_on
from tests.support.studies import (
    add_translator,
    assign,
    enter,
    export,
    import_file,
    rate,
    table,
    text_of,
    url,
)


@pytest.fixture
def work(project):
    rater = add_translator(project)
    assign(project)
    return work_on(rater)


class Page:
    def __init__(self, work):
        work.refresh_from_db()
        self.work = work
        self.data = grid_for_rater(work.member.project, work)
        self.number = number_of(work, "Beta")
        self.text = self.data["segments"][1]["texts"][self.number - 1]

    def save(self, field, value, old=None):
        writer = f"writer-{field.split('/')[0]}-{value}".replace(" ", "").replace(".", "")
        sent = studies.batch([(field.format(self.number), old, value)], writer)
        batch = SaveBatch.model_validate(sent | {"last_correction": self.data["last_correction"]})
        [answer] = save_changes(self.work.member, self.work.key, batch)["answers"]
        return answer


def seen_text():
    return SegmentRating.objects.get(position=2, column__translation__name="Beta").seen_text


def test_a_page_drawn_before_a_correction_rates_the_old_wording(project, work):
    correct(project, "Second.", "Beta")
    page = Page(work)
    correct(project, "Third.", "Beta")
    page.save("score/2/{}/overall", 4)
    assert seen_text() == page.text == "Second."

    later = Page(work)
    later.save("score/2/{}/overall", 5, old=4)
    assert (later.text, seen_text()) == ("Third.", None)


def test_a_post_edit_stays_with_the_wording_that_it_is_of(project, work):
    page = Page(work)
    correct(project, "Second.", "Beta")
    page.save("edit/2/{}", "My edit.")
    later = Page(work)
    later.save("score/2/{}/overall", 5)
    assert later.text == seen_text() == page.text


def test_a_stale_page_cannot_fill_what_is_to_be_rated_again(project, work):
    page = Page(work)
    correct(project, "Neu.", rate_again=True)
    answer = page.save("score/2/{}/overall", 4)
    assert answer["outcome"] == "refused"
    assert "is to be rated anew" in answer["reason"]
    assert page.save("score/1/{}/overall", 3)["outcome"] == "saved"
    assert Page(work).save("score/2/{}/overall", 5)["outcome"] == "saved"


def test_the_grid_says_what_changed_and_stays_blind(project, work):
    rate(work)
    old = wording(project, "Alpha", position=1)
    correct(project, "Kept.", "Alpha", position=1)
    assert Page(work).data["segments"][0]["texts"][number_of(work, "Alpha") - 1] == old
    correct(project, "Again.", "Beta", rate_again=True)
    page = text_of(studies.link_client(work.member).get(url("grid", project, work.key)))
    assert f"Segment 1, Translation {number_of(work, 'Alpha')}: the scores stand" in page
    assert f"Segment 2, Translation {number_of(work, 'Beta')}: <strong>to be rated again" in page
    assert "Please fill in the emptied cells" in page
    assert "Beta" not in page


def test_a_check_is_not_rated_again_and_gives_no_planted_text_away(project):
    beta = project.translations.get(name="Beta")
    exercise = create_exercise(
        project.documents.first(), "check", range(1, 4), list(project.translations.all())
    )
    Expectation.objects.update_or_create(
        exercise=exercise, position=2, translation=beta, defaults={"planted": "Planted."}
    )
    work = exercise.assignments.create(
        member=add_translator(project),
        document=exercise.document,
        first_segment=1,
        last_segment=3,
        position=1,
    )
    work.columns.create(number=1, translation=beta)
    rate(work)
    summary = correct(project, "New.", "Beta", rate_again=True)
    assert "planted faults of doc1 still fit" in summary["remarks"][0]
    page = Page(work)
    assert (work.status, page.text, page.data["corrections"]) == ("submitted", "Planted.", [])


def filled_workbook(project, work):
    """With a 4 for every score."""
    book = openpyxl.load_workbook(io.BytesIO(export(project, "workbook", rater=work.member.name)))
    for sheet in (sheet for sheet in book if sheet.title.startswith("Edit")):
        for header in sheet[1]:
            if header.value and header.value[0] == "T" and header.value[1].isdigit():
                for row in (2, 3, 4, 6):
                    sheet.cell(row, header.column, 4)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_workbook_that_was_out_rates_the_old_wordings(project, work):
    workbook = filled_workbook(project, work)
    source = wording(project, position=1)
    text = wording(project, "Beta")
    correct(project, "Neu.", position=1)
    correct(project, "New.", "Beta")
    import_file(project, workbook, "sample.xlsx")
    rows = table(project, "segment-ratings")
    assert len(rows) == 18
    assert [(row["text"], row["post_edit"]) for row in rows if row["corrected_text"]] == [(text, text)]
    assert [row["source"] for row in rows if row["corrected_source"] == "Neu."] == [source] * 3


def test_a_workbook_that_was_out_leaves_what_is_to_be_rated_again(project, work):
    workbook = filled_workbook(project, work)
    correct(project, "New.", "Beta", rate_again=True)
    summary = import_file(project, workbook, "sample.xlsx")
    assert any("is to be rated again" in remark for remark in summary.remarks)
    assert work_on(work.member).status == "started"
    assert not SegmentRating.objects.filter(
        column__assignment=work, column__translation__name="Beta", position=2
    )


def test_a_new_workbook_completes_work_that_was_given_back(project, work):
    rate(work, lambda *_: 4)
    enter(work_on(work.member, "doc2"), {"comment/1": "Begun."})
    correct(project, "New.", "Beta", rate_again=True)
    import_file(project, filled_workbook(project, work), "sample.xlsx")
    rows = table(project, "segment-ratings")
    assert len(rows) == 18
    assert [row["overall"] for row in rows if row["text"] == "New."] == [4]
