import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.common import limits
from annotation.common.errors import Refused
from annotation.exchange.importing import uploads
from tests.support import studies
from tests.support.files import unzipped, zipped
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


def test_a_text_can_be_corrected_before_and_after_it_is_handed_out(project):
    rows = sample_rows()
    rows[1][2] = "Corrected."
    assert import_file(project, rows, correct=True).changes == ["1 replaced text"]
    studies.first_work(project)
    rows[1][2] = "Corrected again."
    with pytest.raises(Refused, match="--correct"):
        import_file(project, rows)
    assert import_file(project, rows, correct=True).changes == ["1 replaced text"]


def test_upload_preview_and_confirm(db):
    project = make_project([])
    client = account_client(project)
    file = SimpleUploadedFile("<mine>.csv", studies.as_csv(sample_rows()))
    address = client.post(url("upload", project), {"file": file}).url
    assert "6 segments" in text_of(client.get(address))
    assert not project.documents.exists()
    choices = {"header_row": 1, "shown_header_row": 1, "confirm": "", "role of column E": "ignore"}
    client.post(address, {**choices, "name of column C": "MT", "kind of column C": "machine"})
    assert list(project.translations.values_list("name", "kind")) == [
        ("MT", "machine"),
        ("Beta", "not-stated"),
    ]
    assert "Imported" in text_of(
        client.post(address, {**choices, "role of column E": "translation"}, follow=True)
    )
    assert project.translations.count() == 2


def test_a_bad_upload_is_explained(project):
    page = account_client(project).post(
        url("upload", project), {"file": SimpleUploadedFile("a.json", b"[1")}, follow=True
    )
    assert "a.json, line 1, column 3: This is not valid JSON" in text_of(page)


def test_a_changed_text_that_is_rated_is_offered_under_a_new_name(project):
    studies.first_work(project)
    rows, client = sample_rows(), account_client(project)
    rows[1][2] = "Corrected."
    address = client.post(
        url("upload", project), {"file": SimpleUploadedFile("a.csv", studies.as_csv(rows))}
    ).url
    assert 'name="as_new" value="Alpha (2)"' in text_of(client.get(address))
    client.post(address, {"fixed": "Alpha", "as_new": "Alpha (2)", "confirm": ""})
    assert [table(project, "segments")[0][name] for name in ("Alpha", "Alpha (2)")] == [
        sample_rows()[1][2],
        "Corrected.",
    ]


def test_an_upload_that_keeps_killing_its_worker_does_not_block_later_ones(db, settings):
    settings.LARGEST_IMPORT_IN_A_REQUEST = 0
    client = account_client(project := make_project([]))
    address, table = url("api-imports", project) + "?name=a.csv", studies.as_csv(studies.sample_rows())
    fatal = client.post(address, table, "text/csv")["Location"]
    project.uploads.update(starts=3)
    client.post(address, table, "text/csv")
    studies.analyse(project, "imports")
    assert "broke off 3 times" in text_of(client.get(fatal))
    assert project.documents.count() == 2


def test_a_large_import_is_a_job_and_is_done_once(db, settings):
    settings.LARGEST_IMPORT_IN_A_REQUEST = 0
    client = account_client(project := make_project([]))
    files = [SimpleUploadedFile(name, b"Eins.\nZwei.\n") for name in ("X.en", "text.de")]
    address = client.post(url("upload", project), {"file": files}).url
    assert "Waiting for a worker" in text_of(client.get(address))
    studies.analyse(project, "imports")
    assert "Source: text.de." in text_of(client.get(address))
    client.post(address, {"confirm": "", "call X": "Mine", "class X": "machine"})
    assert not project.documents.exists()
    studies.analyse(project, "imports", "imports")
    assert list(project.translations.values_list("name", "kind")) == [("Mine", "machine")]
    assert "Imported" in text_of(client.get(address))

    answer = client.post(url("api-imports", project) + "?name=Y.en&rename=Y=Z", b"1\n2\n", "text/plain")
    assert (answer.status_code, answer.json()["state"]) == (202, "queued")
    studies.analyse(project, "imports")
    assert client.get(answer["Location"]).json()["files"][0]["added"] == {
        "translation": 1,
        "translated segment": 2,
    }
    assert table(project, "segments")[1]["Z"] == "2"


def test_a_scored_text_is_replaced_only_as_a_correction(project):
    import_file(project, "metric,references,segment,system,score\nX,Alpha,1,Beta,0.5\n")
    rows = sample_rows()
    rows[1][2] = "Corrected."
    with pytest.raises(Refused, match="--correct"):
        import_file(project, rows)
    account_client(project).post(url("remove-scores", project, project.judgement_sets.get().pk))
    assert import_file(project, rows, correct=True).changes == ["1 replaced text"]


def test_rankings_for_other_language_pairs_stay_out(project):
    header = "srclang,trglang,srcIndex,system1Id,system2Id,system1rank,system2rank\n"
    import_file(project, header + "German,English,4,Alpha,Beta,2,1\nCzech,English,1,Other,Beta,1,2\n")
    found = [(row["document"], row["translation"], row["score"]) for row in table(project, "judgements")]
    assert found == [("doc2", "Alpha", -2), ("doc2", "Beta", -1)]


def test_a_second_file_of_one_name_replaces_nothing_until_it_is_said_to_correct(db):
    project = make_project([["source", "Deepl"], ["Eins.", "One."], ["Zwei.", "Two."]])
    client = account_client(project)
    file = SimpleUploadedFile("deepl.txt", b"One.\nBoth.\n")
    address = client.post(url("upload", project), {"file": file}).url
    page = text_of(client.get(address))
    assert "reads “Both.” here, and “Two.” in the project" in page
    assert 'name="correct"' in page
    client.post(address, {"confirm": ""})
    assert table(project, "segments")[1]["Deepl"] == "Two."
    client.post(address, {"confirm": "", "correct": "on"})
    assert table(project, "segments")[1]["Deepl"] == "Both."


def test_a_document_is_known_whatever_the_case_of_its_name(project):
    rows = [[document.upper(), source, "New " + source] for document, source, *_ in sample_rows()]
    rows[0] = ["document", "source", "Delta"]
    assert import_file(project, rows).changes == ["1 translation", "6 translated segments"]


def test_names_lose_their_control_characters_and_fit_a_file_system(db):
    long_name = "é" * 158
    rows = [["document", "source", "A\x01B", long_name, long_name + "!"], ["x\x1by", "Eins.", "1", "2", "3"]]
    project = make_project([])
    import_file(project, [*rows, ["x\x1by", "Zwei.", "Two.", "Both.", "A pair."]])
    assert (project.documents.get().name, project.translations.first().name) == ("x y", "A B")
    for export in ("text", "mt-metrics-eval"):
        entries = unzipped(studies.export(project, export))
        assert max(len(part.encode()) for path in entries for part in path.split("/")) <= 255
        assert len({path.rpartition("/")[2] for path in entries if "éé" in path}) >= 2


def test_an_upload_past_the_limit_is_told_the_limit(project, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", limits.MEGABYTE)
    client = account_client(project)
    content = b"a" * (limits.MEGABYTE + 1)
    by_page = client.post(url("upload", project), {"file": SimpleUploadedFile("a.txt", content)})
    by_api = client.post(url("api-imports", project), content, "text/plain")
    assert all("larger than the limit of 1 MB" in text_of(answer) for answer in (by_page, by_api))


def test_our_tmx_comes_back_in_a_zip_when_it_is_too_large_to_upload(project, monkeypatch):
    tmx = studies.export(project, "tmx")
    monkeypatch.setattr(limits, "UPLOAD_BYTES", len(tmx) - 1)
    copy = make_project([])
    account_client(copy).post(url("api-imports", copy), zipped({"all.tmx": tmx}), "application/zip")
    assert table(copy, "segments") == table(project, "segments")


def test_files_that_are_stored_in_pieces_are_read_whole(db, monkeypatch):
    monkeypatch.setattr(uploads, "PIECE_BYTES", 7)
    project = make_project([])
    contents = {"src.de": "Grüße.\nZwei.\n", "ref.en": "Greetings.\nTwo.\n"}
    files = [SimpleUploadedFile(name, text.encode()) for name, text in contents.items()]
    account_client(project).post(url("api-imports", project), {"file": files})
    assert [row["source"] for row in table(project, "segments")] == ["Grüße.", "Zwei."]


def test_a_small_zip_of_millions_of_lines_goes_to_a_worker_and_is_refused(project):
    content = zipped({f"{name}.txt": "a\n" * 1_000_000 for name in ("src", "A", "B", "C")})
    client = account_client(project)
    answer = client.post(url("api-imports", project), content, "application/zip")
    assert answer.status_code == 202
    studies.analyse(project, "imports")
    assert "limit of 2,000,000 lines in all" in text_of(client.get(answer["Location"]))


def test_a_table_of_ratings_may_spell_its_names_in_either_case(project):
    header, first, second, *_ = sample_rows()
    rows = [
        ["document", "segment", "translation", "rater", "overall", "source", "text"],
        ["DOC1", 1, header[2], "Sample Ann", 5, first[1], first[2]],
        ["doc1", 2, header[2].upper(), "SAMPLE ANN", 4, second[1], second[2]],
    ]
    assert import_file(project, rows).changes == ["1 rater", "2 segment ratings", "2 scores"]
    assert len(table(project, "document-ratings")) == 1
