import datetime
import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.common.errors import Refused
from annotation.exchange.formats.choices import WithdrawnWork
from annotation.projects.lifecycle import set_state
from annotation.projects.models import ProjectState, TranslatedSegment
from annotation.rating.campaigns.reassigning import reassign
from tests.support import studies
from tests.support.files import unzipped
from tests.support.studies import enter, import_file, make_project, table, values_of

SCORE_COLUMNS = [column for column in range(3, 26) if column % 8 != 2]


@pytest.fixture
def work(project):
    return studies.first_work(project)


def sent(work):
    return openpyxl.load_workbook(
        io.BytesIO(studies.export(work.member.project, "workbook", rater=work.member.name))
    )


def send_back(work, book, **choices):
    book.save(buffer := io.BytesIO())
    return import_file(work.member.project, buffer.getvalue(), "back.xlsx", **choices)


def fill(sheet, score=5):
    for row in (2, 3, 4, 6):
        for column in SCORE_COLUMNS:
            sheet.cell(row, column, score)


def test_the_studys_workbooks_give_what_its_json_has(db, data):
    def load(*names):
        project = make_project([], languages=("en", "cs"))
        for name in names:
            import_file(project, (data / "ort" / name).read_bytes(), name)
        return project

    published, project = load("translations_raw.csv", "ort_human.json"), load("translations_raw.csv")
    for rater in ("ankara", "bern", "caracas", "sahara"):
        content = (data / f"ort/workbooks/translations_{rater}.xlsx").read_bytes()
        assert bool(import_file(project, content, "back.xlsx", rater=rater).changes) == (rater != "bern")
        assert import_file(project, content, "back.xlsx", rater=rater).changes == []
    names = dict(project.members.values_list("pseudonym", "name"))
    assert sorted(names.values()) == ["ankara", "caracas", "sahara"]

    def rows(of, name):
        called = dict(of.members.values_list("pseudonym", "name"))
        return {
            (
                called[row["rater"]],
                row["document"],
                row.get("segment"),
                row["translation"],
            ): [
                (row.get(key) or "None").strip() if key in ("post_edit", "comment") else row.get(key)
                for key in (*of.rubric.keys, "post_edit", "comment", "minutes", "column")
            ]
            for row in table(of, name)
            if of is project or called[row["rater"]] in names.values()
        }

    for name, size in (("segment-ratings", 1920), ("document-ratings", 240)):
        assert len(rows(project, name)) == size
        assert rows(project, name) == rows(published, name)


def test_a_workbook_is_blind_and_validates_scores(work):
    content = studies.export(work.member.project, "workbook", rater=work.member.pseudonym)
    assert not any(name in text for text in unzipped(content).values() for name in studies.NAMES)
    book = sent(work)
    assert book.sheetnames == ["Edit1", "Orig1", "Edit2", "Orig2", "Guidelines"]
    assert [cell.value for cell in book["Edit1"][1]][:3] == ["Source", "Translation 1", "T0 Spelling"]
    [rule, *_] = book["Edit1"].data_validations.dataValidation
    assert (rule.type, rule.formula1, rule.formula2, "C2" in rule.sqref) == ("decimal", "0", "6", True)
    assert send_back(work, book).changes == []


def test_what_is_certain_is_taken_and_the_rest_is_listed_by_cell(work):
    sheet = (book := sent(work))["Edit1"]
    fill(sheet)
    typed = {
        "C2": "5,5", "D2": "5 or 6", "E2": 55, "F2": None, "G2": datetime.date(2027, 5, 5),
        "H2": 0, "I2": "=-x",
        "A3": "typed over", "A6": None, "J1": "oops", "B3": "- Better.", "J3": None, "R3": 4, "Z4": "Hard.",
        "C7": "about 65 min", "AC9": "call me",
    }  # fmt: skip
    for cell, value in typed.items():
        sheet[cell] = value
    remarks = "\n".join(send_back(work, book).remarks)
    values = values_of(work)
    assert [values.get(f"score/1/1/{key}") for key in work.member.project.rubric.keys] == [
        5.5,
        None,
        None,
        None,
        None,
        0,
        None,
    ]
    assert [values.get(f"edit/2/{number}") for number in (1, 2, 3)] == ["- Better.", "", None]
    assert (values["minutes"], values["comment/3"], values["total/2/style"], work.status) == (
        65,
        "Hard.",
        5,
        "submitted",
    )
    for cell in ("D2", "E2", "G2", "A3", "J1", "J3", "R3", "C7", "AC9"):
        assert f"Edit1, {cell}: " in remarks
    assert "5 scores are missing: D2, E2, F2, G2 and I2." in remarks
    assert work.member.assignments.filter(status="assigned").count() == 1


@pytest.mark.parametrize("typed", ["1 h", "1:30", "60-70", "1,200", "2 hodiny"])
def test_a_time_that_may_not_be_minutes_is_not_guessed(work, typed):
    sheet = (book := sent(work))["Edit1"]
    sheet["C2"], sheet["B7"] = 3, typed
    assert f"Edit1, B7: “{typed}” is not taken." in send_back(work, book).remarks
    assert (values_of(work), work.status) == ({"score/1/1/spelling": 3}, "started")


def test_scores_follow_their_texts_when_rows_and_columns_have_moved(work):
    sheet = (book := sent(work))["Edit1"]
    for row in (2, 3, 4):
        sheet.cell(row, 3, row)
    sheet.move_range("A2:Z2", rows=8)
    sheet.insert_rows(1)
    sheet.insert_cols(3)
    send_back(work, book)
    assert values_of(work) == {f"score/{position}/1/spelling": position + 1 for position in (1, 2, 3)}


def test_newer_work_from_the_browser_is_never_overwritten_silently(work):
    spelling, terminology, grammar, meaning = (
        f"score/1/1/{key}" for key in work.member.project.rubric.keys[:4]
    )
    enter(work, {spelling: 1, terminology: 1, grammar: 1})
    sheet = (book := sent(work))["Edit1"]
    enter(work, {terminology: 2, grammar: 2, meaning: 2})
    sheet["C2"] = sheet["E2"] = sheet["F2"] = 6
    remarks = send_back(work, book).remarks
    assert values_of(work) == {spelling: 6, terminology: 2, grammar: 2, meaning: 2}
    assert [remark[:9] for remark in remarks if "since the project has “2”" in remark] == [
        "Edit1, E2",
        "Edit1, F2",
    ]
    sheet["C2"] = 5
    assert send_back(work, book, overwrite=True).changes == ["3 replaced scores"]
    assert values_of(work) == {spelling: 5, terminology: 2, grammar: 6, meaning: 6}


def test_a_workbook_goes_only_to_its_own_rater_and_untouched_texts(work):
    fill((book := sent(work))["Edit1"])
    with pytest.raises(Refused, match="It was made for"):
        send_back(work, book, rater="Sample stranger")
    book["Orig1"]["B2"] = "Another text."
    with pytest.raises(Refused, match="Edit1: Its Orig sheet has been changed"):
        send_back(work, book)
    assert values_of(work) == {}


def test_an_attention_check_travels_like_other_work(project):
    exercise = studies.add_exercise(
        project.documents.last(), "check", range(1, 4), list(project.translations.all())
    )
    exercise.expectations.update(planted="A planted fault.")
    work = studies.first_work(project)
    book = sent(work)
    assert any("A planted fault." in row for number in (1, 2) for row in book[f"Edit{number}"].values)
    for name in ("Edit1", "Edit2"):
        fill(book[name])
    assert send_back(work, book).changes == ["168 scores", "2 submitted documents"]


def test_the_summary_says_whose_work_counts(work):
    book = sent(work)
    fill(book["Edit1"])
    book["Edit2"]["C2"] = 3
    first, second = (assignment.document.name for assignment in work.member.assignments.order_by("position"))
    assert send_back(work, book, dry_run=True).remarks[0] == (
        f"It is the work of {work.member.label}. Submitted, and counted: {first}. "
        f"In progress, and neither counted nor paid yet: {second}."
    )


def test_what_is_cleared_in_a_workbook_that_comes_again_is_removed_and_listed(work):
    book = sent(work)
    sheet = book["Edit1"]
    fill(sheet)
    original = sheet["B2"].value
    sheet["B2"] = "Better."
    sheet["Z2"] = "Hard."
    send_back(work, book)
    sheet["B2"] = original
    sheet["C2"] = sheet["Z2"] = None
    summary = send_back(work, book)
    assert summary.changes == ["1 cleared comment", "1 cleared post-edit", "1 cleared score"]
    assert "Edit1, Z2: The comment “Hard.” is removed." in summary.remarks
    assert not values_of(work).keys() & {"edit/1/1", "comment/1", "score/1/1/spelling"}


def test_an_older_copy_does_not_wipe_scores_unless_it_overwrites(work):
    older = sent(work)
    older["Edit1"]["C2"] = 5
    book = sent(work)
    fill(book["Edit1"])
    send_back(work, book)
    assert "83 scores that the project has are blank here, and stay" in " ".join(
        send_back(work, older).remarks
    )
    assert (len(values_of(work)), work.status) == (84, "submitted")
    send_back(work, older, overwrite=True)
    assert (len(values_of(work)), work.status) == (1, "started")


def test_clearing_a_cell_does_not_undo_newer_work_from_the_browser(work):
    spelling, terminology = (f"score/1/1/{key}" for key in work.member.project.rubric.keys[:2])
    enter(work, {spelling: 1, terminology: 1})
    book = sent(work)
    enter(work, {terminology: 2, "comment/1": "Since then."})
    book["Edit1"]["C2"] = book["Edit1"]["D2"] = None
    assert "Edit1, D2: Clearing it is not taken" in " ".join(send_back(work, book).remarks)
    assert values_of(work) == {terminology: 2, "comment/1": "Since then."}


def test_work_submitted_in_the_browser_is_closed_to_a_workbook(work):
    book = sent(work)
    studies.rate(work)
    book["Edit1"]["B2"] = "Late edit."
    summary = send_back(work, book)
    assert summary.changes == []
    assert "since the work has been submitted" in " ".join(summary.remarks)


def test_a_sheet_with_a_quarter_missing_stays_in_progress_until_it_is_accepted(work):
    book = sent(work)
    fill(book["Edit1"])
    for column in SCORE_COLUMNS:
        book["Edit1"].cell(4, column).value = None
    send_back(work, book)
    assert (len(values_of(work)), work.status) == (63, "started")
    assert send_back(work, book, accept_unfinished=True).changes == ["1 submitted document"]


@pytest.mark.parametrize("is_begun", [True, False])
def test_reassigned_work_is_asked_about_before_it_counts(work, is_begun):
    project = work.member.project
    book = sent(work)
    fill(book["Edit1"])
    if is_begun:
        enter(work, {"comment/1": "Begun."})
    reassign(work.member.assignments.filter(pk=work.pk), studies.add_translator(project, "Sample heir"), "")
    with pytest.raises(Refused, match=r"Edit1 \(doc\d, now with Sample heir\).* --withdrawn skip or"):
        send_back(work, book)
    skipped = send_back(work, book, withdrawn=WithdrawnWork.SKIP)
    assert (skipped.changes, skipped.remarks[0][:7]) == ([], "Skipped")
    assert work.member.assignments.count() == 1 + is_begun
    send_back(work, book, withdrawn=WithdrawnWork.COUNT)
    assert {row["rater"] for row in table(project, "segment-ratings")} == {work.member.pseudonym}
    assert send_back(work, book).changes == []


@pytest.mark.parametrize("state", [ProjectState.PAUSED, ProjectState.CLOSED])
def test_a_project_that_is_not_open_takes_no_workbook(work, state):
    book = sent(work)
    fill(book["Edit1"])
    set_state(work.member.project, state, "")
    with pytest.raises(Refused, match=f"The project is {state}"):
        send_back(work, book)


def test_an_empty_output_is_shown_and_rated(project):
    TranslatedSegment.objects.filter(segment__position=1).update(text="")
    work = studies.first_work(project)
    book = sent(work)
    sheet = book["Edit1"]
    assert sheet["B2"].value == "[empty output]"
    fill(sheet)
    sheet["B2"] = "Translated by the rater."
    sheet["J2"] = None
    send_back(work, book)
    values = values_of(work)
    assert (values["score/1/3/overall"], work.status) == (5, "submitted")
    assert [values.get(f"edit/1/{number}") for number in (1, 2, 3)] == [
        "Translated by the rater.",
        None,
        None,
    ]


def test_the_preview_asks_about_withdrawn_work_and_takes_the_answer(work):
    project = work.member.project
    book = sent(work)
    fill(book["Edit1"])
    buffer = io.BytesIO()
    book.save(buffer)
    enter(work, {"comment/1": "Begun."})
    reassign(work.member.assignments.filter(pk=work.pk), studies.add_translator(project), "")
    client = studies.account_client(project)
    file = SimpleUploadedFile("back.xlsx", buffer.getvalue())
    address = client.post(studies.url("upload", project), {"file": file}).url
    assert 'value="withdrawn=count"' in studies.text_of(client.get(address))
    page = client.post(address, {"answer": "withdrawn=count"}, follow=True)
    assert "Submitted, and counted" in studies.text_of(page)


def test_a_column_before_the_source_and_wide_digits_do_no_harm(work):
    book = sent(work)
    book["Edit1"]["C2"] = "\uff14\uff0e\uff15"
    book["Edit1"].insert_cols(1)
    send_back(work, book)
    assert values_of(work) == {"score/1/1/spelling": 4.5}


def test_a_rejected_score_is_a_warning(work):
    book = sent(work)
    sheet = next(sheet for sheet in book if sheet.title.startswith("Edit"))
    fill(sheet)
    sheet["C2"] = 66
    [warning] = send_back(work, book).warnings
    assert warning.endswith("C2: The score 66 is not between 0 and 6.")
