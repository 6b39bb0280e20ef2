"""Spreadsheets: XLSX, XLS and ODS in, and XLSX out."""

import datetime
import io
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, dropwhile
from typing import IO, Any, NamedTuple

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from annotation.common import limits
from annotation.common.errors import Refused
from annotation.common.free_memory import return_freed_memory
from annotation.common.phrasing import listed, quoted
from annotation.exchange.formats.files import ZIP_START, open_zip, unpacking
from annotation.exchange.formats.tabular.cell_looks import Cell, OdsLooks, SheetLooks, XlsxLooks, repeats
from annotation.exchange.formats.tabular.table import MergedCells
from annotation.exchange.formats.xml import markup

MOST_ROWS = 1_048_576
# Sheets that span more cells than this must have one in so many filled.
ALWAYS_READ_CELLS = 2_000_000
SPARSEST = 20
DATE_TYPES = (datetime.date, datetime.time, datetime.timedelta)
# What stands among scores: a number typed as text, or a mark for a missing one.
NO_WORDS = re.compile(r"[\W\d]*(n/?a|nan|none|null)?\W*", re.IGNORECASE)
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


class _Extent(NamedTuple):
    """Of one sheet."""

    last_cell: Cell
    filled_cells: int

    @property
    def area(self) -> int:
        return (self.last_cell.row + 1) * (self.last_cell.column + 1)


def _xlsx_extent(sheet: IO[bytes]) -> _Extent:
    height = 1
    filled = 0
    columns = {b"A"}
    while chunk := sheet.read(4 * limits.MEGABYTE):
        cells = FILLED_CELL.findall(chunk)
        filled += len(cells)
        columns.update(letters for letters, _ in cells)
        if cells:
            _, last_row = cells[-1]
            height = max(height, int(last_row))
    last_column = max(columns, key=lambda letters: (len(letters), letters))
    return _Extent(Cell.called(last_column.decode(), str(height)), filled)


def _ods_extents(content: IO[bytes]) -> Iterator[_Extent]:
    rows = height = width = filled = 0
    for element in markup.walk(content, ("table", "table-row")):
        if markup.name_of(element) == "table":
            yield _Extent(Cell(height - 1, width - 1), filled)
            rows = height = width = filled = 0
            continue
        rows += repeats(element, "rows")
        columns = 0
        for cell in element:
            columns += repeats(cell, "columns")
            if len(cell) or any(name.endswith("}value-type") for name in cell.attrib):
                height = rows
                width = max(width, columns)
                filled += 1


def _check_area(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one far cell in a small file could take gigabytes."""
    extents: list[_Extent] = []
    for name in archive.namelist():
        if name == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            with unpacking(), archive.open(name) as entry:
                extents += _ods_extents(entry) if name == "content.xml" else [_xlsx_extent(entry)]
    area = sum(extent.area for extent in extents)
    filled = sum(extent.filled_cells for extent in extents)
    limit = min(limits.CELLS, max(ALWAYS_READ_CELLS, SPARSEST * filled))
    if area > limit:
        corner = max(extents, key=lambda extent: extent.area).last_cell.name
        spanned = f"{limits.CELLS:,} cells" if area > limits.CELLS else f"{limit:,} mostly empty cells"
        raise Refused(
            f"Its sheets span more than the limit of {spanned}, as far as {corner}. "
            "Delete stray ones far from the rest."
        )


def _text_columns(rows: list[list[Any]]) -> set[int]:
    """Those with words below the header, as opposed to columns of scores or ids."""
    body = dropwhile(lambda row: sum(cell != "" for cell in row) < 2, rows)
    next(body, None)
    return {
        column
        for row in body
        for column, cell in enumerate(row)
        if isinstance(cell, str) and not NO_WORDS.fullmatch(cell)
    }


def _values(sheet: CalamineSheet) -> list[list[Any]]:
    return sheet.to_python(skip_empty_area=False, preserve_errors=True) if sheet.height else []


def _merged_cells(sheet: CalamineSheet) -> list[MergedCells]:
    return [
        MergedCells(range(top, bottom + 1), range(left, right + 1))
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ()
        if top <= bottom and left <= right
    ]


def _named(cells: Iterable[Cell]) -> str:
    return listed((cell.name for cell in cells), 30)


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
        self._looks: XlsxLooks | OdsLooks | None = None
        if content.startswith(ZIP_START):
            archive = open_zip(content)
            _check_area(archive)
            self._looks = OdsLooks(archive) if "content.xml" in archive.NameToInfo else XlsxLooks(archive)
        with _opening():
            self.book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in self.book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        # On the cells that were not read just as they stand.
        self.remarks: list[str] = []
        # By sheet, once its values are read.
        self.merged: dict[str, list[MergedCells]] = {}

    def _load(self, name: str, *, with_merged_cells: bool = False) -> CalamineSheet:
        with _opening():
            return self.book.get_sheet_by_name(name, load_merged_cells=with_merged_cells)

    def _values_of_all(self, names: list[str]) -> dict[str, list[list[Any]]]:
        """Closes the workbook, so that no text is in memory more than twice."""
        # The library does not see the merged cells of ODS.
        is_ods = isinstance(self._looks, OdsLooks)
        loaded = {name: self._load(name, with_merged_cells=not is_ods) for name in names}
        self.merged = {name: [] if is_ods else _merged_cells(sheet) for name, sheet in loaded.items()}
        self.book.close()
        return_freed_memory()
        values = {name: _values(loaded.pop(name)) for name in names}
        return_freed_memory()
        return values

    def _drop_struck_words(self, name: str, rows: list[list[Any]]) -> SheetLooks:
        looks = self._looks.of_sheet(name, rows) if self._looks else SheetLooks()
        for cell, text in looks.unstruck_texts.items():
            rows[cell.row][cell.column] = text
        if looks.unstruck_texts:
            self.remarks.append(f"{name}, {_named(looks.unstruck_texts)}: Struck-out words are left out.")
        if looks.wholly_struck:
            self.remarks.append(
                f"{name}, {_named(looks.wholly_struck)}: The whole cell is struck out, and is read all the "
                "same. Empty it to leave it out."
            )
        return looks

    def _show_numbers(self, name: str, rows: list[list[Any]], shown_numbers: dict[Cell, str | None]) -> None:
        """Among texts a number is what its cell shows. A score keeps all its digits."""
        text_columns = _text_columns(rows) if shown_numbers else set()
        as_shown = []
        as_stored = []
        for cell, shown in shown_numbers.items():
            if shown == as_text(rows[cell.row][cell.column]):
                continue
            is_padded_id = bool(shown and re.fullmatch("0[0-9]+", shown))
            if shown and (cell.column in text_columns or is_padded_id):
                rows[cell.row][cell.column] = shown
                as_shown.append(cell)
            else:
                as_stored.append(cell)
        if as_shown:
            example = quoted(rows[as_shown[0].row][as_shown[0].column])
            self.remarks.append(
                f"{name}, {_named(as_shown)}: A number is read as it is shown, like {example}."
            )
        if as_stored:
            example = quoted(as_text(rows[as_stored[0].row][as_stored[0].column]))
            self.remarks.append(
                f"{name}, {_named(as_stored)}: A number is read without its format, like {example}."
            )

    def _name_dates(self, name: str, rows: list[list[Any]]) -> None:
        dates = [
            Cell(row_index, column)
            for row_index, row in enumerate(rows)
            for column, value in enumerate(row)
            if isinstance(value, DATE_TYPES)
        ]
        if dates:
            example = quoted(as_text(rows[dates[0].row][dates[0].column]))
            self.remarks.append(
                f"{name}, {_named(dates)}: A date or time is read like {example}, however it is shown. "
                "To keep its wording, type it into a cell that is formatted as text."
            )

    def cells(self, name: str) -> list[list[Any]]:
        """Numbers stay numbers."""
        rows = _values(self._load(name))
        self._drop_struck_words(name, rows)
        return rows

    def fullest(self, wanted: str | None) -> tuple[list[list[str]], str, list[str]]:
        """The rows of the wanted or else the fullest sheet, its name, and all that hold anything.

        No sheet can be read afterwards.
        """
        sheets = self._values_of_all([name for name in self.names if name in self.visible or name == wanted])
        names = [name for name, rows in sheets.items() if rows]
        if not names:
            raise Refused("The workbook is empty.")
        if wanted and wanted not in names:
            raise Refused(
                f"There is no sheet {quoted(wanted)} with anything in it, only {listed(map(quoted, names))}."
            )
        name = wanted or max(
            names, key=lambda sheet: sum(len(as_text(cell)) for cell in chain(*sheets[sheet]))
        )
        rows = sheets[name]
        looks = self._drop_struck_words(name, rows)
        self.merged[name] += looks.merged
        self._show_numbers(name, rows, looks.shown_numbers)
        self._name_dates(name, rows)
        for row in rows:
            row[:] = map(as_text, row)
        return rows, name, names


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
