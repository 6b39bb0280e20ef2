import json

import pytest

from annotation.common.errors import Refused
from tests.support.files import ods, read_all, zipped

EXPECTED = [
    ("a", "One.", {"X": "Eins."}),
    ("a", "Yes.", {"X": "Ja.", "Y": "Jo."}),
    ("a", "Yes.", {"X": "Doch.", "Y": "Nu."}),
]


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


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.xml": "<?xml version='1.0'?><svg/>"}, "starts with “svg”"),
        ({"a.pdf": b"%PDF-1.4"}, "a PDF"),
        ({"a.docx": zipped({"[Content_Types].xml": "", "word/document.xml": ""})}, "no workbook"),
        ({"a.zip": zipped({"b.zip": zipped({"source.txt": "x"})})}, "inside an archive"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else next(iter(value)),
)
def test_bad_files_name_the_place_and_the_cause(files, cause):
    with pytest.raises(Refused, match=cause):
        read_all(files)


def test_triple_pipes_part_a_source_from_its_translation():
    content = '"Yes, sir." ||| Ja, Herr.\nNo, madam. ||| Nein.\n'
    assert read_all({"a.txt": content}, ("en", "de")) == [
        (None, '"Yes, sir."', {"Column B": "Ja, Herr."}),
        (None, "No, madam.", {"Column B": "Nein."}),
    ]
