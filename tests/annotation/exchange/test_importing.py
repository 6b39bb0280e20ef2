import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.projects.errors import Refused
from tests.support import studies
from tests.support.studies import account_client, import_file, make_project, sample_rows, table, text_of, url


def test_a_file_imported_twice_or_as_a_dry_run_changes_nothing(project):
    before = table(project, "segments")
    assert import_file(project, sample_rows()).changes == []
    assert import_file(project, sample_rows(documents=3), dry_run=True).changes[0] == "1 document"
    assert table(project, "segments") == before


def test_translations_are_known_by_their_text_whatever_they_are_called(project):
    rows = [[document, source, gamma, "New " + source] for document, source, _, _, gamma in sample_rows()]
    rows[0][2:] = ["Renamed", "Delta"]
    assert import_file(project, rows).changes == ["1 translation", "6 translated segments"]


def test_a_file_without_documents_is_aligned_by_runs_even_where_sources_repeat(db):
    project = make_project(
        [
            ["document", "source", "A"],
            *(["one", each, "x"] for each in ("Yes.", "B.")),
            *(["two", each, "x"] for each in ("Yes.", "C.")),
        ]
    )
    import_file(project, [["source", "New"], ["Yes.", "2a"], ["C.", "2b"], ["Yes.", "1a"], ["B.", "1b"]])
    assert [row["New"] for row in table(project, "segments")] == ["1a", "1b", "2a", "2b"]
    with pytest.raises(Refused, match=r"row 2: .* stands in 2 places"):
        import_file(project, [["source", "Other"], ["Yes.", "which?"]])


def test_a_fault_late_in_a_file_leaves_nothing_of_it(project):
    rows = sample_rows(documents=3, names=["Alpha", "Beta", "Gamma", "Delta"])
    rows[5][1] = "Ein anderer Satz."
    before = table(project, "segments")
    with pytest.raises(
        Refused, match=r"texts\.csv, row 6: The source reads “Ein anderer Satz\.”, but segment 2 of doc2"
    ):
        import_file(project, rows)
    assert table(project, "segments") == before


def test_a_text_can_be_corrected_until_it_is_handed_out(project):
    rows = sample_rows()
    rows[1][2] = "Corrected."
    assert import_file(project, rows).changes == ["1 replaced text"]
    studies.first_work(project)
    with pytest.raises(Refused, match="cannot change"):
        import_file(project, sample_rows())


def test_upload_preview_and_confirm(db):
    project = make_project([])
    client = account_client(project)
    file = SimpleUploadedFile("<mine>.csv", studies.as_csv(sample_rows()))
    address = client.post(url("upload", project), {"file": file}).url
    assert "6 segments" in text_of(client.get(address))
    assert not project.documents.exists()
    choices = {"header_row": 1, "shown_header_row": 1, "confirm": "", "role of column E": "ignore"}
    client.post(address, {**choices, "name of column C": "MT", "kind of column C": "machine"})
    assert list(project.translations.values_list("name", "kind")) == [("MT", "machine"), ("Beta", "human")]
    assert "imported already" in text_of(client.post(address, choices, follow=True))


def test_a_bad_upload_is_explained(project):
    page = account_client(project).post(url("upload", project), {"file": SimpleUploadedFile("a.json", b"[1")})
    assert "a.json, line 1, column 3: This is not valid JSON" in text_of(page)
