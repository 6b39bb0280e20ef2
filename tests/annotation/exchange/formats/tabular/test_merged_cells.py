import io

import pytest
import xlsxwriter

from annotation.common.errors import Refused
from tests.support.files import bundles, ods, read_all

LONG = [
    ["source", "system", "mt", "rater", "score"],
    ["Er kam.", "A", "He came.", "anna", 80],
    ["", "B", "He come.", "", 20],
]


def workbook(rows, merged):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for cells in merged:
            sheet.merge_range(cells, "")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return {"a.xlsx": buffer.getvalue()}


def test_a_merged_source_and_rater_count_for_each_row():
    [bundle] = bundles(workbook(LONG, ["A2:A3", "D2:D3"]))
    assert [segment.texts for segment in bundle.segments] == [{"A": "He came.", "B": "He come."}]
    [judgements] = bundle.judgements.values()
    assert [judgement.rater for judgement in judgements] == ["anna", "anna"]
    assert "Merged cells count for each of their rows: A2:A3 and D2:D3." in bundle.remarks


def test_a_score_for_two_texts_is_refused():
    with pytest.raises(Refused, match="cells E2:E3: They are merged"):
        bundles(workbook(LONG, ["A2:A3", "E2:E3"]))


def test_a_text_for_two_segments_is_refused():
    rows = [["source", "mt"], ["Er kam.", "He came and went."], ["Er ging.", ""]]
    with pytest.raises(Refused, match="cells B2:B3: They are merged"):
        read_all(workbook(rows, ["B2:B3"]))
    content = ods(
        [
            rows[0],
            '<table:table-row><table:table-cell office:value-type="string"><text:p>Er kam.</text:p>'
            '</table:table-cell><table:table-cell office:value-type="string" table:number-rows-spanned="2">'
            "<text:p>He came and went.</text:p></table:table-cell></table:table-row>",
            ["Er ging."],
        ]
    )
    with pytest.raises(Refused, match="cells B2:B3: They are merged"):
        read_all({"a.ods": content})
