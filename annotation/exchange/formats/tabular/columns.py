"""A table's columns, and what their cells look like."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import comparable, name_key
from annotation.exchange.formats import questions
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.tabular import headers
from annotation.exchange.formats.tabular.numbers import NOT_JUDGED, NUMBER
from annotation.exchange.formats.tabular.table import Rows, cell, column_letter

SAMPLE_CELLS = 200
SENTENCE_END = re.compile(r"""(\s.*[.!?…:؟।]|[。！？])["'”“’»«」』)]*$""", re.DOTALL)
FLAG_OR_DATE = re.compile(r"(?i)true|false|\d{4}-\d\d-\d\d([ T][\d:.+Z-]+)?|\d\d?[./]\d\d?[./]\d{2,4}")
# Lists of numbers, JSON, and the word tags of quality estimation.
DATA = re.compile(r"""(?s)\[[-+\d.,;e\s]*\]|\[?\{["'].*\}\]?|((OK|BAD) ?){2,}|-?[\d.]+([,;]? -?[\d.]+){2,}""")
EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
YES = {"true", "yes", "y", "1"}
NO = {"false", "no", "n", "0"}
ONE_WORD = re.compile(r"[!-~]*[0-9A-Za-z]")


def could_be_name(text: str) -> bool:
    return len(text) <= 200 and not SENTENCE_END.search(text.strip())


def is_sentence(text: str) -> bool:
    return not could_be_name(text) or len(text.split()) > 4


def _could_be_person(text: str) -> bool:
    words = text.split()
    is_name = len(words) <= 4 and words[0].istitle() and words[-1].istitle()
    is_initial = len(words[-1]) == 2 and text.endswith(".")
    return bool(EMAIL.fullmatch(text)) or (is_name and (text[-1].isalpha() or is_initial))


@dataclass(eq=False)
class TableColumn:
    index: int
    header: str
    # The first of the cells below the header that are not blank.
    filled: list[str] = field(default_factory=list)
    # Whether every cell is a number, or a mark for a missing one.
    is_numeric: bool = True
    # None until it is decided.
    role: ColumnRole | None = None
    # Whether the user gave the role.
    is_chosen: bool = False
    name: str = ""
    kind: str | None = None
    # The translation that all of its scores are for, if its header names one.
    scored_translation: str = ""

    @property
    def letter(self) -> str:
        return column_letter(self.index)

    @property
    def key(self) -> str:
        """Names the column where its header may be blank or repeated."""
        return f"column {self.letter}"

    @property
    def label(self) -> str:
        return quoted(self.header) if self.header else self.key

    def is_called(self, pattern: re.Pattern[str]) -> bool:
        return headers.is_called(self.header, pattern)

    @cached_property
    def suggested_role(self) -> ColumnRole | None:
        return headers.role_by_header(self.header)

    @cached_property
    def values(self) -> set[str]:
        return set(map(comparable, self.filled))

    @cached_property
    def is_prose(self) -> bool:
        return 2 * sum(map(is_sentence, self.filled)) >= len(self.filled) > 0

    @cached_property
    def has_numbers(self) -> bool:
        """Whether it is meant for numbers, though a cell may be mistyped."""
        numbers = sum(bool(NUMBER.fullmatch(text)) for text in self.values)
        return self.is_numeric or 2 * numbers >= len(self.values)

    @cached_property
    def has_fractions(self) -> bool:
        return self.is_numeric and any(re.search(r"[.,]\d*[1-9]", text) for text in self.values)

    @cached_property
    def has_flags_or_dates(self) -> bool:
        return all(FLAG_OR_DATE.fullmatch(text) for text in self.values)

    @cached_property
    def has_yes_or_no(self) -> bool:
        return bool(self.values) and set(map(name_key, self.values)) <= YES | NO

    @cached_property
    def has_data(self) -> bool:
        return all(map(DATA.fullmatch, self.values))

    @cached_property
    def could_name_people(self) -> bool:
        return bool(self.values) and all(map(_could_be_person, self.values))

    @cached_property
    def has_labels(self) -> bool:
        """Whether its cells look like names or codes: single words, or a few values that recur."""
        if any(map(is_sentence, self.values)):
            return False
        return 2 * len(self.values) <= len(self.filled) or all(map(ONE_WORD.fullmatch, self.values))


def read_columns(header: Rows, body: Rows) -> list[TableColumn]:
    """`header` has one row, or none. A column with neither a header nor a cell is left out."""
    names = header[0] if header else []
    width = max(len(names), max(map(len, body), default=0))
    columns = [TableColumn(index, comparable(cell(names, index))) for index in range(width)]
    for row in body:
        for column, text in zip(columns, row, strict=False):
            if not text or text.isspace():
                continue
            if column.is_numeric and not NUMBER.fullmatch(text.strip()):
                column.is_numeric = text.strip().lower() in NOT_JUDGED
            if len(column.filled) < SAMPLE_CELLS:
                column.filled.append(text)
    for column in columns:
        if column.filled and all(text.lower() in NOT_JUDGED for text in column.values):
            column.is_numeric = column.suggested_role in (ColumnRole.SCORE, ColumnRole.PENALTY)
    return [column for column in columns if column.header or column.filled]


def column_called(columns: list[TableColumn], name: str) -> TableColumn | None:
    """By its header, or its letter."""
    wanted = name_key(name)
    matches = (
        [column for column in columns if name_key(column.key) == wanted]
        or [column for column in columns if name_key(column.header) == wanted]
        or [column for column in columns if name_key(column.letter) == wanted]
    )
    if len(matches) > 1:
        raise Refused(
            f"Several columns are called {quoted(name)}. Name one by its letter: "
            f"{listed(column.letter for column in matches)}."
        )
    return next(iter(matches), None)


def role_answer(
    columns: list[TableColumn], column: TableColumn, role: ColumnRole, label: str
) -> questions.Answer:
    namesakes = [other for other in columns if name_key(other.header) == name_key(column.header)]
    name = column.header if column.header and len(namesakes) == 1 else column.key
    return questions.Answer(label=label, option="column", value=f"{name}={role}")
