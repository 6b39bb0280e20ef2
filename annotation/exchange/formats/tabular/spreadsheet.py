"""Spreadsheets: XLSX, XLS and ODS in, and XLSX out."""

import io
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from annotation.common import limits
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.exchange.formats.files import ZIP_START, open_zip, unpacking
from annotation.exchange.formats.xml import markup

MOST_ROWS = 1_048_576
OLD_START = b"\xd0\xcf\x11\xe0"
FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')


class FormulaError(str):
    """What a formula that has failed shows, such as #NAME?."""


def is_spreadsheet(content: bytes) -> bool:
    if not content.startswith(ZIP_START):
        return content.startswith(OLD_START)
    return any(name.startswith("xl/") or name == "content.xml" for name in open_zip(content).namelist())


def as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, CellError):
        return FormulaError(cell.value)
    if isinstance(cell, float):
        # Excel keeps 15 digits, and has no integers of its own.
        return f"{cell:.15g}"
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _xlsx_area(sheet: IO[bytes]) -> int:
    height = 0
    columns = {b""}
    while chunk := sheet.read(4 * limits.MEGABYTE):
        cells = FILLED_CELL.findall(chunk)
        columns.update(letters for letters, _ in cells)
        if cells:
            _, last_row = cells[-1]
            height = max(height, int(last_row))
    last_column = max(columns, key=lambda letters: (len(letters), letters))
    width = sum((code - ord("A") + 1) * 26**power for power, code in enumerate(reversed(last_column)))
    return height * width


def _ods_area(content: IO[bytes]) -> int:
    def repeats(element: Any, what: str) -> int:
        stated = (value for name, value in element.items() if name.endswith(f"}}number-{what}-repeated"))
        return next((int(value[:12]) for value in stated if value.isdecimal()), 1)

    area = rows = height = width = 0
    for element in markup.walk(content, ("table", "table-row")):
        if markup.name_of(element) == "table":
            area += height * width
            rows = height = width = 0
            continue
        rows += repeats(element, "rows")
        columns = 0
        for cell in element:
            columns += repeats(cell, "columns")
            if len(cell) or any(name.endswith("}value-type") for name in cell.attrib):
                height = rows
                width = max(width, columns)
    return area


def _check_area(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one far cell in a small file could take gigabytes."""
    area = 0
    for name in archive.namelist():
        if name == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            with unpacking(), archive.open(name) as entry:
                area += _ods_area(entry) if name == "content.xml" else _xlsx_area(entry)
    if area > limits.CELLS:
        raise Refused(
            f"Its sheets span more than the limit of {limits.CELLS:,} cells. "
            "Delete stray ones far from the rest."
        )


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except CalamineError as error:
        raise Refused(
            f"It cannot be opened as a workbook ({error}). Save it as XLSX, without a password."
        ) from None


class Spreadsheet:
    def __init__(self, content: bytes) -> None:
        if content.startswith(ZIP_START):
            _check_area(open_zip(content))
        with _opening():
            self.book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in self.book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def cells(self, name: str) -> list[list[Any]]:
        with _opening():
            sheet = self.book.get_sheet_by_name(name, load_merged_cells=False)
        return sheet.to_python(skip_empty_area=False, preserve_errors=True) if sheet.height else []

    def fullest(self, wanted: str | None) -> tuple[list[list[str]], str, list[str]]:
        """The rows of the wanted or else the fullest sheet, its name, and all that hold anything."""
        sheets = {
            name: [list(map(as_text, row)) for row in self.cells(name)]
            for name in self.names
            if name in self.visible or name == wanted
        }
        names = [name for name, rows in sheets.items() if rows]
        if not names:
            raise Refused("The workbook is empty.")
        if wanted and wanted not in names:
            raise Refused(
                f"There is no sheet {quoted(wanted)} with anything in it, only {listed(map(quoted, names))}."
            )
        name = wanted or max(names, key=lambda sheet: sum(sum(map(len, row)) for row in sheets[sheet]))
        return sheets[name], name, names


def write_xlsx(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    import xlsxwriter

    with tempfile.TemporaryFile() as file:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            sheet = book.add_worksheet()
            bold = book.add_format({"bold": True})
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(columns) - 1, 18)
            for index, name in enumerate(columns):
                sheet.write_string(0, index, name, bold)
            for number, row in enumerate(rows, 1):
                if number == MOST_ROWS:
                    raise Refused(f"A sheet holds at most {MOST_ROWS:,} rows. Choose CSV or JSONL.")
                for index, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(number, index, cell)
                    elif cell is not None:
                        sheet.write_number(number, index, cell)
        file.seek(0)
        yield from iter(lambda: file.read(limits.MEGABYTE), b"")
