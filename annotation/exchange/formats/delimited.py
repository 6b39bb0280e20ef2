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

from annotation.projects import limits
from annotation.projects.errors import BadInput
from annotation.projects.text import escape_formula

SEPARATORS = ("\t", ",", ";")
EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[^\S\r\n]*(?:\r\n|\r|\n)')
SAMPLE_ROWS = 50

# A cell that is too long is refused later, with its row and the real limit.
csv.field_size_limit(limits.UPLOAD_BYTES)


def _reader(text: str, separator: str, **dialect: Any) -> Iterator[list[str]]:
    # Unlike str.splitlines, this does not break at U+2028 and its kin.
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, **dialect)


def _separator(text: str) -> str:
    """The one that cuts the most rows into the same number of cells as a header above them."""

    def fit(separator: str) -> tuple[int, int]:
        rows = islice(filter(any, _reader(text[:1_000_000], separator)), SAMPLE_ROWS)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0), widths.total()

    return max(SEPARATORS, key=fit)


def _quoted_rows(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        rows.extend(_reader(text, separator, strict=True))
    except csv.Error:
        raise BadInput(
            f"row {len(rows) + 1}",
            "A cell opens with a quotation mark that does not close at its end. "
            'Put the whole cell in quotes and double the marks inside it ("").',
        ) from None
    return rows


def _tab_rows(text: str) -> list[list[str]]:
    """Spreadsheets quote cells in TSV. Scripts do not, and then a quotation mark is part of the text."""
    literal = list(_reader(text, "\t", quoting=csv.QUOTE_NONE))
    try:
        quoted = _quoted_rows(text, "\t")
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


def read_rows(text: str) -> list[list[str]]:
    if stated := EXCEL_SEPARATOR_LINE.match(text):
        text, separator = text[stated.end() :], stated[1]
    else:
        separator = _separator(text)
    return _tab_rows(text) if separator == "\t" else _quoted_rows(text, separator)


def escape(cell: object) -> object:
    return escape_formula(cell) if isinstance(cell, str) else cell


def unescape(cell: str) -> str:
    """Undoes `escape`, and leaves alone an apostrophe that it would not have added."""
    return cell[1:] if cell.startswith("'") and escape(cell[1:]) == cell else cell


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    line_of = csv.writer(SimpleNamespace(write=str)).writerow

    # A text stands in a row for every rater, and quoting it is most of the work.
    @lru_cache(2048, typed=True)
    def field(cell: object) -> str:
        return "" if cell in (None, "") else str(line_of([escape(cell)]))[:-2]

    yield "\ufeff".encode()
    rows = chain([columns], rows)
    while chunk := [",".join(map(field, row)).encode() for row in islice(rows, 1000)]:
        yield b"\r\n".join([*chunk, b""])
