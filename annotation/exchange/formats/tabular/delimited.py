"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any, NamedTuple

from annotation.common import limits
from annotation.common.errors import BadInput, Refused
from annotation.common.escaping import escape_formula
from annotation.common.phrasing import listed
from annotation.exchange.formats.choices import ColumnRole, Separator
from annotation.exchange.formats.decoding import HEAD_CHARACTERS, DecodedFile
from annotation.exchange.formats.questions import Answer, Question
from annotation.exchange.formats.tabular.headers import is_header_word, role_by_header
from annotation.exchange.formats.tabular.table import HEADER_SEARCH_ROWS, FileTable

CHARACTERS = {
    Separator.TAB: "\t",
    Separator.COMMA: ",",
    Separator.SEMICOLON: ";",
    Separator.PIPE: "|",
    Separator.TRIPLE_PIPE: "|||",
    Separator.SPACE: " ",
}
EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[^\S\r\n]*(?:\r\n|\r|\n)')
SAMPLE_ROWS = 50

# A cell that is only somewhat too long is refused later, with its column, and only if it is used.
csv.field_size_limit(2 * HEAD_CHARACTERS)


def _spaced_lines(lines: Iterable[str]) -> Iterator[str]:
    """A spreadsheet that took several columns for one has quoted them together, as the header shows."""
    is_quoted_together = False
    for number, line in enumerate(lines):
        if number == 0:
            is_quoted_together = line.count('"') == 2 and names_scores(
                line.partition('"')[2].rpartition('"')[0].split()
            )
        yield (line.replace('"', "") if is_quoted_together else line).replace("\t", " ").strip()


def _reader(lines: Iterable[str], separator: Separator, **dialect: Any) -> Iterator[list[str]]:
    if separator == Separator.TRIPLE_PIPE:
        return ([cell.strip() for cell in line.split(CHARACTERS[separator])] for line in lines)
    if separator == Separator.SPACE:
        lines = _spaced_lines(lines)
    return csv.reader(lines, delimiter=CHARACTERS[separator], skipinitialspace=True, **dialect)


def _sample(text: DecodedFile, separator: Separator) -> list[list[str]]:
    return list(islice(filter(any, _reader(io.StringIO(text.head, newline=""), separator)), SAMPLE_ROWS))


def names_scores(row: Sequence[str]) -> bool:
    """Whether it is the header of a table of scores or rankings."""
    roles = {role_by_header(text) for text in row if len(text) <= 80}
    # A sentence may have such words too, among many others.
    is_header = len(row) > 2 and 3 * sum(map(is_header_word, row)) >= 2 * len(row)
    return is_header and {ColumnRole.SYSTEM, ColumnRole.SEGMENT} <= roles


class _Fit(NamedTuple):
    """How well a separator cuts a file."""

    # The most names of columns that it finds in one row.
    header_words: int
    # The most rows that it cuts into one number of cells.
    even_rows: int
    cut_rows: int

    @classmethod
    def of(cls, text: DecodedFile, separator: Separator) -> "_Fit":
        rows = [row for row in _sample(text, separator) if len(row) > 1]
        widths = Counter(map(len, rows))
        words = [sum(map(is_header_word, row[:SAMPLE_ROWS])) for row in rows[:HEADER_SEARCH_ROWS]]
        return cls(max(words, default=0), max(widths.values(), default=0), len(rows))


def _has_spaced_scores(text: DecodedFile) -> bool:
    """WMT and Google set their scores apart with spaces, which in any other file are part of a text."""
    for line in re.split("[\r\n]+", text.head, maxsplit=HEADER_SEARCH_ROWS)[:HEADER_SEARCH_ROWS]:
        if len(line) < 1000 and names_scores(line.replace('"', "").split()):
            return all(line.strip().count(character) < 2 for character in "\t,;|")
    return False


def has_triple_pipes(text: DecodedFile) -> bool:
    lines = list(islice(filter(str.strip, io.StringIO(text.head, newline="")), SAMPLE_ROWS))
    return 2 * sum(CHARACTERS[Separator.TRIPLE_PIPE] in line for line in lines) > len(lines) and not any(
        "||||" in line or "\t" in line or line.count("|") % 3 for line in lines
    )


def _likely_separators(text: DecodedFile) -> list[Separator]:
    """More than one, if they fit equally well."""
    stated = EXCEL_SEPARATOR_LINE.match(text.head)
    if stated and stated[1] in CHARACTERS.values():
        return [separator for separator, character in CHARACTERS.items() if character == stated[1]]
    if _has_spaced_scores(text):
        return [Separator.SPACE]
    if has_triple_pipes(text):
        return [Separator.TRIPLE_PIPE]
    fits: dict[Separator, _Fit] = {
        separator: _Fit.of(text, separator)
        for separator in Separator
        if separator not in (Separator.SPACE, Separator.TRIPLE_PIPE)
    }
    most_even = max(fit.even_rows for fit in fits.values())
    fits = {separator: fit for separator, fit in fits.items() if 2 * fit.even_rows >= most_even}
    best = [separator for separator, fit in fits.items() if fit == max(fits.values())]
    # A tab is never punctuation.
    return [Separator.TAB] if Separator.TAB in best else best


def find_separator(text: DecodedFile) -> Separator:
    first, *others = likely = _likely_separators(text)
    if others:
        raise Question(
            f"Its rows can be split at {listed(f'{separator}s' for separator in likely)} alike. "
            "Which separates the columns?",
            [
                Answer(label=separator.capitalize(), option="separator", value=separator)
                for separator in likely
            ],
        )
    return first


def first_rows(text: DecodedFile) -> list[list[str]]:
    return _sample(text, _likely_separators(text)[0])


def _rows(
    text: DecodedFile, separator: Separator, twins: Sequence[list[str]] = (), **dialect: Any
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


def _has_quoting(literal: list[list[str]], quoted: list[list[str]]) -> bool:
    """Spreadsheets quote cells in TSV. Scripts do not, and then a quotation mark is part of the text."""
    if len(quoted) != len(literal):
        # Either cells hold line breaks, or a speech that runs over several segments has swallowed rows.
        swallowed = any("\t" in cell and re.search("[\r\n]", cell) for row in quoted for cell in row)
        return not (swallowed and len({len(row) for row in literal if any(row)}) == 1)
    cells = [cell for row in literal for cell in row if cell]
    if not cells or cells[0].startswith('"'):
        return True
    insides = [cell[1:-1] for cell in cells if len(cell) > 1 and cell[0] == cell[-1] == '"']
    if any(not re.search('[",;]', inside) for inside in insides):
        return False
    if not insides or any('""' in inside for inside in insides):
        return True
    # Google's files of marked errors have no quoting.
    if any("<v>" in cell for cell in cells):
        return False
    # Whatever quotes a cell for its comma quotes every such cell.
    return not any("," in cell or '"' in cell for cell in cells if not cell.startswith('"'))


def _tab_table(text: DecodedFile) -> FileTable:
    literal = _rows(text, Separator.TAB, quoting=csv.QUOTE_NONE)
    try:
        quoted = _rows(text, Separator.TAB, literal, strict=True)
    except BadInput:
        return FileTable(literal)
    if quoted == literal or not _has_quoting(literal, quoted):
        return FileTable(literal)
    pairs = enumerate(zip(literal, quoted, strict=False), 1)
    first = next((number for number, (as_written, as_read) in pairs if as_written != as_read), 1)
    remark = (
        f"Quotation marks around cells, as in row {first}, are taken as quoting and removed. "
        "If they are part of the text, keep them (--keep-quotes)."
    )
    return FileTable(quoted, remarks=[remark])


def read_delimited(
    text: DecodedFile, separator: Separator | None = None, *, keep_quotes: bool = False
) -> FileTable:
    separator = separator or find_separator(text)
    if text.content.count(CHARACTERS[separator].encode()) > limits.CELLS:
        raise Refused(f"It has more than the limit of {limits.CELLS:,} cells.")
    if keep_quotes:
        table = FileTable(_rows(text, separator, quoting=csv.QUOTE_NONE))
    elif separator == Separator.TAB:
        table = _tab_table(text)
    else:
        table = FileTable(_rows(text, separator, strict=True))
    table.separator = separator
    return table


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
