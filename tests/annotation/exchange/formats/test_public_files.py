"""Files that other people's tools wrote."""

import pytest

from annotation.common.errors import Refused
from tests.support import studies
from tests.support.files import bundles, read_all
from tests.support.studies import import_files, make_project, table

ACCENTS = "à=agrave, é=eacute, æ=aelig"


def contents(folder, *patterns):
    return {path.name: path.read_bytes() for pattern in patterns for path in sorted(folder.glob(pattern))}


@pytest.mark.parametrize(
    ("name", "target", "count", "source", "text"),
    [
        ("1A", "", 2, "First segment with [\t\t   ]", "Premier segment avec [\t\t   ]"),
        ("1B", "", 1, "Text of the segment", "Texte du segment"),
        ("1C", "fr", 3, "First entry in US English", "First entry in French Canadian"),
        ("1C", "en-GB", 3, "First entry in US English", "First entry in UK English"),
        *((name, "", 3, ACCENTS, ACCENTS) for name in ("1D", "1E", "1F", "1G", "1H")),
        ("1I", "", 1, "English segment with [    ]", "Japanese segment with [\u3000\u3000]"),
        ("1J", "", 2, "First entry in US English", "First entry in UK English"),
        ("1J_many", "en-GB", 2, "First entry in US English", "First entry in UK English"),
        ("1L", "fr", 1, "Text of the segment.", "Texte du segment."),
        ("2A", "", 7, "The big black cat sleeps.", "Le gros chat noir dors."),
        ("2B", "", 7, "The big black cat sleeps.", "Le gros chat noir dors."),
        ("2C", "fr", 1, "Click {3} to start.", "Cliquez {3} pour commencer."),
    ],
)
def test_the_tmx_compliance_kit(data, name, target, count, source, text):
    rows = read_all(
        contents(data / "formats/tmx", f"ImportTest{name}.tmx"), ("en-US" if target else "", target)
    )
    assert (len(rows), rows[0]) == (count, (None, source, {f"ImportTest{name}": text}))


def test_a_tmx_whose_languages_are_not_clear_or_not_there(data):
    for name, languages, cause in (
        ("1C", ("", ""), "Give the project's languages"),
        ("1C", ("en", "de"), "no translation into de"),
        ("1K", ("en-US", "fr"), None),
        ("1K", ("", ""), "no text in en-us"),
    ):
        files = contents(data / "formats/tmx", f"ImportTest{name}.tmx")
        if cause is None:
            assert len(read_all(files, languages)) == 1
            continue
        with pytest.raises(Refused, match=cause):
            read_all(files, languages)


def test_xliff(data):
    def read(name):
        return read_all(contents(data / "formats/xliff", name))

    assert [row[1:] for row in read("oasis-everything-core.xlf")[:3]] == [
        ("Sample segment.", {"oasis-everything-core": "Exemple de segment."}),
        ("Segment's content.", {"oasis-everything-core": "Contenu du segment."}),
        ("Bolded text", {}),
    ]
    assert read("oasis-sample1.xlf") == [
        (None, "Press the TAB key.", {"oasis-sample1": "Drücken Sie die TAB-TASTE."})
    ]
    assert read("oasis-withNotes.xlf") == [(None, "Sentence 1.", {"oasis-withNotes": "Phrase 1."})]
    for language in ("ar", "cs", "ja"):
        content = (data / f"formats/xliff/validators.{language}.xlf").read_text()
        rows = read(f"validators.{language}.xlf")
        assert len(rows) == content.count("<trans-unit")
        assert sum(bool(texts) for *_, texts in rows) == len(rows) - content.count('"needs-translation"')


def test_wmt_xml_in_two_files(db, data):
    assert bundles(contents(data / "formats/wmt-xml", "*hyp*"))[0].languages == ("en", "ha")
    project = make_project([], languages=("en", "ha"))
    import_files(project, contents(data / "formats/wmt-xml", "*"))
    rows = table(project, "segments")
    assert (project.documents.count(), len(rows), sum(bool(row["A"]) for row in rows)) == (73, 1005, 1000)
    assert dict(project.translations.values_list("name", "kind")) == {"MT": "machine", "A": "human"}


@pytest.mark.parametrize("together", [True, False])
def test_sgml_gives_the_texts_of_the_plain_files(db, data, together):
    project, files = make_project([], languages=("en", "cs")), contents(data / "formats/wmt-sgml", "*")
    with pytest.raises(Refused, match="Import its source first"):
        import_files(project, contents(data / "formats/wmt-sgml", "*ref*"))
    for names in (
        [files] if together else [[name] for name in sorted(files, key=lambda name: "src" not in name)]
    ):
        import_files(project, {name: files[name] for name in names})
    summary = studies.import_file(project, (data / "wmt12/texts.tar.xz").read_bytes(), "texts.tar.xz")
    assert "“newstest2012-ref” is the project's “ref”: the texts are identical." in summary.remarks
    rows = table(project, "segments")
    assert (project.documents.count(), len(rows), project.translations.count()) == (99, 3003, 14)
    assert sum("AT&T" in row["source"] for row in rows) == 1


@pytest.mark.parametrize("language", ["he", "ja", "zh"])
def test_plain_files_in_other_scripts(db, data, language):
    files, project = (
        contents(data / "rtl-cjk", f"*.{language}", "src.en"),
        make_project([], languages=("en", language)),
    )
    assert bundles(files)[0].languages == ("en", language)
    import_files(project, files)
    rows = table(project, "segments")
    for name, content in files.items():
        column = "source" if name == "src.en" else name.partition(".")[0]
        assert [row[column] for row in rows] == [
            line.strip(" \t") for line in content.decode().split("\n")[:-1]
        ]
    assert list(project.translations.filter(kind="human").values_list("name", flat=True)) == ["refA"]
    with pytest.raises(Refused, match="its name says"):
        import_files(project, contents(data / "rtl-cjk", "refA.*"))
