"""XLSX."""

import io
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from annotation.projects import limits
from annotation.projects.errors import Refused
from annotation.projects.wording import listed, quoted

MOST_ROWS = 1_048_576


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def _as_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    # Excel keeps 15 digits, and has no integers of its own.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def read_sheet(content: bytes, wanted: str | None) -> tuple[list[list[str]], str, list[str]]:
    """The rows of the wanted or else the fullest sheet, its name, and the names of all that hold anything."""
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist())
            if unpacked > limits.UNPACKED_BYTES:
                raise Refused("The workbook unpacks to more than the limit of 1 GB.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            each.name: book.get_sheet_by_name(each.name, load_merged_cells=False)
            for each in book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet
            and (each.visible == SheetVisibleEnum.Visible or each.name == wanted)
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Refused(
            f"It cannot be opened as a workbook ({error}). Save it as XLSX, without a password."
        ) from None
    names = [name for name, sheet in sheets.items() if sheet.height]
    if not names:
        raise Refused("The workbook is empty.")
    if wanted and wanted not in names:
        raise Refused(
            f"There is no sheet {quoted(wanted)} with anything in it, only {listed(map(quoted, names))}."
        )
    name = wanted or max(
        names, key=lambda each: sum(len(str(c)) for row in sheets[each].to_python() for c in row)
    )
    return [list(map(_as_text, row)) for row in sheets[name].to_python(skip_empty_area=False)], name, names


def write_xlsx(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    import xlsxwriter

    with tempfile.TemporaryFile() as file:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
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
