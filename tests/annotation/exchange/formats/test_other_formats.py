import io
import json
import tarfile

import pytest
import xlsxwriter

from annotation.common import limits
from annotation.common.errors import Refused
from annotation.exchange.formats.choices import ColumnRole
from tests.support import studies
from tests.support.files import bundles, ods, read_all, unzipped, zipped
from tests.support.studies import import_files, make_project, table

EXPECTED = [
    ("a", "One.", {"X": "Eins."}),
    ("a", "Yes.", {"X": "Ja.", "Y": "Jo."}),
    ("a", "Yes.", {"X": "Doch.", "Y": "Nu."}),
]
TMX = '{}<tmx><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>{}</seg></tuv></tu></body></tmx>'


def lines(*objects):
    return "\n".join(map(json.dumps, objects))


@pytest.mark.parametrize(
    "files",
    [
        {
            "t.csv": "doc,System,source,text\na,Y,Yes.,Jo.\na,Y,Yes.,Nu.\n"
            "a,X,One.,Eins.\na,X,Yes.,Ja.\na,X,Yes.,Doch.\n"
        },
        {
            "t.tsv": "doc_id\tseg_id\tsrc\tmt\tmodel\na\t3\tYes.\tNu.\tY\na\t3\tYes.\tDoch.\tX\n"
            "a\t1\tOne.\tEins.\tX\na\t2\tYes.\tJa.\tX\na\t2\tYes.\tJo.\tY"
        },
        {
            "t.jsonl": lines(
                *(
                    {"doc_id": doc, "src_lang": "en", "src": source, "translations": texts}
                    for doc, source, texts in EXPECTED
                )
            )
        },
        {
            "t.json": json.dumps(
                [{"document": doc, "source": source, **texts} for doc, source, texts in EXPECTED], indent=1
            )
        },
        {
            "t.ods": ods(
                [
                    ["document", "source", "X", "Y"],
                    *([doc, source, *texts.values()] for doc, source, texts in EXPECTED),
                ]
            )
        },
        {
            "Y.de": "\nJo.\nNu.",
            "X.de": "Eins.\r\nJa.\r\nDoch.\r\n\r\n",
            "text.en": "One.\nYes.\nYes.\n".encode("utf-16"),
            "t.docs": "news a\n" * 3,
        },
        {
            "t.zip": zipped(
                {
                    "t/source.txt": "One.\nYes.\nYes.",
                    "t/X.txt": "Eins.\nJa.\nDoch.",
                    "t/Y.txt": " \nJo.\nNu.",
                    "t/documents.txt": "a\n\n\n",
                    "__MACOSX/._X.txt": "?",
                    "README": "Hi",
                }
            )
        },
    ],
    ids=["long", "long with ids", "jsonl", "json", "ods", "plain", "zip"],
)
def test_the_same_texts_in_other_shapes(files):
    assert read_all(files, ("en", "de")) == EXPECTED


def test_a_long_table_brings_its_reference_and_scores():
    [bundle] = bundles(
        {"da.csv": "source;reference;system;hypothesis;score\nOne.;Eins.;X;Ein.;0,5\nOne.;Eins.;Y;1.;NA\n"}
    )
    assert bundle.segments[0].texts == {"reference": "Eins.", "X": "Ein.", "Y": "1."}
    assert [(each.translation, each.score) for each in bundle.judgements["da", None]] == [("X", 0.5)]


def test_xliff_as_a_cat_tool_segments_it():
    marks = (
        '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2"><g id="1">{}</g><x id="2"/></mrk>'.format
    )
    content = f"""<xliff version="1.2">
        <file original="a.docx" source-language="en-US" target-language="de-DE"><body>
        <trans-unit translate="no"><source>Code</source></trans-unit>
        <trans-unit><source>One. Two.</source><seg-source>{marks("One.", "Two.")}</seg-source>
        <target>{marks("Eins.", "Zwei.")}</target><alt-trans><target>No.</target></alt-trans></trans-unit>
        </body></file></xliff>"""
    assert read_all({"X.sdlxliff": content}) == [
        ("a.docx", "One.", {"X": "Eins."}),
        ("a.docx", "Two.", {"X": "Zwei."}),
    ]


def test_xml_reads_nothing_from_outside(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    (definitions := tmp_path / "outside.dtd").write_text('<!ENTITY e "hidden">')
    for doctype in (f'[<!ENTITY e SYSTEM "{secret.as_uri()}">]', f'SYSTEM "{definitions.as_uri()}"'):
        with pytest.raises(Refused, match="entity") as refusal:
            read_all({"a.tmx": TMX.format(f"<!DOCTYPE tmx {doctype}>", "&e;")})
        assert "hidden" not in str(refusal.value)


def workbook(*cells):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["source", "A"])
        for cell in cells:
            sheet.write(*cell)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.tmx": TMX.format("", "<hi>" * 100 + "</hi>" * 100)}, "limit of 100"),
        ({"a.tmx": TMX.format("", "AT&T")}, "line 1: This is not valid XML"),
        ({"a.tmx": TMX.format("", "x" * 20_001)}, "limit is 20,000"),
        ({"a.xml": "<?xml version='1.0'?><svg/>"}, "starts with “svg”"),
        ({"a.pdf": b"%PDF-1.4"}, "a PDF"),
        ({"a.docx": zipped({"[Content_Types].xml": "", "word/document.xml": ""})}, "no workbook"),
        ({"a.zip": zipped({"b.zip": zipped({"source.txt": "x"})})}, "inside an archive"),
        (
            {"a.jsonl": '{"source": "a"}\n\n{"source": "b\\ud83d"}'},
            "line 3, column A: .*half of a surrogate pair",
        ),
        ({"a.jsonl": '{"source": "a", "X": "b\\u0000"}'}, "line 1, column B: .*NUL"),
        ({"a.jsonl": '{"source": "a"}\n{"source": }'}, "line 2, column 12: This is not valid JSON"),
        ({"source.txt": "A sentence.\nWith a \0 in it, and more words.\n"}, "line 2: .*NUL"),
        (
            {"a.xlsx": workbook((1, 0, "One."), (1, 1, "=-Ja", None, "#NAME?"))},
            "row 2, column B: It shows #NAME?",
        ),
        ({"a.xlsx": workbook((5000, 16_383, "far"))}, "limit of 25,000,000 cells"),
        (
            {
                "a.ods": ods(
                    [
                        '<table:table-row table:number-rows-repeated="90000"><table:table-cell '
                        'table:number-columns-repeated="1000" office:value-type="string"/></table:table-row>'
                    ]
                )
            },
            "limit of 25,000,000 cells",
        ),
        ({"a.csv": "source,A" + "\n" * 2_000_001}, "limit of 2,000,000 lines"),
        (
            {"src.txt": "One.\n\nTwo.\n", "X.txt": "Eins.\nNull.\nZwei.\n"},
            "part at line 2: it is blank in src.txt",
        ),
        (
            {"src.txt": "a\nb\nc\n", "docs.txt": "x\ny\nx\n"},
            "line 3: The lines of the document “x” do not stand together",
        ),
        (
            {"src.sgm": '<srcset><doc docid="a">\n<seg id="1">One.\n<seg id="2">Two.</seg>'},
            "line 2: This seg tag is not closed",
        ),
        ({"t.csv": "source,system,text\nA.,X,a\nB.,X,b\nB.,Y,b\nA.,Y,a\n"}, "different orders"),
        (
            {
                "t.zip": zipped(
                    {
                        "sources/en-de.txt": "a\nb\n",
                        "system-outputs/en-de/X.txt": "a\nb\n",
                        "human-scores/en-de.mqm.seg.score": "X 1\n",
                    }
                )
            },
            "X has 1 score for 2 lines",
        ),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else next(iter(value)),
)
def test_bad_files_name_the_place_and_the_cause(files, cause):
    with pytest.raises(Refused, match=cause):
        read_all(files)


def test_an_archive_that_unpacks_to_too_much_is_refused_unread(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        (entry := tarfile.TarInfo("source.txt")).size = 1001
        archive.addfile(entry, io.BytesIO(b"a" * 1001))
    for content in (buffer.getvalue(), zipped({"source.txt": "a" * 1001})):
        with pytest.raises(Refused, match="unpacks to more"):
            read_all({"packed": content})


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
    assert [(row["segment"], row["score"]) for row in table(project, "judgements")] == [(2, 5)]
    assert table(project, "segments")[1]["Y"] == "3"


def test_the_layout_of_mt_metrics_eval_has_the_mean_ratings(project):
    for score in (4, 5):
        studies.rate(studies.first_work(project), lambda *_, score=score: score)
    files = unzipped(studies.export(project, "mt-metrics-eval", ["Alpha"]))
    assert files["documents/de-en.docs"] == "all\tdoc1\n" * 3 + "all\tdoc2\n" * 3
    assert files["references/de-en.Alpha.txt"] == files["system-outputs/de-en/Alpha.txt"]
    rated = {(row["document"], row["overall"]) for row in table(project, "segment-ratings")}
    means = [[score for name, score in rated if name == each] for each in ("doc1", "doc2")]
    expected = "".join(f"Alpha\t{sum(own) / len(own) if own else None}\n" * 3 for own in means)
    assert files["human-scores/de-en.rated-overall.seg.score"] == expected
