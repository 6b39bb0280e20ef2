"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any

from annotation.common import limits
from annotation.common.errors import BadInput, Refused
from annotation.common.escaping import escape_formula
from annotation.exchange.formats.decoding import HEAD_CHARACTERS, DecodedFile

SEPARATORS = ("\t", ",", ";")
EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[^\S\r\n]*(?:\r\n|\r|\n)')
SAMPLE_ROWS = 50

# A cell that is only somewhat too long is refused later, with its column, and only if it is used.
csv.field_size_limit(2 * HEAD_CHARACTERS)


def _reader(lines: Iterable[str], separator: str, **dialect: Any) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)


def _sample(text: DecodedFile, separator: str) -> list[list[str]]:
    return list(islice(filter(any, _reader(io.StringIO(text.head, newline=""), separator)), SAMPLE_ROWS))


def _separator(text: DecodedFile) -> str:
    """The stated one, or the one that cuts the most rows into the same number of cells."""

    def fit(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in _sample(text, separator) if len(row) > 1)
        return max(widths.values(), default=0), widths.total()

    return stated[1] if (stated := EXCEL_SEPARATOR_LINE.match(text.head)) else max(SEPARATORS, key=fit)


def first_rows(text: DecodedFile) -> list[list[str]]:
    return _sample(text, _separator(text))


def _rows(
    text: DecodedFile, separator: str, twins: Sequence[list[str]] = (), **dialect: Any
) -> list[list[str]]:
    """`twins` are the rows of an earlier reading. One that reads the same again is shared, to save memory."""
    rows: list[list[str]] = []
    with text.open() as stream:
        if EXCEL_SEPARATOR_LINE.match(text.head):
            next(stream)
        try:
            for number, row in enumerate(_reader(stream, separator, **dialect)):
                rows.append(twins[number] if number < len(twins) and twins[number] == row else row)
        except csv.Error as error:
            if "limit" in str(error):
                raise BadInput(
                    f"row {len(rows) + 1}",
                    f"A cell is longer than the limit of {limits.SEGMENT_CHARACTERS:,} characters, "
                    "or opens with a quotation mark that does not close.",
                ) from None
            raise BadInput(
                f"row {len(rows) + 1}",
                "A cell opens with a quotation mark that does not close at its end. "
                'Put the whole cell in quotes and double the marks inside it ("").',
            ) from None
    return rows


def _tab_rows(text: DecodedFile) -> list[list[str]]:
    """Spreadsheets quote cells in TSV. Scripts do not, and then a quotation mark is part of the text."""
    literal = _rows(text, "\t", quoting=csv.QUOTE_NONE)
    try:
        quoted = _rows(text, "\t", literal, strict=True)
    except BadInput:
        return literal
    if len(quoted) != len(literal):
        # Either cells hold line breaks, or a speech that runs over several segments has swallowed rows.
        swallowed = any("\t" in cell and re.search("[\r\n]", cell) for row in quoted for cell in row)
        return literal if swallowed and len({len(row) for row in literal if any(row)}) == 1 else quoted
    cells = [cell for row in literal for cell in row if cell]
    in_quotes = [cell for cell in cells if cell[0] == '"']
    needless = any(
        len(cell) > 1 and cell[-1] == '"' and not re.search('[",;]', cell[1:-1]) for cell in in_quotes
    )
    return literal if needless and cells[0][0] != '"' else quoted


def read_rows(text: DecodedFile) -> list[list[str]]:
    separator = _separator(text)
    if text.content.count(separator.encode()) > limits.CELLS:
        raise Refused(f"It has more than the limit of {limits.CELLS:,} cells.")
    return _tab_rows(text) if separator == "\t" else _rows(text, separator, strict=True)


def escape(cell: object) -> object:
    return escape_formula(cell) if isinstance(cell, str) else cell


def unescape(cell: str) -> str:
    """Undoes `escape`, and leaves alone an apostrophe that it would not have added."""
    return cell[1:] if cell.startswith("'") and escape(cell[1:]) == cell else cell


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    line_of = csv.writer(SimpleNamespace(write=str)).writerow

    # A text stands in a row for every rater, and quoting it is most of the work.
    @lru_cache(2048, typed=True)
    def as_field(cell: object) -> str:
        return "" if cell in (None, "") else str(line_of([escape(cell)]))[:-2]

    yield "\ufeff".encode()
    rows = chain([columns], rows)
    while chunk := [",".join(map(as_field, row)).encode() for row in islice(rows, 1000)]:
        yield b"\r\n".join([*chunk, b""])
