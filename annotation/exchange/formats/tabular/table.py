"""The cells of a table, whatever file they came from."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.common.errors import BadInput
from annotation.common.sameness import name_key
from annotation.exchange.formats.choices import Separator

Rows = Sequence[Sequence[str]]

HEADER_SEARCH_ROWS = 20


class Null(str):
    """The empty cell that stands for JSON's null, or for a key that an object lacks."""


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def cell(row: Sequence[str], index: int) -> str:
    return row[index] if index < len(row) and not row[index].isspace() else ""


class MergedCells(NamedTuple):
    """Both count from 0."""

    rows: range
    columns: range

    @property
    def name(self) -> str:
        """Such as B2:B3."""
        first = f"{column_letter(self.columns[0])}{self.rows[0] + 1}"
        return f"{first}:{column_letter(self.columns[-1])}{self.rows[-1] + 1}"


@dataclass
class FileTable:
    rows: Rows
    # None for CSV and TSV, whose text may be escaped and whose rows may have shifted.
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    # What the file calls a row. In JSON the header is none.
    unit: str = "row"
    separator: Separator | None = None
    # How the cells were got from the file, for the summary.
    remarks: list[str] = field(default_factory=list)
    merged: list[MergedCells] = field(default_factory=list)

    def place(self, number: int) -> str:
        return f"{self.unit} {number if self.unit == 'row' else max(1, number - 1)}"

    def header_with(self, is_wanted: Callable[[list[str]], bool]) -> tuple[int, list[str]]:
        """The number of the first row that passes, or 0, and its cells as keys."""
        for number, row in enumerate(self.rows[:HEADER_SEARCH_ROWS], 1):
            keys = [re.sub(r"[\s-]", "_", name_key(text)) for text in row]
            if is_wanted(keys):
                return number, keys
        return 0, []

    def check_widths(self, header_row: int) -> None:
        """In a text file, a cell beyond the header means that a separator in a cell has shifted the row."""
        if self.sheet is not None or not header_row:
            return
        width = len(self.rows[header_row - 1])
        for number, row in enumerate(self.rows[header_row:], header_row + 1):
            if len(row) > width and any(map(str.strip, row[width:])):
                raise BadInput(
                    f"row {number}",
                    f"It has {len(row)} cells and the header has {width}. "
                    "A cell that holds the separator needs quotes.",
                )

    def body(self, header_row: int) -> Iterator[tuple[str, Sequence[str]]]:
        """The rows below the header that hold anything, each with its place."""
        self.check_widths(header_row)
        for number, row in enumerate(self.rows[header_row:], header_row + 1):
            if any(map(str.strip, row)):
                yield self.place(number), row
