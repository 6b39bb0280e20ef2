import io

import pytest
import xlsxwriter

from annotation.common.errors import Refused
from tests.support.files import ods, read_all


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
