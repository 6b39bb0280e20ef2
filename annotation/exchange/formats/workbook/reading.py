"""Reading a rating workbook as a rater sends it back. What is not certain is listed, and never guessed."""

import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from typing import Any

from annotation.common.cleaning import clean_text
from annotation.common.errors import Refused
from annotation.common.phrasing import quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import Bundle, FilledSheet, WorkbookEntry, WorkbookField, at
from annotation.exchange.formats.tabular.cell_looks import Cell
from annotation.exchange.formats.tabular.spreadsheet import Spreadsheet, as_text
from annotation.exchange.formats.workbook.layout import (
    EMPTY_OUTPUT,
    KEY_LABEL,
    cells_of,
    header_of,
    labels_of,
    passage_in,
)
from annotation.projects.rubric import Rubric
from annotation.rating.grid.field_keys import SCORE_KINDS, FieldKind

GRID_NAME = re.compile(r"\s*edit\s*(\d+)\s*", re.IGNORECASE)
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
# Words beside a number that show that it is not minutes.
OTHER_UNITS = re.compile(
    r"(?<![^\W\d])(h|hr|hrs|hod|hodin\w*|hours?|heures?|horas?|std|stunden?|s|sec\w*|sek\w*)\b"
)
MOST_MINUTES = 100_000
# How many columns from its cell the time may have been put.
NEARBY = 3

Contents = list[list[Any]]


def is_rating_workbook(book: Spreadsheet) -> bool:
    has_grid = any(GRID_NAME.fullmatch(name) for name in book.names)
    return has_grid and any(name_key(name).startswith("orig") for name in book.names)


def _align(expected_labels: Sequence[str], actual_labels: Sequence[str]) -> dict[int, int]:
    """Where each expected row or column now stands, after any that were inserted, deleted or moved.

    One whose label was typed over is known by its neighbours, if nothing has shifted between them.
    """
    expected = [name_key(label) for label in expected_labels]
    actual = [name_key(label) for label in actual_labels]
    expected_counts = Counter(expected)
    actual_counts = Counter(actual)
    actual_indexes = {label: index for index, label in enumerate(actual)}
    places = {
        index: actual_indexes[label]
        for index, label in enumerate(expected)
        if label and expected_counts[label] == actual_counts[label] == 1
    }
    unique_labels = sum(count == 1 for count in expected_counts.values())
    if 2 * len(places) < unique_labels - 2:
        return {}
    anchors = sorted(places)
    taken = set(places.values())
    for index, label in enumerate(expected):
        if index in places:
            continue
        next_anchor = bisect(anchors, index)
        neighbours = anchors[max(0, next_anchor - 1) : next_anchor + 1]
        shifts = {places[neighbour] - neighbour for neighbour in neighbours} or {0}
        if len(shifts) > 1:
            shifts = {
                shift for shift in shifts if label and actual[index + shift : index + shift + 1] == [label]
            }
        if len(shifts) == 1:
            place = index + shifts.pop()
            if place >= 0 and place not in taken:
                places[index] = place
                taken.add(place)
    return places


def _is_number(content: Any) -> bool:
    return isinstance(content, int | float) and not isinstance(content, bool)


def _score(content: Any, rubric: Rubric) -> float:
    if isinstance(content, str):
        # East Asian keyboards type wide digits and points.
        typed = unicodedata.normalize("NFKC", content).strip()
        if NUMBER.fullmatch(typed):
            content = float(typed.replace(",", "."))
    if not _is_number(content):
        raise Refused(f"{quoted(as_text(content))} is not a score.")
    return rubric.clean_score(content)


def _minutes(content: Any) -> float | None:
    if isinstance(content, str):
        numbers = NUMBER.findall(content)
        if len(numbers) != 1 or OTHER_UNITS.search(content.lower()):
            return None
        # Three digits after a mark could be thousands.
        if re.search(r"[.,]\d{3}", numbers[0]):
            return None
        content = float(numbers[0].replace(",", "."))
    return float(content) if _is_number(content) and 0 <= content <= MOST_MINUTES else None


class _EditSheet:
    """What one Edit sheet holds. Cells are taken out of `unread` as they are understood."""

    def __init__(
        self, contents: Contents, sources: list[str], texts: list[list[str]], rubric: Rubric
    ) -> None:
        self.rubric = rubric
        self.entries: dict[WorkbookField, WorkbookEntry] = {}
        self.score_cells: dict[WorkbookField, str] = {}
        self.untouched: dict[WorkbookField, str] = {}
        self.faults: dict[Cell, str] = {}
        self.unread = {
            Cell(row, column): content
            for row, row_contents in enumerate(contents)
            for column, content in enumerate(row_contents)
            if content != "" and not (isinstance(content, str) and content.isspace())
        }
        labels = labels_of(sources)
        header = header_of(len(texts[0]), rubric)
        # Where each row and column of the layout stands in this sheet.
        source_headers = (cell for cell, content in self.unread.items() if content == header[0])
        source_column = next(source_headers, Cell(0, 0)).column
        self.rows = _align(labels, [as_text(row[source_column]) if row else "" for row in contents])
        header_row = self.rows.get(0, 0)
        actual_header = contents[header_row] if header_row < len(contents) else []
        self.columns = _align(header, [as_text(content) for content in actual_header])
        if not self.rows or not self.columns:
            raise Refused("Its rows or its columns are not those of its Orig sheet and the project's rubric.")
        for index, row in self.rows.items():
            self._take_label(Cell(row, self.columns.get(0, 0)), labels[index])
        for index, column in self.columns.items():
            self._take_label(Cell(header_row, column), header[index])
        self._take_fields(texts)
        minutes_row = self.rows.get(len(labels) - 1)
        if minutes_row is not None:
            self._take_minutes(Cell(minutes_row, self.columns.get(1, 1)))

    def _take_label(self, cell: Cell, label: str) -> None:
        if name_key(as_text(self.unread.get(cell, ""))) == name_key(label):
            self.unread.pop(cell, None)

    def _take_fields(self, texts: list[list[str]]) -> None:
        for field, (row, column) in cells_of(texts, self.rubric).items():
            if row not in self.rows or column not in self.columns:
                if field.kind in SCORE_KINDS:
                    self.score_cells[field] = "a row or column that is gone"
                continue
            cell = Cell(self.rows[row], self.columns[column])
            try:
                if field.kind in SCORE_KINDS:
                    self._take_score(field, cell)
                elif field.kind == FieldKind.EDIT:
                    self._take_text(field, cell, original=texts[row - 1][field.column])
                elif field.kind == FieldKind.COMMENT:
                    self._take_text(field, cell, original="")
            except Refused as refusal:
                self.faults[cell] = str(refusal)

    def _take_score(self, field: WorkbookField, cell: Cell) -> None:
        self.score_cells[field] = cell.name
        content = self.unread.pop(cell, "")
        if content == "":
            self.untouched[field] = cell.name
        else:
            self.entries[field] = WorkbookEntry(_score(content, self.rubric), self.score_cells[field])

    def _take_text(self, field: WorkbookField, cell: Cell, original: str) -> None:
        content = self.unread.pop(cell, "")
        text = clean_text(as_text(content))
        if text.strip() == original.strip() or (original == EMPTY_OUTPUT and not text):
            self.untouched[field] = cell.name
            return
        if field.kind == FieldKind.EDIT and type(content) is not str:
            raise Refused(f"{quoted(text)} stands in place of a translation, and is not taken for an edit.")
        self.entries[field] = WorkbookEntry(text, cell.name)

    def _take_minutes(self, expected: Cell) -> None:
        if expected in self.unread:
            candidates = [expected]
        else:
            candidates = [
                cell
                for cell in self.unread
                if 0 <= cell.row - expected.row <= 1 and abs(cell.column - expected.column) <= NEARBY
            ]
        if not candidates:
            self.untouched[WorkbookField(FieldKind.MINUTES)] = expected.name
        times = {cell: minutes for cell in candidates if (minutes := _minutes(self.unread[cell])) is not None}
        if len(set(times.values())) != 1:
            return
        first_cell, minutes = next(iter(times.items()))
        self.entries[WorkbookField(FieldKind.MINUTES)] = WorkbookEntry(minutes, first_cell.name)
        for cell in times:
            content = self.unread.pop(cell)
            if content != minutes or cell != expected:
                self.faults[cell] = f"{quoted(as_text(content))} is taken as {minutes:g} minutes."

    def remarks(self) -> list[str]:
        stray = {
            cell: f"{quoted(as_text(content), 200)} is not taken." for cell, content in self.unread.items()
        }
        return [f"{cell.name}: {remark}" for cell, remark in sorted((stray | self.faults).items())]


def _read_orig_sheet(cells: Contents) -> tuple[str, list[str], list[list[str]]]:
    """The key, the sources, and each source's translations."""
    header, *body = [[clean_text(as_text(cell)) for cell in row] for row in cells] or [[]]
    count = sum(bool(re.fullmatch(r"translation \d+", name_key(label))) for label in header)
    while body and not body[-1][0]:
        body.pop()
    texts = [row[1 : count + 1] for row in body]
    if not any(map(any, texts)):
        raise Refused("Its Orig sheet has no translations under the headers “Translation 1” and so on.")
    key = next((label.removeprefix(KEY_LABEL) for label in header if label.startswith(KEY_LABEL)), "")
    return key, [row[0] for row in body], texts


def _read_sheet(book: Spreadsheet, name: str, number: str, rubric: Rubric) -> tuple[FilledSheet, list[str]]:
    """An Edit sheet, read beside its Orig and Sent sheets, and remarks on its cells."""
    names = {name_key(sheet).replace(" ", ""): sheet for sheet in book.names}
    if f"orig{number}" not in names:
        raise Refused(f"There is no sheet Orig{number} to tell which texts it is about.")
    key, sources, texts = _read_orig_sheet(book.cells(names[f"orig{number}"]))
    edited = _EditSheet(book.cells(name), sources, texts, rubric)
    sent = {}
    if sent_name := names.get(f"sent{number}"):
        sent_entries = _EditSheet(book.cells(sent_name), sources, texts, rubric).entries
        sent = {field: entry.value for field, entry in sent_entries.items()}
    passage = passage_in(texts)
    columns = [list(column) for column in zip(*texts[passage.start : passage.stop], strict=True)]
    filled = FilledSheet(
        name,
        key,
        sources[passage.start : passage.stop],
        columns,
        edited.entries,
        sent,
        edited.score_cells,
        edited.untouched,
    )
    return filled, edited.remarks()


def read_workbook(book: Spreadsheet, rubric: Rubric) -> Bundle:
    bundle = Bundle("a rating workbook", [], {})
    problems = []
    for name in book.names:
        grid_name = GRID_NAME.fullmatch(name)
        if not grid_name:
            if not re.fullmatch(r"(orig|sent) ?\d+|guidelines", name_key(name)) and book.cells(name):
                bundle.remarks.append(f"The sheet {quoted(name)} is not read.")
            continue
        try:
            with at(name):
                sheet, remarks = _read_sheet(book, name, grid_name[1], rubric)
        except Refused as refusal:
            problems.append(f"{refusal} Nothing of it is taken.")
            continue
        warnings = [f"{name}, {remark}" for remark in remarks]
        bundle.remarks += warnings
        bundle.warnings += warnings
        bundle.sheets.append(sheet)
    if not bundle.sheets:
        raise Refused(problems[0])
    bundle.remarks += problems
    bundle.warnings += problems
    return bundle
