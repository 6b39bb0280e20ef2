"""How cells look where that changes what they say: number formats, and words that are struck out.

The library that reads the cells' values passes over both.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from annotation.common import limits
from annotation.exchange.formats.files import unpacking
from annotation.exchange.formats.tabular.number_formats import BUILT_IN, shown_number
from annotation.exchange.formats.tabular.table import MergedCells, column_letter
from annotation.exchange.formats.xml import markup
from annotation.exchange.formats.xml.markup import Element

ESCAPED_CHARACTER = re.compile("_x([0-9A-Fa-f]{4})_")
REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")


class Cell(NamedTuple):
    """Both count from 0."""

    row: int
    column: int

    @classmethod
    def called(cls, letters: str, number: str) -> "Cell":
        column = 0
        for letter in letters:
            column = 26 * column + ord(letter) - ord("A") + 1
        return cls(int(number) - 1, column - 1)

    @property
    def name(self) -> str:
        """Such as C12."""
        return f"{column_letter(self.column)}{self.row + 1}"


@dataclass
class SheetLooks:
    # What a formatted number shows, or None if that is not known.
    shown_numbers: dict[Cell, str | None] = field(default_factory=dict)
    # What is left of a text without its struck-out words.
    unstruck_texts: dict[Cell, str] = field(default_factory=dict)
    wholly_struck: list[Cell] = field(default_factory=list)
    merged: list[MergedCells] = field(default_factory=list)


class _Run(NamedTuple):
    text: str
    is_struck: bool


def _without_struck(runs: list[_Run]) -> str | None:
    """None if no word is struck out. The spaces on either side of one become a single space."""
    if not any(run.is_struck and run.text.strip() for run in runs):
        return None
    kept = ""
    follows_struck = False
    for text, is_struck in runs:
        if not is_struck:
            kept += text.lstrip(" ") if follows_struck and kept.endswith(" ") else text
        follows_struck = is_struck
    return kept


def _attribute(element: Element, name: str) -> str:
    """In whichever namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _is_struck(font: Element | None) -> bool:
    strike = None if font is None else font.find("{*}strike")
    return strike is not None and strike.get("val") not in ("0", "false")


def _unstruck_rich_text(text: Element) -> str | None:
    runs = []
    for run in text.iterfind("{*}r"):
        words = ESCAPED_CHARACTER.sub(lambda match: chr(int(match[1], 16)), run.findtext("{*}t") or "")
        runs.append(_Run(words, _is_struck(run.find("{*}rPr"))))
    return _without_struck(runs)


class _Style(NamedTuple):
    # Empty for a format that shows a number as it is.
    number_format: str = ""
    is_struck: bool = False


class XlsxLooks:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def _elements(self, path: str, *names: str) -> Iterator[Element]:
        if path in self.archive.NameToInfo:
            with unpacking(), self.archive.open(path) as entry:
                yield from markup.walk(entry, names)

    def _mentions_strike(self, path: str) -> bool:
        """Far quicker than parsing the file to find none."""
        if path not in self.archive.NameToInfo:
            return False
        with unpacking(), self.archive.open(path) as entry:
            end_of_last = b""
            while chunk := entry.read(limits.MEGABYTE):
                searched = end_of_last + chunk
                if b"<strike" in searched or b":strike" in searched:
                    return True
                end_of_last = chunk[-6:]
        return False

    @cached_property
    def _sheet_paths(self) -> dict[str, str]:
        relations = self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
        return {
            sheet.get("name"): posixpath.join("/xl", targets.get(_attribute(sheet, "id"), "")).lstrip("/")
            for sheet in self._elements("xl/workbook.xml", "sheet")
        }

    @cached_property
    def _styles(self) -> dict[str, _Style]:
        """Only those that matter, by the number that a cell names."""
        codes = {str(number): code for number, code in BUILT_IN.items()}
        struck_fonts: set[str] = set()
        styles = {}
        for part in self._elements("xl/styles.xml", "numFmts", "fonts", "cellXfs"):
            if markup.name_of(part) == "numFmts":
                codes |= {entry.get("numFmtId"): entry.get("formatCode", "") for entry in part}
            elif markup.name_of(part) == "fonts":
                struck_fonts = {str(number) for number, font in enumerate(part) if _is_struck(font)}
            else:
                for number, entry in enumerate(part):
                    code = codes.get(entry.get("numFmtId"), "")
                    number_format = "" if code.lower() in ("general", "@") else code
                    styles[str(number)] = _Style(number_format, entry.get("fontId") in struck_fonts)
        return {number: style for number, style in styles.items() if any(style)}

    @cached_property
    def _unstruck_shared_texts(self) -> dict[str, str]:
        path = "xl/sharedStrings.xml"
        if not self._mentions_strike(path):
            return {}
        texts = map(_unstruck_rich_text, self._elements(path, "si"))
        return {str(number): text for number, text in enumerate(texts) if text is not None}

    def _cells(self, path: str) -> Iterator[tuple[Cell, Element]]:
        """A row or cell that does not say where it stands follows the one before."""
        row_index = -1
        for row in self._elements(path, "row"):
            stated_row = row.get("r", "")
            row_index = int(stated_row) - 1 if stated_row.isdecimal() else row_index + 1
            cell = Cell(row_index, -1)
            for element in row:
                reference = REFERENCE.fullmatch(element.get("r", ""))
                cell = Cell.called(*reference.groups()) if reference else Cell(row_index, cell.column + 1)
                if len(element):
                    yield cell, element

    def of_sheet(self, name: str, values: list[list[object]]) -> SheetLooks:
        looks = SheetLooks()
        path = self._sheet_paths.get(name, "")
        if not (self._styles or self._unstruck_shared_texts or self._mentions_strike(path)):
            return looks
        for cell, element in self._cells(path):
            if not (0 <= cell.row < len(values) and cell.column < len(values[cell.row])):
                continue
            value = values[cell.row][cell.column]
            style = self._styles.get(element.get("s", "0"), _Style())
            unstruck = None
            if element.get("t") == "s":
                unstruck = self._unstruck_shared_texts.get(element.findtext("{*}v"))
            elif (inline_text := element.find("{*}is")) is not None:
                unstruck = _unstruck_rich_text(inline_text)
            if unstruck is not None:
                looks.unstruck_texts[cell] = unstruck
            elif style.is_struck and value != "":
                looks.wholly_struck.append(cell)
            if style.number_format and type(value) in (int, float):
                looks.shown_numbers[cell] = shown_number(float(str(value)), style.number_format)
        return looks


def repeats(element: Element, what: str, how: str = "repeated") -> int:
    """How many rows or columns an element of an ODS sheet stands for, or has “spanned”."""
    stated = _attribute(element, f"number-{what}-{how}")
    return int(stated[:12]) if stated.isdecimal() else 1


class OdsLooks:
    """An ODS file holds what each cell shows beside its value."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self._struck_styles: set[str] = set()

    def _runs(self, element: Element, *, is_struck: bool = False) -> Iterator[_Run]:
        is_struck = is_struck or _attribute(element, "style-name") in self._struck_styles
        spacing = {"s": " ", "tab": "\t", "line-break": "\n"}.get(markup.name_of(element))
        yield _Run(spacing or element.text or "", is_struck)
        for child in element:
            yield from self._runs(child, is_struck=is_struck)
            yield _Run(child.tail or "", is_struck)

    def _note_cell(self, looks: SheetLooks, cell: Cell, element: Element) -> None:
        height = repeats(element, "rows", "spanned")
        width = repeats(element, "columns", "spanned")
        if height * width > 1:
            looks.merged.append(
                MergedCells(range(cell.row, cell.row + height), range(cell.column, cell.column + width))
            )
        runs = []
        for paragraph in element.iterfind("{*}p"):
            runs += [*self._runs(paragraph), _Run("\n", False)]
        if _attribute(element, "value-type") in ("float", "percentage", "currency"):
            looks.shown_numbers[cell] = "".join(run.text for run in runs).strip() or None
        elif (unstruck := _without_struck(runs[:-1])) is not None:
            looks.unstruck_texts[cell] = unstruck
        elif _attribute(element, "style-name") in self._struck_styles:
            looks.wholly_struck.append(cell)

    def _note_row(self, looks: SheetLooks, row: Element, first_row: int) -> None:
        first_column = 0
        for element in row:
            columns = range(first_column, first_column + repeats(element, "columns"))
            first_column = columns.stop
            if not len(element):
                continue
            for row_index in range(first_row, first_row + repeats(row, "rows")):
                for column in columns:
                    self._note_cell(looks, Cell(row_index, column), element)

    @cached_property
    def _sheets(self) -> dict[str, SheetLooks]:
        sheets = {}
        looks = SheetLooks()
        row_index = 0
        with unpacking(), self.archive.open("content.xml") as entry:
            for element in markup.walk(entry, ("style", "table", "table-row")):
                if markup.name_of(element) == "style":
                    lines = {_attribute(properties, "text-line-through-style") for properties in element}
                    if lines - {"", "none"}:
                        self._struck_styles.add(_attribute(element, "name"))
                elif markup.name_of(element) == "table":
                    sheets[_attribute(element, "name")] = looks
                    looks = SheetLooks()
                    row_index = 0
                else:
                    self._note_row(looks, element, row_index)
                    row_index += repeats(element, "rows")
        return sheets

    def of_sheet(self, name: str, values: list[list[object]]) -> SheetLooks:
        return self._sheets.get(name, SheetLooks())
