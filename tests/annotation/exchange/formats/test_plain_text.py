import pytest

from annotation.common.errors import Refused
from annotation.exchange.formats.choices import ColumnRole
from tests.support.files import read_all
from tests.support.studies import import_files, make_project, table


def test_files_of_different_lengths_are_refused_where_they_part(data):
    source, text = ((data / "rtl-cjk" / name).read_text().split("\n") for name in ("src.en", "refA.he"))
    del text[311]
    with pytest.raises(
        Refused, match=r"refA\.he has 499 lines, but src\.en has 500\. They seem to part at line 31[1-3]"
    ):
        read_all({"src.en": "\n".join(source), "refA.he": "\n".join(text)})


def test_a_translation_is_added_later_for_all_or_some_documents(project):
    import_files(project, {"Delta.txt": "1\n2\n3\n4\n5\n6\n"})
    import_files(project, {"Epsilon.txt": "d\ne\nf\n", "docs.txt": "doc2\n" * 3})
    sources = "".join(f"{row['source']}\n" for row in table(project, "segments")[:3])
    import_files(project, {"Zeta.txt": "x\ny\nz\n", "original.txt": sources})
    found = [
        [row[name] or "-" for row in table(project, "segments")] for name in ("Delta", "Epsilon", "Zeta")
    ]
    assert list(map("".join, found)) == ["123456", "---def", "xyz---"]
    with pytest.raises(Refused, match="it has 5 lines, but the project's source has 6"):
        import_files(project, {"Eta.txt": "1\n2\n3\n4\n5\n"})
    import_files(project, {"more.txt": "Ein neuer Satz.\n"}, roles={"more.txt": ColumnRole.SOURCE})
    assert project.documents.count() == 3


def test_lines_keep_their_numbers_when_blank_ones_are_left_out(db):
    project = make_project([])
    import_files(project, {"src.txt": "Eins.\n\nDrei.\n", "X.txt": "One.\n\nThree.\n"})
    import_files(
        project, {"Y.txt": "1\n\n3\n", "de-en.mqm.seg.score": "Y None\nY None\nY -5\n"}, lower_is_better=True
    )
    assert [(row["segment"], row["score"]) for row in table(project, "judgements")] == [(2, -5)]
    assert table(project, "segments")[1]["Y"] == "3"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"source.txt": "A sentence.\nWith a \0 in it, and more words.\n"}, "line 2: .*NUL"),
        (
            {"src.txt": "One.\n\nTwo.\n", "X.txt": "Eins.\nNull.\nZwei.\n"},
            "part at line 2: it is blank in src.txt",
        ),
        (
            {"src.txt": "a\nb\nc\n", "docs.txt": "x\ny\nx\n"},
            "line 3: The lines of the document “x” do not stand together",
        ),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else next(iter(value)),
)
def test_bad_files_name_the_place_and_the_cause(files, cause):
    with pytest.raises(Refused, match=cause):
        read_all(files)
