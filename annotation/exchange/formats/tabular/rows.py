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
from annotation.exchange.formats import known_measures
from annotation.exchange.formats.bundle import FileJudgementSet
from annotation.exchange.formats.choices import ColumnRole, TargetProject
from annotation.exchange.formats.stated_languages import language_in, may_be
from annotation.exchange.formats.tabular import delimited, headers
from annotation.exchange.formats.tabular.columns import TableColumn
from annotation.exchange.formats.tabular.layout import MEASURES, METRIC_MEASURES, SCORE_READINGS, Layout
from annotation.exchange.formats.tabular.numbers import read_score
from annotation.exchange.formats.tabular.roles import CONTROL_ITEMS, REAL_ITEMS, numbers_in
from annotation.exchange.formats.tabular.spreadsheet import FormulaError
from annotation.exchange.formats.tabular.table import FileTable, Null, cell

MAY_SHOW_ERRORS = (*SCORE_READINGS, ColumnRole.NOTE, ColumnRole.IGNORE)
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
    rater: str
    # Empty unless the column's header names it.
    translation: str


class _Direction(NamedTuple):
    is_penalty: bool = False
    # What turns a cell's number into a score for which higher is better.
    sign: int = 1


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

    def __init__(
        self, table: FileTable, layout: Layout, name: str, project: TargetProject, *, is_lower_better: bool
    ) -> None:
        self.table = table
        # As the user has said of all plain scores. They are turned round when they are stored.
        self.is_lower_better = is_lower_better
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
        # The columns of several raters or translations make one set together.
        self._own_sets = [
            column
            for column in layout.having(ColumnRole.SCORE, ColumnRole.PENALTY, ColumnRole.RANK)
            if not column.scored_translation
        ]
        rows = self._filled_rows()
        for column in layout.having(ColumnRole.ITEM_TYPE):
            rows = self._without_controls(rows, column)
        self.rows = self._of_our_languages(rows)
        cells = [row.cells for row in self.rows]
        self._with_points = {
            column for column in self._measures if any("." in cell(row, column.index) for row in cells)
        }
        self._directions = {column: self._directions_in(column) for column in self._measures}

    def _stated_set(self, row: TableRow) -> str:
        return self.label(row, ColumnRole.METRIC) or self.label(row, ColumnRole.JUDGEMENT)

    def _directions_in(self, column: TableColumn) -> dict[str, _Direction]:
        """For each set that the rows name, or else for the empty name."""
        by_set = defaultdict(list)
        for row in self.rows:
            by_set[self._stated_set(row)].append(row.cells)
        return {
            name: self._direction(column, name, numbers_in(column, rows), is_only_set=len(by_set) == 1)
            for name, rows in by_set.items()
        }

    def _direction(
        self, column: TableColumn, set_name: str, numbers: list[float], *, is_only_set: bool
    ) -> _Direction:
        # Our table `judgements` has a column for penalties, which are never negated there.
        is_explicit = self.layout.starts_with(("judgement",)) and any(
            other.header == "penalty" for other in self.layout.columns
        )
        is_penalty = column.role in (ColumnRole.PENALTY, ColumnRole.METRIC_PENALTY)
        # One answer about a column cannot speak for several sets in it.
        is_answered = column.is_chosen and is_only_set
        if column.role == ColumnRole.SCORE and not (is_answered or is_explicit):
            is_penalty = self._are_penalties(column, set_name, numbers)
        if is_penalty and known_measures.are_negated(numbers) and not is_explicit:
            where = quoted(set_name) if set_name else column.label
            self.remarks.append(f"No number in {where} is above 0, so each is minus the penalty.")
            return _Direction(is_penalty=True)
        return (
            _Direction(is_penalty=True, sign=-1)
            if is_penalty or column.role == ColumnRole.RANK
            else _Direction()
        )

    def _are_penalties(self, column: TableColumn, set_name: str, numbers: list[float]) -> bool:
        """For a plain `score`. The name of its set decides, and the file's name or a severity is a doubt."""
        if not numbers or min(numbers) < 0 < max(numbers):
            # Those of both signs are standardised.
            return False
        fit_mqm = known_measures.fit_mqm_penalties(numbers)
        if known_measures.names_penalty(set_name) or (known_measures.names_mqm(set_name) and fit_mqm):
            return True
        if min(numbers) < 0 or self.is_lower_better or column.is_chosen:
            return False
        has_severity = any(other.suggested_role == ColumnRole.SEVERITY for other in self.layout.columns)
        if known_measures.names_mqm(set_name):
            doubt = "MQM gives penalties, but these numbers could be a quality made from them."
        elif not set_name and known_measures.names_penalty(self.name):
            doubt = "The file’s name suggests penalties."
        elif has_severity and fit_mqm:
            doubt = "Numbers beside a severity may be penalties."
        else:
            return False
        raise self.layout.ask_what(column, doubt, ColumnRole.PENALTY, ColumnRole.SCORE, ColumnRole.IGNORE)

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

    def _references(self, metric: str) -> tuple[str, ...]:
        """A metric's column is taken to have used the references that stand beside it."""
        if known_measures.needs_no_reference(metric):
            return ()
        translations = self.layout.having(ColumnRole.TRANSLATION)
        return tuple(
            column.name
            for column in translations
            if column.is_called(headers.REFERENCE) or column.is_called(headers.MAY_BE_OUTPUT)
        )

    def _set_of(self, row: TableRow, column: TableColumn, *, is_penalty: bool) -> FileJudgementSet:
        if column.role in METRIC_MEASURES:
            metric = clean_name(headers.without_score_word(column.name), "metric")
            return FileJudgementSet(metric, self._references(metric), is_penalty)
        name = self.set_name(row)
        if column in self._own_sets and len(self._own_sets) > 1 and not self._columns[ColumnRole.JUDGEMENT]:
            name = clean_name(f"{name} {column.name}"[-200:])
        return FileJudgementSet(name, is_penalty=is_penalty)

    def _rater_of(self, row: TableRow, column: TableColumn) -> str:
        if column.role == ColumnRole.RATER_SCORE:
            return clean_name(headers.without_score_word(column.name), "rater")
        return "" if column.role in METRIC_MEASURES else self.label(row, ColumnRole.RATER)

    def measures(self, row: TableRow) -> list[Measure]:
        """The row's scores. A missing one is left out."""
        measures = []
        for column in self._measures:
            number = self.number_in(row, column)
            if number is None:
                continue
            direction = self._directions[column][self._stated_set(row)]
            judgement_set = self._set_of(row, column, is_penalty=direction.is_penalty)
            # Adding zero turns −0.0 into 0.0.
            score = direction.sign * number + 0.0
            measures.append(
                Measure(judgement_set, score, self._rater_of(row, column), column.scored_translation)
            )
        names_its_set = bool(self._columns[ColumnRole.JUDGEMENT] and self._columns[ColumnRole.PENALTY])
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

    def _without_controls(self, rows: list[TableRow], column: TableColumn) -> list[TableRow]:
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
            roles += SCORE_READINGS
        if column.suggested_role == ColumnRole.SEVERITY and self._columns[ColumnRole.SOURCE]:
            roles = [ColumnRole.SEVERITY]
        return [*(role for role in roles if not self._columns[role]), ColumnRole.IGNORE]
