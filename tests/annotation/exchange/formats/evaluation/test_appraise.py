import csv
import io
import json
from collections import Counter

import pytest
from django.core.management import call_command
from django.db.models import Avg

from annotation.common.errors import Refused
from annotation.projects.models import Judgement, Project
from tests.annotation.exchange.views.test_preview import PreviewPage
from tests.support.files import zipped
from tests.support.imported import imported, marked_words, scores, texts
from tests.support.studies import as_csv, import_files, make_project

CANARY = "CANARY GUID 00000000-0000-4000-8000-000000000000"
LAYOUT = {
    "sources/en-de.txt": f"{CANARY}\nIt rains.\nGood.\nBye.\n",
    "documents/en-de.docs": "canary\tcanary\nnews\td1\nnews\td1\nspeech\td2\n",
    "system-outputs/en-de/A.txt": f"{CANARY}\n  🙂 Es schneit.\n\nTschüss.\n",
}
NO_CANARY = {name: content.partition("\n")[2] for name, content in LAYOUT.items()}


def row(item, score, document="d1", *, kind="TGT", target="deu", flag=False, spans=(), end=2, system="A"):
    marks = [{"start_i": start, "end_i": last, "severity": "minor"} for start, last in spans]
    return ["sample1", system, item, kind, "eng", target, score, document, flag, json.dumps(marks), 1, end]


def test_what_counts_and_what_is_listed(db):
    rows = [
        row(1, 70, spans=[(6, 12), ("missing", "missing")], end=9),
        row(1, 10, end=3),
        row(2, 0),
        row(3, 11, "d2#bad", kind="BAD"),
        row(3, 12, "d2#dup"),
        row(3, 13, "d2#incomplete"),
        row(3, 14, "d2", flag=True),
        row(3, 15, "d2", target="hin"),
        row(1000001, 16, "ende-tutorial1", system="ende-tutorial1"),
    ]
    project, remarks = imported({"esa.csv": rows, "txt.zip": zipped(LAYOUT)})
    assert scores(project) == [("A", "It rains.", 70, "sample1"), ("A", "Good.", 0, "sample1")]
    assert marked_words(project) == [("schneit", "minor"), (None, "minor")]
    assert list(project.documents.values_list("name", "domain")) == [("d1", "news"), ("d2", "speech")]
    assert sum(remark.startswith("Left out: 1 row ") for remark in remarks) == 7


@pytest.mark.parametrize(
    "items",
    [
        [row(0, 1), row(2, 2, "d2")],
        [row(1, 1), row(3, 2, "d2")],
        [row(0, 1), row(0, 2, "d2")],
        [row(1, 1), row(1, 2, "d2")],
    ],
)
def test_the_documents_show_how_items_count(db, items):
    without_spans = [cells[:9] + cells[10:] for cells in items]
    project, _ = imported({"txt.zip": zipped(NO_CANARY), "da.csv": without_spans})
    assert [score[1:3] for score in scores(project)] == [("It rains.", 1), ("Bye.", 2)]


def test_items_that_fit_either_way_are_asked_about(db):
    project, _ = imported({"txt.zip": zipped(NO_CANARY)})
    files = {"da.csv": as_csv([row(1, 50)[:7]])}
    with pytest.raises(Refused, match="--first-item 0 or --first-item 1"):
        import_files(project, files)
    page = PreviewPage(project, files)
    page.press("The first is item 0")
    page.press("Import")
    assert scores(project) == [("A", "Good.", 50, "sample1")]


def test_an_export_that_a_spreadsheet_saved_again(db):
    rows = ["Wave 2", ";u;A;1;tgt;ENG;deu;70,5;d1;FALSE;[];1;1,7E+09", ";u;A;1;TGT;eng;deu;9;d1;FALSE;[];1;5"]
    project, remarks = imported({"txt.zip": zipped(LAYOUT), "esa.csv": "\n".join(rows)})
    assert scores(project) == [("A", "It rains.", 70.5, "u")]
    assert "Left out: 1 row above the first score." in remarks
    with pytest.raises(Refused, match="row 2: Its rater answered this item twice"):
        import_files(project, {"esa.csv": [row(1, 5), row(1, 6, end="noon")]})


def test_items_of_other_texts_are_refused(db):
    with pytest.raises(Refused, match="row 2: Item 9 is no segment of d2"):
        imported({"txt.zip": zipped(LAYOUT), "esa.csv": [row(1, 50), row(9, 50, "d2")]})


def test_later_files_may_have_the_canary_or_lack_it(db):
    project, _ = imported({"txt.zip": zipped(LAYOUT)})
    import_files(project, {"B.txt": CANARY.replace("CANARY", "KANARIE") + "\na\nb\nc\n"})
    import_files(project, {"C.txt": "x\ny\nz\n"})
    assert texts(project, "B") + texts(project, "C") == list("abcxyz")


def words_in_the_export(folder):
    """Counted without the importer, in UTF-16 as the raters' browsers did."""
    latest = {}
    rows = csv.reader(io.StringIO((folder / "esa_wave2.csv").read_text()))
    for cells in sorted(rows, key=lambda cells: float(cells[11])):
        if cells[3:6] == ["TGT", "eng", "ces"] and "#" not in cells[7] and "tutorial" not in cells[1]:
            latest[tuple(cells[:3])] = json.loads(cells[9])
    files = {path.stem.removeprefix("en-cs."): path for path in (folder / "txt").rglob("*.txt")}
    lines = {name: path.read_text().split("\n") for name, path in files.items()}
    for (_, system, item), spans in latest.items():
        text = lines[system][int(item)]
        # For each unit, the index of its character. A few spans hold only half of an emoji.
        indexes = [index for index, letter in enumerate(text) for _ in range(2 if letter > "\uffff" else 1)]
        for span in spans:
            if span["start_i"] == "missing":
                yield None, span["severity"]
            else:
                yield text[indexes[span["start_i"]] : indexes[span["end_i"]] + 1], span["severity"]


@pytest.mark.parametrize("way", ["folder", "texts first", "one ZIP by page", "ZIP and CSV by page"])
def test_wmt24(db, data, settings, way):
    settings.LARGEST_IMPORT_IN_A_REQUEST = 10**8
    folder = data / "wmt24"
    files = {str(path.relative_to(data)): path.read_bytes() for path in folder.rglob("*.*")}
    if way == "folder":
        call_command("import", "wmt", folder, stdout=io.StringIO(), stderr=io.StringIO())
    elif way == "texts first":
        for part in ("txt", "esa_wave2.csv"):
            call_command("import", "wmt", folder / part, stdout=io.StringIO(), stderr=io.StringIO())
    else:
        uploads = {} if way.startswith("one") else {"esa_wave2.csv": files.pop("wmt24/esa_wave2.csv")}
        project = make_project([], languages=("en", "cs"))
        page = PreviewPage(project, {**uploads, "wmt24.zip": zipped(files)})
        page.press("Import")
    judgements = Judgement.objects.all()
    sizes = [judgements.values(field).distinct().count() for field in ("pk", "segment", "segment__document")]
    assert sizes == [4752, 297, 85]
    assert judgements.values("rater").distinct().count() == 61
    means = dict(judgements.values_list("translation__name").annotate(Avg("score")))
    assert len(means) == 16
    expected = {"refA": 94.3367, "Claude-3.5": 93.6061, "Unbabel-Tower70B": 93.5556, "IKUN-C": 79.6094}
    assert {name: round(means[name], 4) for name in expected} == expected
    by_domain = judgements.filter(translation__name="IKUN-C").values("segment__document__domain")
    domain_means = [domain["mean"] for domain in by_domain.annotate(mean=Avg("score"))]
    assert round(sum(domain_means) / 4, 2) == 72.59
    marked = marked_words(Project.objects.get())
    assert len(marked) == 3730
    assert Counter(marked) == Counter(words_in_the_export(folder))
