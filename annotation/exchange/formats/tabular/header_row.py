"""Finding the row that names a table's columns, and the rows of totals below its data."""

import re
from collections.abc import Sequence

from annotation.common.phrasing import listed, quoted
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.questions import Answer, Question
from annotation.exchange.formats.tabular import headers
from annotation.exchange.formats.tabular.columns import SAMPLE_CELLS, could_be_name, read_columns
from annotation.exchange.formats.tabular.numbers import NUMBER
from annotation.exchange.formats.tabular.table import HEADER_SEARCH_ROWS, Rows, cell

# As translations are named: “B”, “P1”, “Agency A”, “DeepL”, “GPT-4o”, “my_model”.
CODE = re.compile(r"(\S+ )?[A-Z]\d?|[!-~]*([A-Za-z]-?\d|[a-z][A-Z]|[A-Z]{2}|_)[!-~]*")
ABOUT_TRANSLATIONS = re.compile(
    r"(?i)\b(text|transl|version|agenc|agentu|source|original|google|übersetz|fassung|satz|překlad|tradu)"
)
TOTAL = re.compile(
    r"(?i)((grand|sub) ?)?(totals?|sum|average|avg|mean|summe|gesamt|mittelwert|celkem|součet|průměr)\W*"
)


def _filled(row: Sequence[str]) -> list[int]:
    return [index for index in range(len(row)) if cell(row, index)]


def _is_all_names(row: Sequence[str]) -> bool:
    """Such a row is the header even if stray separators have made the rows below it wider."""
    return len(row) > 2 and all(map(headers.is_header_word, row))


def _candidates(rows: Rows, languages: tuple[str, str]) -> list[int]:
    """Passes over titles and remarks above the table, which are narrower than it."""
    filled = {number: _filled(row) for number, row in enumerate(rows[:SAMPLE_CELLS], 1)}
    wide = {number: indexes for number, indexes in filled.items() if len(indexes) > 1}
    early = [number for number in wide if number <= HEADER_SEARCH_ROWS]
    if not early:
        return [number for number, indexes in filled.items() if indexes][:1]
    usual_reach = sorted(indexes[-1] for indexes in wide.values())[len(wide) // 2]
    usual_width = sorted(map(len, wide.values()))[len(wide) // 2]
    reaching = [
        number
        for number in early
        if wide[number][-1] >= usual_reach
        or len(wide[number]) >= usual_width
        or _is_all_names(rows[number - 1])
        # Rows with an unquoted separator are wider than their header.
        or _known_words(rows[number - 1], languages) == len(wide[number])
    ]
    return reaching or early[:1]


def _known_words(row: Sequence[str], languages: tuple[str, str]) -> int:
    if all(headers.role_by_header(text) == ColumnRole.NOTE for text in row if text.strip()):
        # No table has only notes, so this is a word such as “Comment” and its translation.
        return 0
    return sum(
        headers.is_header_word(text) or bool(headers.language_by_header(text, languages))
        for text in set(row)
        if len(text) <= 80 and not text.rstrip().endswith((".", "!", "?"))
    )


def _has_sentence(row: Sequence[str]) -> bool:
    return any(len(text) > 80 or not could_be_name(text) for text in row)


def _is_header(rows: Rows, number: int) -> bool | None:
    """For a row with no known word. None if it could as well be a heading and its translations."""
    columns = read_columns(rows[number - 1 : number], rows[number : number + SAMPLE_CELLS])
    columns = [column for column in columns if column.filled]
    named = [column for column in columns if column.header]
    if any(column.is_numeric and not NUMBER.fullmatch(column.header) for column in named):
        return True
    if _has_sentence(rows[number - 1]) or any(column.header in column.values for column in named):
        return False
    over_texts = [column for column in columns if column.is_prose] or columns
    if over_texts and not over_texts[0].header:
        return True
    names = [column.header for column in over_texts if column.header]
    word_counts = {len(name.split()) for name in names}
    is_about_translations = any(map(ABOUT_TRANSLATIONS.search, names))
    if len(set(names)) == len(names):
        if any(map(CODE.fullmatch, names)) or (is_about_translations and word_counts <= {1, 2}):
            return True
        # Two translations of a one-word heading would most likely agree.
        if len(names) > 2 and word_counts == {1} and all(map(str.isascii, names)):
            return True
    is_phrase = min(word_counts, default=0) > 2 and not is_about_translations
    return False if is_phrase else None


def is_understood(rows: Rows, number: int, languages: tuple[str, str]) -> bool:
    """Whether the row would be taken for a header without anyone saying so."""
    return bool(_known_words(rows[number - 1], languages) or _is_header(rows, number))


def find_header(rows: Rows, languages: tuple[str, str]) -> int:
    """The row's number from 1, or 0 if the table has none."""
    candidates = _candidates(rows, languages)
    if not candidates:
        return 0
    # A title may be as wide as the table, so the search goes on until the first row of sentences.
    first = candidates[0]
    for number in candidates:
        row = rows[number - 1]
        if _has_sentence(row) and number != first:
            break
        names_source = any(
            headers.role_by_header(text) == ColumnRole.SOURCE for text in row if len(text) <= 80
        )
        if names_source or _known_words(row, languages) > 1:
            return number
        if _has_sentence(row):
            break
    if _known_words(rows[first - 1], languages) and not _has_sentence(rows[first - 1]):
        return first
    is_header = _is_header(rows, first)
    if is_header is None:
        cells = listed((quoted(text, 30) for text in rows[first - 1] if text.strip()), 4)
        raise Question(
            f"Does row {first} ({cells}) name the columns, or is it a segment?",
            [
                Answer(label="It names the columns", option="header_row", value=str(first)),
                Answer(label="It is a segment", option="header_row", value="0"),
            ],
        )
    return first if is_header else 0


def _is_totals(row: Sequence[str], numeric: set[int]) -> bool:
    """A word such as “Total” beside numbers, or only numbers below some of the columns of numbers."""
    texts = {index: row[index].strip() for index in _filled(row)}
    words = {index: text for index, text in texts.items() if not NUMBER.fullmatch(text)}
    if not words:
        return texts.keys() <= numeric
    named_at = [index for index, text in words.items() if TOTAL.fullmatch(text)]
    if len(words) == len(texts) or not named_at:
        return False
    return len(words) == 1 or named_at[0] in numeric


def end_of_data(rows: Rows, header_row: int) -> int:
    """The number of the last row before any blank rows and rows of totals."""
    above_last = rows[header_row : header_row + SAMPLE_CELLS][:-1]
    columns = [column for column in read_columns([], above_last) if column.filled]
    numeric = {column.index for column in columns if column.has_numbers}
    if len(numeric) == len(columns):
        numeric = set()
    end = len(rows)
    while end > header_row + 1 and _is_totals(rows[end - 1], numeric):
        end -= 1
    return end
