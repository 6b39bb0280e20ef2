"""Fitting a table to the page of a LaTeX article, by a generous guess at the width of its text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

# In points, of the standard article class at 10 pt. Larger sizes have wider lines in proportion.
LINE_WIDTH = 345
# Leaves room for the header and a long caption.
LINES_ON_A_PAGE = 36
INTERVAL_SIZE = 6
# In ems. Text is wrapped to the first of these at which the table fits.
TEXT_WIDTHS = (24, 14, 10)
NARROW = frozenset(" .,:;'’!()[]ijlft")
WIDE = frozenset("mw%&@−+<>_")


class Font(NamedTuple):
    command: str
    # Small fonts are drawn wider than their size, so this is the width of an em.
    em: float
    # On each side of a column, in points.
    padding: int


FONTS = (Font("small", 9.3, 5), Font("footnotesize", 8.5, 3))


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    is_number: bool = False


def _ems(text: str) -> float:
    def width(character: str) -> float:
        if character in NARROW:
            return 0.39
        if character in "MW":
            return 1.05
        if character in WIDE or character.isupper() or not character.isascii():
            return 0.85
        return 0.5 if character.isdigit() else 0.56

    return sum(map(width, text))


def _wrapped(text: str, ems: float) -> list[str]:
    """At spaces, and inside a word only where that is longer than a line."""
    lines = [""]
    for word in text.split():
        if lines[-1] and _ems(f"{lines[-1]} {word}") <= ems:
            lines[-1] += f" {word}"
            continue
        if lines[-1]:
            lines.append("")
        for character in word:
            if lines[-1] and _ems(lines[-1] + character) > ems:
                lines.append("")
            lines[-1] += character
    return lines


def _figure_ems(cell: Cell, font: Font) -> float:
    return max(_ems(cell.text), _ems(cell.interval) * INTERVAL_SIZE * 1.15 / font.em)


@dataclass(frozen=True)
class Layout:
    font: Font
    # Of each column, in ems.
    widths: list[float]

    def lines_of(self, cell: Cell, column: int) -> list[str]:
        return _wrapped(cell.text, self.widths[column])

    def points(self, columns: list[int]) -> float:
        text = self.font.em * sum(self.widths[column] for column in columns)
        return text + 2 * self.font.padding * (len(columns) - 1)

    @property
    def column_blocks(self) -> list[list[int]]:
        """The columns of each part. Every part repeats the first, which names the rows."""
        blocks = [[0]]
        for column in range(1, len(self.widths)):
            if len(blocks[-1]) > 1 and self.points([*blocks[-1], column]) > LINE_WIDTH:
                blocks.append([0])
            blocks[-1].append(column)
        return blocks

    def pages(self, rows: list[list[Cell]]) -> Iterator[list[list[Cell]]]:
        page: list[list[Cell]] = []
        lines = 0
        for row in rows:
            height = max(
                len(self.lines_of(cell, column)) + bool(cell.interval) for column, cell in enumerate(row)
            )
            if page and lines + height > LINES_ON_A_PAGE:
                yield page
                page = []
                lines = 0
            page.append(row)
            lines += height
        yield page


def _layout(header: list[Cell], rows: list[list[Cell]], font: Font, text_ems: float) -> Layout:
    widths = []
    for title, *cells in zip(header, *rows, strict=True):
        longest_word = max(map(_ems, title.text.split()), default=0)
        needs = [
            _figure_ems(cell, font) if cell.is_number else min(_ems(cell.text), text_ems) for cell in cells
        ]
        widths.append(max(min(longest_word, text_ems), *needs))
    return Layout(font, widths)


def fit(header: list[Cell], rows: list[list[Cell]]) -> Layout:
    """The roomiest layout that needs the fewest parts."""
    layouts = [_layout(header, rows, font, text_ems) for text_ems in TEXT_WIDTHS for font in FONTS]
    return min(layouts, key=lambda layout: len(layout.column_blocks))


def _parts(header: list[Cell], rows: list[list[Cell]]) -> int:
    layout = fit(header, rows)
    return len(layout.column_blocks) * len(list(layout.pages(rows)))


def in_fewest_parts(header: list[Cell], rows: list[list[Cell]]) -> tuple[list[Cell], list[list[Cell]]]:
    """A table of figures is turned on its side, if it then needs fewer parts."""
    if len(header) < 2 or not all(title.is_number for title in header[1:]):
        return header, rows
    turned_header = [Cell(""), *(Cell(row[0].text, is_number=True) for row in rows)]
    turned_rows = [
        [Cell(title.text), *figures] for title, *figures in list(zip(header, *rows, strict=True))[1:]
    ]
    if _parts(turned_header, turned_rows) < _parts(header, rows):
        return turned_header, turned_rows
    return header, rows
