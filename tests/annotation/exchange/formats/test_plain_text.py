import pytest

from annotation.common.errors import Refused
from annotation.exchange.formats.choices import ColumnRole
from tests.support.files import case, read_all, unzipped
from tests.support.imported import imported, kinds, texts
from tests.support.studies import export, import_files, make_project, table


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


GERMAN = "Es regnet.\nEr kommt.\n"
ENGLISH = "It rains.\nHe comes.\n"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("open-source-mt", "machine"),
        ("google_docs", "not-stated"),
        ("deepl", "not-stated"),
        ("reference-free", "not-stated"),
        ("translations/deepl", "not-stated"),
        ("news-ref", "human"),
    ],
)
def test_a_word_in_a_name_gives_no_role(db, name, kind):
    project, _ = imported({f"{name}.txt": ENGLISH, "text.de": GERMAN}, ("de", "en"))
    assert kinds(project) == {name.rpartition("/")[2]: kind}
    later, _ = imported({"text.de": GERMAN}, ("de", "en"))
    import_files(later, {f"{name}.txt": ENGLISH})
    assert kinds(later) == kinds(project)


def test_a_hint_counts_where_the_contents_bear_it_out():
    files = {"news_ref.txt": ENGLISH, "news_source.txt": GERMAN, "my_docs.txt": "letter\nletter\n"}
    assert read_all(files)[0] == ("letter", "Es regnet.", {"news_ref": "It rains."})


@pytest.mark.parametrize(
    ("files", "option"),
    [
        ({"text.txt": GERMAN, "open-source.txt": ENGLISH}, "--column text.txt=source"),
        ({"src.txt": "Ja\nNein\n", "google_docs.txt": "Yes\nNo\n"}, "--column google_docs.txt=translation"),
    ],
)
def test_two_readings_are_asked_about(files, option):
    with pytest.raises(Refused, match=option):
        read_all(files)


def test_a_systems_blank_line_is_an_empty_output(db):
    files = case("empty-output-corpus", "src.de", "ref.en", "full.en", "gappy.en", "people.csv")
    project, _ = imported(files, ("de", "en"))
    assert texts(project, "gappy")[1] == ""
    assert unzipped(export(project, "text"))["systems/gappy.txt"].encode() == files["gappy.en"]


@pytest.mark.parametrize("name", ["text", "wmt-xml", "tmx", "xliff", "mt-metrics-eval"])
def test_exports_keep_empty_outputs_gaps_kinds_and_domains_apart(db, name):
    files = {
        "src.txt": "A.\nB.\nC.\n",
        "hyp.txt": "a\n\nc\n",
        "deepl.txt": "x\n\nz\n",
        "a.docs": "news d\n" * 3,
    }
    project, _ = imported(files)
    project.translations.get(name="hyp").texts.filter(text="c").delete()
    copy, _ = imported({"export": export(project, name)})
    assert (texts(copy, "hyp"), texts(copy, "deepl")) == (["a", ""], ["x", "z"])
    assert kinds(copy) == {"hyp": "machine", "deepl": "not-stated"}
    assert copy.documents.get().domain == "news"
