"""What goes out comes back in as it was."""

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.common.cleaning import clean_text
from annotation.exchange.formats.plain_text import LINE_BREAKS
from annotation.exchange.formats.xml.markup import UNWRITABLE
from annotation.rating.grid.submitting import own_sheet
from tests.support import studies
from tests.support.studies import export, export_table, import_file, import_files, make_project, table

PIECES = [
    *"ab ,;\t\n\"'=-<>&|\\\xa0\u2028\x85\x1fžא語😀",
    "NA",
    "null",
    "007",
    "1.10",
    "_x000D_",
    "]]>",
    "&amp;",
]
texts = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=5)
    .map(lambda each: clean_text("".join(each)))
    .filter(bool)
)
NAMES = ["Agency, Ltd", "=MT-1.5", "Žofie"]
documents = st.lists(
    st.lists(st.tuples(texts, *[st.none() | texts] * 3), min_size=1, max_size=3), min_size=1, max_size=3
)
scores = st.none() | st.integers(0, 600).map(lambda each: each / 100)
quick = settings(max_examples=25)


def project_of(drawn):
    rows = [("anchor", "A sentence.", "One.", "Two.", "Three.")]
    rows += [(f"-doc {number}.10", *row) for number, own in enumerate(drawn) for row in own]
    project = make_project([])
    content = b"".join(studies.written(iter([["document", "source", *NAMES], *rows]), "jsonl"))
    import_file(project, content, "texts.jsonl", kinds={NAMES[1]: "machine"})
    assert [tuple(row.values())[2:] for row in table(project, "segments")] == [row[1:] for row in rows]
    return project


def cells(project, spaces=None):
    """By name, whatever the order of the translations."""
    return [
        {
            key: clean_text(spaces.sub(" ", cell)) or None if spaces and isinstance(cell, str) else cell
            for key, cell in row.items()
        }
        for row in table(project, "segments")
    ]


@pytest.mark.parametrize("name", ["segments", "texts"])
@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
@quick
@given(drawn=documents)
def test_tables_of_texts(db, name, extension, drawn):
    with transaction.atomic():
        project, copy = project_of(drawn), make_project([])
        import_file(copy, export_table(project, name, extension), f"{name}.{extension}")
        assert cells(copy) == cells(project)
        transaction.set_rollback(True)


@pytest.mark.parametrize("name", ["text", "wmt-xml", "tmx", "xliff", "mt-metrics-eval", "archive"])
@quick
@given(drawn=documents)
def test_other_tools_formats(db, name, drawn):
    spaces = {"archive": None, "text": LINE_BREAKS, "mt-metrics-eval": LINE_BREAKS}.get(name, UNWRITABLE)
    with transaction.atomic():
        project, copy = project_of(drawn), make_project([])
        import_file(copy, export(project, name), "exported")
        expected = cells(project, spaces)
        if name == "mt-metrics-eval":
            expected = [{key.replace(" ", "_"): cell for key, cell in row.items()} for row in expected]
            expected = [row | {"document": row["document"].replace(" ", "_")} for row in expected]
        assert cells(copy) == expected
        assert [each.name for each in copy.translations.filter(kind="machine")] == [NAMES[1]]
        transaction.set_rollback(True)


def rate_at_random(project, draw):
    studies.assign(project, [studies.add_translator(project, expertise="student")], allow_gaps=True)
    for assignment in project.members.get().assignments.all():
        sheet = own_sheet(assignment.member, assignment.key)
        kinds = {
            "score": scores,
            "total": scores,
            "minutes": scores,
            "edit": st.sampled_from([None, ""]) | texts,
            "comment": st.none() | texts,
        }
        chosen = [
            field
            for field in sheet.fields
            if field.endswith("overall") or field.startswith(("edit", "comment", "min"))
        ]
        studies.enter(assignment, {field: draw(kinds[field.partition("/")[0]]) for field in chosen})
    project.members.get().assignments.update(status="submitted")


def ratings(project):
    return [
        sorted(
            sorted((key, str(cell)) for key, cell in row.items() if key != "assignment")
            for row in table(project, name)
        )
        for name in ("segment-ratings", "document-ratings")
    ]


@pytest.mark.parametrize("way", ["csv", "xlsx", "jsonl", "ort-human", "archive"])
@settings(max_examples=10)
@given(drawn=documents, more=st.data())
def test_ratings(db, way, drawn, more):
    # A segment that has no translation at all has no row in a table of ratings.
    drawn = [[row if any(row[1:]) else (row[0], "Some.", None, None) for row in own] for own in drawn]
    with transaction.atomic():
        project = project_of(drawn)
        rate_at_random(project, more.draw)
        if way in ("ort-human", "archive"):
            files = {"exported": export(project, way)}
        else:
            files = {
                f"{name}.{way}": export_table(project, name, way)
                for name in ("document-ratings", "segment-ratings")
            }
        copy = make_project([]) if way == "archive" else project_of(drawn)
        import_files(copy, files)
        assert ratings(copy) == ratings(project)
        if way != "archive":
            assert [each.changes for each in import_files(project, files)] == [[]] * len(files)
        transaction.set_rollback(True)


@pytest.mark.parametrize("way", ["csv", "xlsx", "jsonl", "mt-metrics-eval"])
@quick
@given(
    values=st.lists(st.floats(-1e6, 1e6, width=32).map(lambda each: round(each, 6)), min_size=3, max_size=3)
)
def test_scores_from_elsewhere(db, way, values):
    with transaction.atomic():
        project, copy = make_project(), make_project()
        rows = [["doc2", position, "Gamma", value] for position, value in enumerate(values, 1)]
        header = ["document", "segment", "translation", "score"]
        import_file(project, [header, *rows], "mqm.csv")
        import_file(
            project, [["metric", "references", *header], *(["X-1", "Beta+Alpha", *row] for row in rows)]
        )
        names = ("judgements", "outside-metric-scores")
        files = (
            {"all.zip": export(project, way)}
            if "-" in way
            else {f"{each}.{way}": export_table(project, each, way) for each in names}
        )
        import_files(copy, files)
        assert [table(copy, each) for each in names] == [table(project, each) for each in names]
        assert [(row["references"], row["score"]) for row in table(copy, names[1])] == [
            ("Alpha+Beta", each) for each in values
        ]
        transaction.set_rollback(True)


def test_ratings_bring_their_texts_into_an_empty_project_and_either_table_may_come_first(project):
    studies.rate(studies.first_work(project), lambda name, position, number: position + number)
    files = {f"{name}.csv": export_table(project, name) for name in ("document-ratings", "segment-ratings")}
    import_files(empty := make_project([]), files)
    one_by_one = make_project()
    for name, content in files.items():
        import_file(one_by_one, content, name)
    assert ratings(empty) == ratings(one_by_one) == ratings(project)
