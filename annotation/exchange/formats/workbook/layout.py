"""The ORT study's rating workbook: where things stand in it, and writing one.

EditN is the grid and OrigN has the untouched texts. Ours add a hidden SentN where there was work to send
along, so that what the rater changed in Excel can be told from what they changed in the browser since.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO, Any

from annotation.exchange.formats.bundle import WorkbookField
from annotation.projects.rubric import Rubric

TOTAL_LABEL = "Document rating"
MINUTES_LABEL = "Document time (minutes)"
KEY_LABEL = "Ortolan "
TEXT_WIDTH = 42
LINE_HEIGHT = 15
HIGHEST_ROW = 409
TINTS = ("#eaf3fb", "#fdf3e1", "#e8f5ee", "#f8ecf3", "#f1eefa", "#f3f3e6")


def header_of(column_count: int, rubric: Rubric) -> list[str]:
    labels = [
        label
        for number in range(column_count)
        for label in (f"Translation {number + 1}", *(f"T{number} {each.label}" for each in rubric.categories))
    ]
    return ["Source", *labels, "Comments"]


def labels_of(sources: list[str]) -> list[str]:
    """The first column."""
    return ["Source", *sources, "", TOTAL_LABEL, MINUTES_LABEL]


def cells_of(texts: list[list[str]], rubric: Rubric) -> dict[WorkbookField, tuple[int, int]]:
    """The row and column of every field. `texts` has a row per segment of the document, blank for context."""
    rated, width = [index for index, row in enumerate(texts) if any(row)], len(rubric.keys) + 1
    count, total_row = len(texts[0]), len(texts) + 2
    cells: dict[WorkbookField, tuple[int, int]] = {("minutes",): (total_row + 1, 1)}
    for segment, index in enumerate(range(rated[0], rated[-1] + 1)):
        cells["comment", segment] = index + 1, 1 + count * width
        for column in (each for each in range(count) if texts[index][each]):
            cells["edit", segment, column] = index + 1, 1 + column * width
            for offset, key in enumerate(rubric.keys, 2):
                cells["score", segment, column, key] = index + 1, column * width + offset
    for column in range(count):
        for offset, key in enumerate(rubric.keys, 2):
            cells["total", column, key] = total_row, column * width + offset
    return cells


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
        source, target = ({"reading_order": 2 if each == "rtl" else 1} for each in directions)
        # As text, so that a line which starts with a dash is not taken for a formula.
        text = {"text_wrap": True, "valign": "top", "num_format": "@"}
        box = {"border": 1, "border_color": "#c8c8c8", "locked": False}
        self.plain, self.source = book.add_format(text), book.add_format(text | source)
        self.context = book.add_format(text | source | {"font_color": "#666666", "italic": True})
        self.label = book.add_format({"bold": True})
        self.upright = book.add_format({"bold": True, "rotation": 90, "align": "center"})
        self.comment = book.add_format(text | box)
        self.texts = [book.add_format(text | box | target | {"bg_color": each}) for each in TINTS]
        self.scores = [
            book.add_format(box | {"bg_color": each, "align": "center", "valign": "top"}) for each in TINTS
        ]


def _write(sheet: Any, row: int, column: int, value: float | str | None, style: Any = None) -> None:
    method = sheet.write_string if isinstance(value, str) else sheet.write_number
    (sheet.write_blank if value in (None, "") else method)(row, column, value, style)


def _write_grid(sheet: Any, blank: BlankSheet, rubric: Rubric, styles: _Styles) -> None:
    header, width = header_of(len(blank.texts[0]), rubric), len(rubric.keys) + 1
    for column, label in enumerate(header):
        is_text = column == 0 or column % width == 1
        sheet.set_column(column, column, TEXT_WIDTH if is_text else 4.5)
        _write(sheet, 0, column, label, styles.label if is_text else styles.upright)
    sheet.set_row(0, 7 * max(len(each.label) + 4 for each in rubric.categories))
    for row, (source, texts) in enumerate(zip(blank.sources, blank.texts, strict=True), 1):
        _write(sheet, row, 0, source, styles.source if any(texts) else styles.context)
        lines = max(len(text) // (TEXT_WIDTH - 4) + text.count("\n") + 1 for text in (source, *texts))
        sheet.set_row(row, min(HIGHEST_ROW, LINE_HEIGHT * lines + 4))
    for row, label in enumerate((TOTAL_LABEL, MINUTES_LABEL), len(blank.sources) + 2):
        _write(sheet, row, 0, label, styles.label)
    scored = []
    for field, (row, column) in cells_of(blank.texts, rubric).items():
        number, value = (column - 1) // width, blank.values.get(field)
        if field[0] == "edit":
            _write(
                sheet,
                row,
                column,
                blank.texts[row - 1][number] if value is None else value,
                styles.texts[number],
            )
        else:
            _write(
                sheet, row, column, value, styles.comment if field[0] == "comment" else styles.scores[number]
            )
        if field[0] in ("score", "total") and field[-1] == rubric.keys[0]:
            scored.append((row, column))
    for row, column in scored:
        sheet.data_validation(
            row,
            column,
            row,
            column + width - 2,
            {
                "validate": "decimal",
                "criteria": "between",
                "minimum": rubric.lowest,
                "maximum": rubric.highest,
                "error_message": f"A score is a number from {rubric.lowest} (worst) to {rubric.highest} "
                "(best).",
            },
        )
    sheet.freeze_panes(1, 1)


def write_workbook(
    file: IO[bytes], sheets: list[BlankSheet], rubric: Rubric, guidelines: str, directions: tuple[str, str]
) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file) as book:
        styles = _Styles(book, directions)
        for number, blank in enumerate(sheets, 1):
            _write_grid(book.add_worksheet(f"Edit{number}"), blank, rubric, styles)
            untouched, count = book.add_worksheet(f"Orig{number}"), len(blank.texts[0])
            untouched.set_column(0, count, TEXT_WIDTH)
            header = ["Source", *(f"Translation {each + 1}" for each in range(count)), KEY_LABEL + blank.key]
            for row, texts in enumerate(
                [header, *([one, *other] for one, other in zip(blank.sources, blank.texts, strict=True))]
            ):
                for column, text in enumerate(texts):
                    _write(untouched, row, column, text, styles.plain if row else styles.label)
            untouched.set_column(count + 1, count + 1, None, None, {"hidden": True})
            untouched.protect()
            if blank.values:
                _write_grid(sent := book.add_worksheet(f"Sent{number}"), blank, rubric, styles)
                sent.very_hidden()
        guide = book.add_worksheet("Guidelines")
        guide.set_column(0, 0, 120)
        how = (
            f"Fill in each Edit sheet: scores from {rubric.lowest} (worst) to {rubric.highest} (best), "
            "your edits "
            "over the translations, the rating of the whole and the minutes. "
            "Leave the Orig sheets as they are."
        )
        for row, text in enumerate([how, "", *rubric.to_lines().split("\n"), "", *guidelines.split("\n")]):
            _write(guide, row, 0, text, styles.plain)
