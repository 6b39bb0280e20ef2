import io
from pathlib import Path

import pytest
import xlsxwriter

from annotation.common.errors import Refused
from annotation.exchange.formats.tabular.number_formats import shown_number
from annotation.exchange.formats.tabular.spreadsheet import Spreadsheet
from tests.support.files import bundles, ods, read_all

CASES = Path(__file__).parents[4] / "cases"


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
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else next(iter(value)),
)
def test_bad_files_name_the_place_and_the_cause(files, cause):
    with pytest.raises(Refused, match=cause):
        read_all(files)


def read_case(path):
    book = Spreadsheet((CASES / path).read_bytes())
    rows, _, _ = book.fullest(None)
    return [row[1] for row in rows[1:]], " ".join(book.remarks)


def test_numbers_among_texts_are_read_as_shown_and_dates_are_named():
    assert read_case("typed-cell/texts.xlsx")[0] == ["Share of votes:", "50%"]
    texts, remarks = read_case("typed-cell/more.xlsx")
    assert texts[1:7] == ["15%", "1,200.50 €", "2023-03-15", "10:30:00", "007", "2.10"]
    assert "A5, B5, A6 and B6: A date or time" in remarks


def test_a_struck_out_word_is_dropped_and_its_cell_named():
    files = {"struck.xlsx": (CASES / "tracked-deletion/struck.xlsx").read_bytes()}
    [bundle] = bundles(files, ("en", "de"))
    assert bundle.segments[0].texts == {"Agency": "Die Tür ist rot."}
    assert "Sheet1, B2: Struck-out words are left out." in bundle.remarks


def test_scores_keep_their_digits_and_a_wholly_struck_cell_is_named():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as written:
        sheet = written.add_worksheet()
        sheet.write_column(0, 0, ["A title", "text", "One.", "Two."])
        sheet.write_column(1, 1, ["score", 0.126, "NA"], written.add_format({"num_format": "0.0"}))
        sheet.write(3, 0, "Two.", written.add_format({"font_strikeout": True}))
    book = Spreadsheet(buffer.getvalue())
    assert book.fullest(None)[0][2] == ["One.", "0.126"]
    assert book.remarks[0].startswith("Sheet1, A4: The whole cell is struck out")


def test_an_ods_number_among_texts_is_read_as_shown():
    row = (
        '<table:table-row><table:table-cell table:number-columns-repeated="2" office:value-type="percentage" '
        'office:value="0.5"><text:p>50 %</text:p></table:table-cell></table:table-row>'
    )
    rows, _, _ = Spreadsheet(ods([["source", "A"], ["Anteil", "Share"], row])).fullest(None)
    assert rows[2] == ["50 %", "50 %"]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.125, "0%", "13%"),
        (-2.5, "0.00", "-2.50"),
        (1234.5, "[$$-409]#,##0.00", "$1,234.50"),
        (5, '0" %"', "5 %"),
        (0.5, "# ?/?", None),
        (-5, "0;(0)", None),
    ],
)
def test_number_formats(value, code, shown):
    assert shown_number(value, code) == shown


def test_a_stray_cell_is_named_before_the_sheet_is_loaded():
    with pytest.raises(Refused, match="as far as W1048576"):
        Spreadsheet(workbook((1_048_575, 22, "stray")))
