"""Writing a rating workbook for a rater to fill in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO, Any

from annotation.exchange.formats.bundle import WorkbookField
from annotation.exchange.formats.workbook.layout import (
    EMPTY_OUTPUT,
    KEY_LABEL,
    MINUTES_LABEL,
    TOTAL_LABEL,
    block_width,
    cells_of,
    header_of,
)
from annotation.projects.rubric import Rubric
from annotation.rating.grid.field_keys import SCORE_KINDS, FieldKind

TEXT_WIDTH = 42
SCORE_WIDTH = 4.5
LINE_HEIGHT = 15
HIGHEST_ROW = 409
TINTS = ("#eaf3fb", "#fdf3e1", "#e8f5ee", "#f8ecf3", "#f1eefa", "#f3f3e6")


@dataclass
class BlankSheet:
    key: str
    # The whole document.
    sources: list[str]
    texts: list[list[str]]
    # What the rater has entered so far.
    values: Mapping[WorkbookField, float | str]


class _Styles:
    def __init__(self, book: Any, directions: tuple[str, str]) -> None:
        source, target = ({"reading_order": 2 if direction == "rtl" else 1} for direction in directions)
        # As text, so that a line which starts with a dash is not taken for a formula.
        text = {"text_wrap": True, "valign": "top", "num_format": "@"}
        box = {"border": 1, "border_color": "#c8c8c8", "locked": False}
        self.plain = book.add_format(text)
        self.source = book.add_format(text | source)
        self.context = book.add_format(text | source | {"font_color": "#666666", "italic": True})
        self.label = book.add_format({"bold": True})
        self.upright = book.add_format({"bold": True, "rotation": 90, "align": "center"})
        self.comment = book.add_format(text | box)
        self.texts = [book.add_format(text | box | target | {"bg_color": tint}) for tint in TINTS]
        self.scores = [
            book.add_format(box | {"bg_color": tint, "align": "center", "valign": "top"}) for tint in TINTS
        ]


def _write(sheet: Any, row: int, column: int, value: float | str | None, style: Any) -> None:
    if value in (None, ""):
        sheet.write_blank(row, column, value, style)
    elif isinstance(value, str):
        sheet.write_string(row, column, value, style)
    else:
        sheet.write_number(row, column, value, style)


def _write_labels(sheet: Any, blank: BlankSheet, rubric: Rubric, styles: _Styles) -> None:
    """The header and the first column."""
    for column, label in enumerate(header_of(len(blank.texts[0]), rubric)):
        is_text = column == 0 or column % block_width(rubric) == 1
        sheet.set_column(column, column, TEXT_WIDTH if is_text else SCORE_WIDTH)
        _write(sheet, 0, column, label, styles.label if is_text else styles.upright)
    sheet.set_row(0, 7 * max(len(category.label) + 4 for category in rubric.categories))
    for row, (source, texts) in enumerate(zip(blank.sources, blank.texts, strict=True), 1):
        _write(sheet, row, 0, source, styles.source if any(texts) else styles.context)
        lines = max(len(text) // (TEXT_WIDTH - 4) + text.count("\n") + 1 for text in (source, *texts))
        sheet.set_row(row, min(HIGHEST_ROW, LINE_HEIGHT * lines + 4))
    for row, label in enumerate((TOTAL_LABEL, MINUTES_LABEL), len(blank.sources) + 2):
        _write(sheet, row, 0, label, styles.label)


def _allow_only_scores(sheet: Any, row: int, first_column: int, rubric: Rubric) -> None:
    rule = {
        "validate": "decimal",
        "criteria": "between",
        "minimum": rubric.lowest,
        "maximum": rubric.highest,
        "error_message": f"A score is a number from {rubric.lowest} (worst) to {rubric.highest} (best).",
    }
    sheet.data_validation(row, first_column, row, first_column + len(rubric.keys) - 1, rule)


def _write_grid(sheet: Any, blank: BlankSheet, rubric: Rubric, styles: _Styles) -> None:
    _write_labels(sheet, blank, rubric, styles)
    for field, (row, column) in cells_of(blank.texts, rubric).items():
        value = blank.values.get(field)
        if field.kind == FieldKind.EDIT:
            text = blank.texts[row - 1][field.column] if value is None else value
            _write(sheet, row, column, text, styles.texts[field.column])
        elif field.kind == FieldKind.COMMENT:
            _write(sheet, row, column, value, styles.comment)
        else:
            _write(sheet, row, column, value, styles.scores[field.column])
        if field.kind in SCORE_KINDS and field.category == rubric.keys[0]:
            _allow_only_scores(sheet, row, column, rubric)
    sheet.freeze_panes(1, 1)


def _write_untouched(sheet: Any, blank: BlankSheet, styles: _Styles) -> None:
    count = len(blank.texts[0])
    sheet.set_column(0, count, TEXT_WIDTH)
    header = ["Source", *(f"Translation {index + 1}" for index in range(count)), KEY_LABEL + blank.key]
    for column, label in enumerate(header):
        _write(sheet, 0, column, label, styles.label)
    for row, (source, texts) in enumerate(zip(blank.sources, blank.texts, strict=True), 1):
        for column, text in enumerate([source, *texts]):
            _write(sheet, row, column, text, styles.plain)
    key_column = count + 1
    sheet.set_column(key_column, key_column, None, None, {"hidden": True})
    sheet.protect()


def _write_guidelines(sheet: Any, rubric: Rubric, guidelines: str, styles: _Styles) -> None:
    sheet.set_column(0, 0, 120)
    instructions = (
        f"Fill in each Edit sheet: scores from {rubric.lowest} (worst) to {rubric.highest} (best), "
        "your edits over the translations, the rating of the whole and the minutes. "
        f"Where a text reads {EMPTY_OUTPUT}, the translation is empty: score it as such. "
        "Leave the Orig sheets as they are."
    )
    lines = [instructions, "", *rubric.to_lines().split("\n"), "", *guidelines.split("\n")]
    for row, line in enumerate(lines):
        _write(sheet, row, 0, line, styles.plain)


def write_workbook(
    file: IO[bytes], sheets: list[BlankSheet], rubric: Rubric, guidelines: str, directions: tuple[str, str]
) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file) as book:
        styles = _Styles(book, directions)
        for number, blank in enumerate(sheets, 1):
            _write_grid(book.add_worksheet(f"Edit{number}"), blank, rubric, styles)
            _write_untouched(book.add_worksheet(f"Orig{number}"), blank, styles)
            if blank.values:
                sent = book.add_worksheet(f"Sent{number}")
                _write_grid(sent, blank, rubric, styles)
                sent.very_hidden()
        _write_guidelines(book.add_worksheet("Guidelines"), rubric, guidelines, styles)
