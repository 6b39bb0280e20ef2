"""The ORT study's rating workbook: where things stand in it.

EditN is the grid and OrigN has the untouched texts. Ours add a hidden SentN where there was work to send
along, so that what the rater changed in Excel can be told from what they changed in the browser since.
"""

from annotation.exchange.formats.bundle import WorkbookField
from annotation.exchange.formats.tabular.cell_looks import Cell
from annotation.projects.rubric import Rubric
from annotation.rating.grid.field_keys import FieldKind

TOTAL_LABEL = "Document rating"
MINUTES_LABEL = "Document time (minutes)"
KEY_LABEL = "Ortolan "
# Stands for a system's empty output, which is to be rated. A blank cell is a gap.
EMPTY_OUTPUT = "[empty output]"


def block_width(rubric: Rubric) -> int:
    """Each translation has a column for its text, and then one for each category."""
    return 1 + len(rubric.keys)


def header_of(translation_count: int, rubric: Rubric) -> list[str]:
    header = ["Source"]
    for index in range(translation_count):
        header.append(f"Translation {index + 1}")
        header += [f"T{index} {category.label}" for category in rubric.categories]
    return [*header, "Comments"]


def labels_of(sources: list[str]) -> list[str]:
    """The first column."""
    return ["Source", *sources, "", TOTAL_LABEL, MINUTES_LABEL]


def passage_in(texts: list[list[str]]) -> range:
    """The indexes of the segments to rate. `texts` has a row per segment, which is blank for context."""
    rated = [index for index, row in enumerate(texts) if any(row)]
    return range(rated[0], rated[-1] + 1)


def cells_of(texts: list[list[str]], rubric: Rubric) -> dict[WorkbookField, Cell]:
    width = block_width(rubric)
    text_columns = [1 + column * width for column in range(len(texts[0]))]
    comment_column = 1 + len(text_columns) * width
    total_row = len(texts) + 2
    cells = {WorkbookField(FieldKind.MINUTES): Cell(total_row + 1, 1)}
    for segment, index in enumerate(passage_in(texts)):
        row = index + 1
        cells[WorkbookField(FieldKind.COMMENT, segment)] = Cell(row, comment_column)
        for column, text_column in enumerate(text_columns):
            if not texts[index][column]:
                continue
            cells[WorkbookField(FieldKind.EDIT, segment, column)] = Cell(row, text_column)
            for score_column, category in enumerate(rubric.keys, text_column + 1):
                cells[WorkbookField(FieldKind.SCORE, segment, column, category)] = Cell(row, score_column)
    for column, text_column in enumerate(text_columns):
        for score_column, category in enumerate(rubric.keys, text_column + 1):
            cells[WorkbookField(FieldKind.TOTAL, column=column, category=category)] = Cell(
                total_row, score_column
            )
    return cells


def as_cell_text(text: str | None) -> str:
    """For a translation's text, or for None where it has a gap."""
    return EMPTY_OUTPUT if text == "" else text or ""


def from_cell_text(cell_text: str) -> str:
    return "" if cell_text == EMPTY_OUTPUT else cell_text
