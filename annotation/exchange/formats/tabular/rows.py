"""The rows of a table as typed records, once its layout is known."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from annotation.common.cleaning import clean_name, clean_text
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import comparable, name_key
from annotation.exchange.formats.bundle import FileJudgementSet
from annotation.exchange.formats.choices import ColumnRole, TargetProject
from annotation.exchange.formats.stated_languages import language_in, may_be
from annotation.exchange.formats.tabular import delimited, headers
from annotation.exchange.formats.tabular.columns import TableColumn
from annotation.exchange.formats.tabular.layout import MEASURES, Layout
from annotation.exchange.formats.tabular.numbers import read_score
from annotation.exchange.formats.tabular.roles import CONTROL_ITEMS, REAL_ITEMS, numbers_in
from annotation.exchange.formats.tabular.spreadsheet import FormulaError
from annotation.exchange.formats.tabular.table import FileTable, Null, Rows, cell

MAY_SHOW_ERRORS = (ColumnRole.SCORE, ColumnRole.PENALTY, ColumnRole.NOTE, ColumnRole.IGNORE)
# What stands around the words of an error.
MARK = re.compile("</?v>")
PAIR = re.compile(r"([a-zA-Z]{2,3}(?:_\w+)?)\s*(?:-|–|>|->|→|2)\s*([a-zA-Z]{2,3}(?:[_-]\w+)?)")


@dataclass(slots=True)
class TableRow:
    number: int
    place: str
    cells: Sequence[str]


class Measure(NamedTuple):
    judgement_set: FileJudgementSet
    # Higher is better.
    score: float


@cache
def _languages_of_pair(text: str) -> tuple[str, str]:
    pair = PAIR.fullmatch(text)
    return (language_in(pair[1]), language_in(pair[2])) if pair else ("", "")


def _may_tell_rows_apart(column: TableColumn) -> bool:
    """Ids of rows, times, measurements and remarks differ in every row, and mean nothing by it."""
    if column.is_chosen or column.has_fractions or column.is_prose:
        return False
    is_unknown = column.suggested_role in (None, ColumnRole.SEVERITY, ColumnRole.CATEGORY, ColumnRole.DOMAIN)
    return is_unknown or column.is_called(headers.CIRCUMSTANCE)


class TableReader:
    """Gives the rows that count and their cells by role, and notes what it leaves out."""

    def __init__(self, table: FileTable, layout: Layout, name: str, project: TargetProject) -> None:
        self.table = table
        self.layout = layout
        # For a set of judgements that the table does not name.
        self.name = name[:200]
        self.project = project
        self.remarks: list[str] = []
        self.languages = ("", "")
        self._columns = {role: layout.column(role) for role in ColumnRole}
        self._is_escaped = table.sheet is None and layout.is_our_own
        self._labels: dict[str, str] = {}
        self._language_in = cache(language_in)
        self._measures = layout.having(*MEASURES)
        self.rows = self._of_our_languages(self._without_controls(self._filled_rows()))
        cells = [row.cells for row in self.rows]
        self._with_points = {
            column for column in self._measures if any("." in cell(row, column.index) for row in cells)
        }
        self._negated = self._negated_penalties(cells)

    def _negated_penalties(self, cells: Rows) -> set[TableColumn]:
        """Google's files give minus the penalty. Our own, which name their sets, never do."""
        negated = set()
        for column in self.layout.having(ColumnRole.PENALTY):
            numbers = numbers_in(column, cells)
            if numbers and min(numbers) < 0 and max(numbers) <= 0 and not self.layout.is_our_own:
                negated.add(column)
                self.remarks.append(f"No number in {column.label} is above 0, so each is minus the penalty.")
        return negated

    def unescaped(self, text: str) -> str:
        return delimited.unescape(text) if self._is_escaped else text

    def text_in(self, row: TableRow, column: TableColumn) -> str:
        text = cell(row.cells, column.index)
        try:
            if type(text) is FormulaError and column.role not in MAY_SHOW_ERRORS:
                raise Refused(f"It shows {text}. The spreadsheet took the text for a formula; type it again.")
            return clean_text(self.unescaped(text))
        except Refused as refusal:
            raise BadInput(f"{row.place}, {column.key}", str(refusal)) from None

    def text(self, row: TableRow, role: ColumnRole) -> str:
        """Empty if no column has the role."""
        column = self._columns[role]
        return self.text_in(row, column) if column else ""

    def is_null(self, row: TableRow, column: TableColumn) -> bool:
        """Whether JSON has null there, or no such key. That is a missing text, where "" is a blank one."""
        if self.table.unit == "row":
            return False
        return column.index >= len(row.cells) or type(row.cells[column.index]) is Null

    def label(self, row: TableRow, role: ColumnRole) -> str:
        """The text of a column of names or ids. Those recur, so each is cleaned once."""
        column = self._columns[role]
        if column is None:
            return ""
        text = cell(row.cells, column.index)
        if text not in self._labels:
            self._labels[text] = comparable(self.text_in(row, column))
        return self._labels[text]

    def number_in(self, row: TableRow, column: TableColumn) -> float | None:
        return read_score(self.text_in(row, column), has_points=column in self._with_points)

    def set_name(self, row: TableRow) -> str:
        return clean_name(self.text(row, ColumnRole.JUDGEMENT) or self.name)

    def measures(self, row: TableRow) -> list[Measure]:
        """The row's scores. A missing one is left out."""
        names_its_set = bool(self._columns[ColumnRole.JUDGEMENT])
        measures = []
        for column in self._measures:
            number = self.number_in(row, column)
            if number is None:
                continue
            name = self.set_name(row)
            if len(self._measures) > 1 and not names_its_set:
                name = clean_name(f"{name} {column.name}"[-200:])
            is_penalty = column.role != ColumnRole.SCORE
            if is_penalty and column not in self._negated:
                number = -number
            # Adding zero turns −0.0 into 0.0.
            measures.append(Measure(FileJudgementSet(name, is_penalty=is_penalty), number + 0.0))
        penalties = [measure for measure in measures if measure.judgement_set.is_penalty]
        return penalties if names_its_set and penalties else measures

    def leave_out(self, rows: Sequence[TableRow], reason: str) -> None:
        if rows:
            places = listed((row.place for row in rows), 4)
            self.remarks.append(f"Left out {counted(len(rows), 'row')} {reason}: {places}.")

    def _filled_rows(self) -> list[TableRow]:
        start = self.layout.header_row or 0
        rows = [
            TableRow(number, self.table.place(number), cells)
            for number, cells in enumerate(self.table.rows, 1)
            if number != start and any(map(str.strip, cells))
        ]
        self.leave_out([row for row in rows if row.number < start], "above the header")
        self.leave_out([row for row in rows if row.number > self.layout.last_row], "of totals")
        return [row for row in rows if start < row.number <= self.layout.last_row]

    def _without_controls(self, rows: list[TableRow]) -> list[TableRow]:
        column = self._columns[ColumnRole.ITEM_TYPE]
        if column is None:
            return rows
        real = []
        controls = []
        for row in rows:
            item_type = name_key(self.text_in(row, column))
            if item_type in CONTROL_ITEMS:
                controls.append(row)
            elif item_type in REAL_ITEMS or not item_type:
                real.append(row)
            else:
                doubt = f"{row.place.capitalize()} has the unknown item type {quoted(item_type)}."
                raise self.layout.ask_what(column, doubt, ColumnRole.IGNORE)
        self.leave_out(controls, f"that {column.label} marks as controls, such as texts damaged on purpose")
        return real

    def _stated_languages(self, row: TableRow) -> tuple[str, str]:
        source, target = _languages_of_pair(self.text(row, ColumnRole.LANGUAGE_PAIR))
        return (
            source or self._language_in(self.text(row, ColumnRole.SOURCE_LANGUAGE)),
            target or self._language_in(self.text(row, ColumnRole.TARGET_LANGUAGE)),
        )

    def _of_our_languages(self, rows: list[TableRow]) -> list[TableRow]:
        columns = self.layout.having(
            ColumnRole.LANGUAGE_PAIR, ColumnRole.SOURCE_LANGUAGE, ColumnRole.TARGET_LANGUAGE
        )
        if not columns:
            return rows
        pairs = [self._stated_languages(row) for row in rows]
        stated = [pair for pair in dict.fromkeys(pairs) if any(pair)]
        possible = [pair for pair in stated if all(map(may_be, pair, self.project.languages))]
        complete = [pair for pair in possible if all(pair)] or possible
        ours = [pair for pair in complete if pair[1] == self.project.target_language] or complete
        if stated and len(ours) != 1:
            names = listed("-".join(filter(None, pair)) for pair in stated)
            how_many = "several" if ours else "none"
            doubt = f"It has rows for {names}, and {how_many} of those could be the project's."
            raise self.layout.ask_what(columns[-1], doubt, ColumnRole.IGNORE)
        self.languages = next(iter(ours), ("", ""))
        source, target = self.languages
        kept = {(source, target), (source, ""), ("", target), ("", "")}
        others = [row for row, pair in zip(rows, pairs, strict=True) if pair not in kept]
        self.leave_out(others, "for other language pairs")
        return [row for row, pair in zip(rows, pairs, strict=True) if pair in kept]

    def check_unread(self, key_of: Callable[[TableRow], Hashable], columns: Iterable[TableColumn]) -> None:
        """Asks about a column in which alone two rows differ that would be taken for the same thing."""
        unread = list(filter(_may_tell_rows_apart, columns))
        if not unread:
            return
        alike = defaultdict(list)
        for row in self.rows:
            alike[key_of(row)].append(row)
        for first, *others in alike.values():
            for row in others:
                for column in unread:
                    if cell(row.cells, column.index).strip() != cell(first.cells, column.index).strip():
                        doubt = f"{first.place.capitalize()} and {row.place} are about the same text, "
                        doubt += "unless a column that is not understood tells them apart."
                        raise self.layout.ask_what(column, doubt, *self._roles_open_to(column))

    def _roles_open_to(self, column: TableColumn) -> list[ColumnRole]:
        roles = [ColumnRole.DOCUMENT, ColumnRole.RATER, ColumnRole.SYSTEM, ColumnRole.SEGMENT]
        if self._measures:
            roles.append(ColumnRole.JUDGEMENT)
        elif column.is_numeric:
            roles += [ColumnRole.SCORE, ColumnRole.PENALTY]
        if column.suggested_role == ColumnRole.SEVERITY and self._columns[ColumnRole.SOURCE]:
            roles = [ColumnRole.SEVERITY]
        return [*(role for role in roles if not self._columns[role]), ColumnRole.IGNORE]
