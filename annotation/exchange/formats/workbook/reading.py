"""Reading a rating workbook as a rater sends it back. What is not certain is listed, and never guessed."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from typing import Any

from annotation.common.cleaning import clean_text
from annotation.common.errors import Refused
from annotation.common.phrasing import quoted
from annotation.common.sameness import comparable, name_key
from annotation.exchange.formats.bundle import Bundle, FilledSheet, WorkbookField, at
from annotation.exchange.formats.tabular.layout import column_letter
from annotation.exchange.formats.tabular.spreadsheet import Spreadsheet, as_text
from annotation.exchange.formats.workbook.layout import KEY_LABEL, cells_of, header_of, labels_of
from annotation.projects.rubric import Rubric

GRID_NAME = re.compile(r"\s*edit\s*(\d+)\s*", re.IGNORECASE)
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
# Words beside a number that show that it is not minutes.
OTHER_UNITS = re.compile(
    r"(?<![^\W\d])(h|hr|hrs|hod|hodin\w*|hours?|heures?|horas?|std|stunden?|s|sec\w*|sek\w*)\b"
)
MOST_MINUTES = 100_000
# How many columns from its cell the time may have been put.
NEARBY = 3

Cells = list[list[Any]]


def is_rating_workbook(book: Spreadsheet) -> bool:
    return any(map(GRID_NAME.fullmatch, book.names)) and any(
        name_key(each).startswith("orig") for each in book.names
    )


def _align(expected: Sequence[str], found: Sequence[str]) -> dict[int, int]:
    """Where each expected row or column now stands, after any that were inserted, deleted or moved.

    One whose label was typed over is known by its neighbours, if nothing has shifted between them.
    """
    expected, found = (list(map(name_key, each)) for each in (expected, found))
    counts, places = (Counter(expected), Counter(found)), {label: index for index, label in enumerate(found)}
    known = {
        index: places[label]
        for index, label in enumerate(expected)
        if label and counts[0][label] == counts[1][label] == 1
    }
    if 2 * len(known) < sum(count == 1 for count in counts[0].values()) - 2:
        return {}
    anchors, taken = sorted(known), set(known.values())
    for index, label in enumerate(expected):
        if index not in known:
            near = bisect(anchors, index)
            shifts = {known[each] - each for each in anchors[max(0, near - 1) : near + 1]} or {0}
            if len(shifts) > 1:
                shifts = {
                    each for each in shifts if label and found[index + each : index + each + 1] == [label]
                }
            if len(shifts) == 1 and (place := index + shifts.pop()) not in taken and place >= 0:
                known[index] = place
                taken.add(place)
    return known


def _is_number(cell: Any) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _score(cell: Any, rubric: Rubric) -> float:
    if isinstance(cell, str) and NUMBER.fullmatch(cell.strip()):
        cell = float(cell.replace(",", "."))
    if not _is_number(cell):
        raise Refused(f"{quoted(as_text(cell))} is not a score.")
    return rubric.clean_score(cell)


def _minutes(cell: Any) -> float | None:
    if (
        isinstance(cell, str)
        and len(numbers := NUMBER.findall(cell)) == 1
        and not OTHER_UNITS.search(cell.lower())
    ):
        # Three digits after a mark could be thousands.
        cell = None if re.search(r"[.,]\d{3}", numbers[0]) else float(numbers[0].replace(",", "."))
    return float(cell) if _is_number(cell) and 0 <= cell <= MOST_MINUTES else None


class _Grid:
    """What one Edit sheet holds. Cells are taken out of `left` as they are understood."""

    def __init__(self, cells: Cells, sources: list[str], texts: list[list[str]], rubric: Rubric) -> None:
        self.entries: dict[WorkbookField, tuple[float | str, str]] = {}
        self.score_cells: dict[WorkbookField, str] = {}
        self.faults: dict[tuple[int, int], str] = {}
        self.left = {
            (row, column): cell
            for row, own in enumerate(cells)
            for column, cell in enumerate(own)
            if cell != "" and not (isinstance(cell, str) and cell.isspace())
        }
        labels, header = labels_of(sources), header_of(len(texts[0]), rubric)
        rows = _align(labels, [as_text(row[0]) if row else "" for row in cells])
        top = rows.get(0, 0)
        columns = _align(header, list(map(as_text, cells[top])) if cells[top:] else [])
        if not rows or not columns:
            raise Refused("Its rows or its columns are not those of its Orig sheet and the project's rubric.")
        expected = [((row, columns.get(0, 0)), labels[index]) for index, row in rows.items()]
        place: tuple[int, int] | None
        for place, label in [
            *expected,
            *(((top, column), header[index]) for index, column in columns.items()),
        ]:
            if comparable(as_text(self.left.get(place, ""))).casefold() == name_key(label):
                self.left.pop(place, None)
        for field, (row, column) in cells_of(texts, rubric).items():
            place = (rows[row], columns[column]) if row in rows and column in columns else None
            if field[0] in ("score", "total"):
                self.score_cells[field] = _name(place) if place else "a row or column that is gone"
            if place and field[0] != "minutes":
                original = texts[row - 1][int(field[2])] if field[0] == "edit" else ""
                self._take(field, place, original, rubric)
        self._take_minutes(rows.get(len(labels) - 1), columns.get(1, 1))

    def _take(self, field: WorkbookField, place: tuple[int, int], original: str, rubric: Rubric) -> None:
        cell = self.left.pop(place, "")
        try:
            if field[0] in ("score", "total"):
                if cell != "":
                    self.entries[field] = _score(cell, rubric), _name(place)
            elif (text := clean_text(as_text(cell))).strip() != original.strip():
                if field[0] == "edit" and type(cell) is not str:
                    raise Refused(
                        f"{quoted(text)} stands in place of a translation, and is not taken for an edit."
                    )
                self.entries[field] = text, _name(place)
        except Refused as refusal:
            self.faults[place] = str(refusal)

    def _take_minutes(self, row: int | None, column: int) -> None:
        if row is None:
            return
        near = [(row, column)] if (row, column) in self.left else []
        near = near or [
            each for each in self.left if 0 <= each[0] - row <= 1 and abs(each[1] - column) <= NEARBY
        ]
        found = {place: minutes for place in near if (minutes := _minutes(self.left[place])) is not None}
        if len(set(found.values())) == 1:
            place, minutes = next(iter(found.items()))
            self.entries["minutes",] = minutes, _name(place)
            for each in found:
                if (cell := self.left.pop(each)) != minutes or each != (row, column):
                    self.faults[each] = f"{quoted(as_text(cell))} is taken as {minutes:g} minutes."

    def remarks(self) -> list[str]:
        stray = {place: f"{quoted(as_text(cell), 200)} is not taken." for place, cell in self.left.items()}
        return [f"{_name(place)}: {text}" for place, text in sorted((stray | self.faults).items())]


def _name(place: tuple[int, int]) -> str:
    return f"{column_letter(place[1])}{place[0] + 1}"


def _untouched(cells: Cells) -> tuple[str, list[str], list[list[str]]]:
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


def read_workbook(book: Spreadsheet, rubric: Rubric) -> Bundle:
    bundle = Bundle("a rating workbook", [], {})
    names = {name_key(name).replace(" ", ""): name for name in book.names}
    problems = []
    for name in book.names:
        if not (found := GRID_NAME.fullmatch(name)):
            if not re.fullmatch(r"(orig|sent) ?\d+|guidelines", name_key(name)) and book.cells(name):
                bundle.remarks.append(f"The sheet {quoted(name)} is not read.")
            continue
        try:
            with at(name):
                if f"orig{found[1]}" not in names:
                    raise Refused(f"There is no sheet Orig{found[1]} to tell which texts it is about.")
                key, sources, texts = _untouched(book.cells(names[f"orig{found[1]}"]))
                grid = _Grid(book.cells(name), sources, texts, rubric)
                earlier = names.get(f"sent{found[1]}")
                sent = _Grid(book.cells(earlier), sources, texts, rubric).entries if earlier else {}
        except Refused as refusal:
            problems.append(f"{refusal} Nothing of it is taken.")
            continue
        bundle.remarks += [f"{name}, {remark}" for remark in grid.remarks()]
        rated = [index for index, row in enumerate(texts) if any(row)]
        passage = slice(rated[0], rated[-1] + 1)
        columns = [list(each) for each in zip(*texts[passage], strict=True)]
        values = {field: value for field, (value, _) in sent.items()}
        bundle.sheets.append(
            FilledSheet(name, key, sources[passage], columns, grid.entries, values, grid.score_cells)
        )
    if not bundle.sheets:
        raise Refused(problems[0])
    bundle.remarks += problems
    return bundle
