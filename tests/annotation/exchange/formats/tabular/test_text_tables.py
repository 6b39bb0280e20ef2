import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.common.errors import Refused
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.tabular import delimited
from annotation.exchange.formats.tabular.spreadsheet import write_xlsx
from tests.support.files import read_all

ROWS = [
    ["document", "source", "Agentura", "Stroj"],
    ["dopis", "He said, “yes”; twice.", "Řekl „ano“, a to dvakrát; příliš žluťoučký kůň.", "007"],
    ["dopis", "Two\nlines.", '"Úpěl ďábelské ódy," řekl.', ""],
    ["zpráva", "NA", "=1+1", "Děkujeme, že jste přišli včas."],
]


def written(rows=ROWS, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def read(content, name="texts.csv", **choices):
    return read_all({name: content}, **choices)


@pytest.mark.parametrize(
    "content",
    [
        written().encode("utf-8-sig"),
        written(delimiter="\t").encode("utf-16"),
        written(delimiter=";").encode("cp1250"),
        "sep=;\n" + written(delimiter=";"),
        written(quoting=csv.QUOTE_ALL, lineterminator="\r"),
        written([["Our texts"], [], *ROWS[:2], ["", "", "", ""], *ROWS[2:], []]),
        written([["", *row, ""] for row in ROWS]),
        written([[" Document ", "SOURCE", *ROWS[0][2:]], ROWS[1], ["", *ROWS[2][1:]], ROWS[3]]),
        written([["id", *ROWS[0]], *([number, *row] for number, row in enumerate(ROWS[1:]))]),
        b"".join(write_xlsx(ROWS[0], ROWS[1:])),
    ],
    ids=["bom", "utf-16", "cp1250", "sep", "quoted", "title", "padded", "merged", "numbered", "xlsx"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    assert read(content) == [
        (document, source, {name: text for name, text in zip(ROWS[0][2:], texts, strict=True) if text})
        for document, source, *texts in ROWS[1:]
    ]


def test_quotation_marks_in_a_scripts_tsv_are_text():
    assert read('source\tA\n"Go.\t"Jdi.\nNow."\tHned."\n') == [
        (None, '"Go.', {"A": '"Jdi.'}),
        (None, 'Now."', {"A": 'Hned."'}),
    ]


def test_rows_that_hold_only_a_name_start_documents():
    content = ",A,comment\nfirst,,\nOne.,Jedna.,\nNot translated.,,\nsecond,,skip?\nTwo.,Dva.,\n"
    assert read(content) == [
        ("first", "One.", {"A": "Jedna."}),
        ("first", "Not translated.", {}),
        ("second", "Two.", {"A": "Dva."}),
    ]


def test_a_header_may_be_blank_above_a_source_that_comes_last():
    content = "comment,B,A,\nsee mail,,,\n,,,first\n,Jeden.,Jedna.,One.\n,Dvě.,Dva.,Two.\n"
    assert read(content, roles={"D": ColumnRole.SOURCE})[0] == (
        "first",
        "One.",
        {"A": "Jedna.", "B": "Jeden."},
    )


def test_unjudged_cells_that_became_decimals_are_not_taken_for_scores():
    systems = {
        name: {"tgt": name, "score": score} for name, score in zip("abcd", [0.0, 0.0, 0.0, 0.4], strict=True)
    }
    with pytest.raises(Refused, match="not judged"):
        read(json.dumps([{"src": "a", "systems": systems, "ref": {}}]))


def test_choices_override_the_guess():
    roles = {"B": ColumnRole.SOURCE, "remarks of mine": ColumnRole.IGNORE}
    assert read("cs,en,remarks of mine\nAno.,Yes.,x\n", roles=roles) == [(None, "Yes.", {"cs": "Ano."})]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("source,A\n", "no rows"),
        ("source,A\nOne.,Jedna.\nTwo, too.,Dva.\n", "row 3: It has 3 cells"),
        ('source,A\nOne.,Jedna.\n"Two.,Dva.\n', "row 3: A cell opens with a quotation mark"),
        ("source,A\nOne.,Jedna.\n,Dva.\n", "row 3: It has a translation but no source"),
        ("source,A,a\nOne.,x,y\n", "Two translations are called"),
        ("source,A\nOne.," + "x" * 20_001, "row 2, column B: .* limit is 20,000"),
        (b"PK\x03\x04broken", "damaged"),
        ('[{"uid": "a",]', "line 1, column 14: This is not valid JSON"),
        ("[" * 101 + "]" * 101, "limit of 100"),
        ('{\n"some": "thing"}', "no list of objects"),
        (
            json.dumps([{"src": "a", "systems": {"s": {"tgt": "b", "score": "high"}}, "ref": {}}]),
            "entry 1, systems > s > score",
        ),
    ],
    ids=lambda value: ascii(value)[:25],
)
def test_bad_input_names_the_place_and_the_cause(content, cause):
    with pytest.raises(Refused, match=cause):
        read(content)


@given(st.text(st.sampled_from("=+-@' \ta\n"), max_size=5))
def test_escaping_is_undone_exactly_and_leaves_no_formula(text):
    escaped = delimited.escape(text)
    assert delimited.unescape(escaped) == text
    assert not escaped.lstrip().startswith(("=", "+", "-", "@"))
