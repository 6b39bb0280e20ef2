"""A spreadsheet's merged cells, of which only the first holds the value."""

from annotation.common.errors import BadInput
from annotation.common.phrasing import listed
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.tabular.layout import MEASURES, Layout, Shape
from annotation.exchange.formats.tabular.table import FileTable, MergedCells, cell

TEXTS = (ColumnRole.TRANSLATION, ColumnRole.OUTPUT)


def _with_value(table: FileTable, header_row: int) -> list[MergedCells]:
    return [
        merged
        for merged in table.merged
        if header_row <= merged.rows[0] < len(table.rows)
        and cell(table.rows[merged.rows[0]], merged.columns[0])
    ]


def fill_merged_cells(table: FileTable, header_row: int) -> None:
    """Gives each row the value that it shows."""
    tall = [merged for merged in _with_value(table, header_row) if len(merged.rows) > 1]
    if not tall:
        return
    rows = [list(row) for row in table.rows]
    for merged in tall:
        column = merged.columns[0]
        first, *others = rows[merged.rows.start : merged.rows.stop]
        for row in others:
            row[column] = first[column]
    table.rows = rows
    table.remarks.append(
        f"Merged cells count for each of their rows: {listed(merged.name for merged in tall)}."
    )


def _cannot_be_shared(merged: MergedCells, table: FileTable, layout: Layout) -> bool:
    roles = {column.index: column.role for column in layout.columns}
    role = roles.get(merged.columns[0])
    if role in (*TEXTS, *MEASURES) and any(
        column.index in merged.columns[1:] for column in layout.having(role)
    ):
        return True
    rows = table.rows[merged.rows.start : merged.rows.stop]
    if len(rows) == 1:
        return False
    if role in TEXTS:
        keys = layout.having(ColumnRole.SOURCE, ColumnRole.SEGMENT)
        return any(cell(row, key.index) != cell(rows[0], key.index) for row in rows for key in keys)
    return role in MEASURES or (role == ColumnRole.SOURCE and layout.shape == Shape.WIDE)


def check_merged_cells(table: FileTable, layout: Layout) -> None:
    """Rows may share a name or, in a long table, a source. Segments cannot share a text or a score."""
    for merged in _with_value(table, layout.header_row or 0):
        if _cannot_be_shared(merged, table, layout):
            raise BadInput(
                f"cells {merged.name}",
                "They are merged, so it is not clear what belongs to each. Unmerge them and fill in each.",
            )
