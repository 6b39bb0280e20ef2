"""A table with a row per segment and a column per translation."""

from collections import Counter
from collections.abc import Hashable

from annotation.exchange.formats.bundle import Bundle, FileJudgement, FileSegment, at
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.tabular.documents import (
    SegmentRow,
    add_note,
    group_into_documents,
    segment_rows,
)
from annotation.exchange.formats.tabular.layout import MEASURES, OWN_SEGMENTS
from annotation.exchange.formats.tabular.rows import TableReader
from annotation.exchange.formats.tabular.table import cell


def _restore_order(rows: list[SegmentRow]) -> None:
    """Our own table says where each segment stands, so it can be sorted, or cut down to some rows."""
    numbers = {row.row.number: cell(row.row.cells, 1).strip() for row in rows}
    is_named = all(cell(row.row.cells, 0) for row in rows)
    if is_named and all(number.isdecimal() and len(number) < 10 for number in numbers.values()):
        order = {name: index for index, name in enumerate(dict.fromkeys(row.document for row in rows))}
        for row in rows:
            row.segment.position = int(numbers[row.row.number])
        rows.sort(key=lambda row: (order[row.document], row.segment.position))


def _mark_blanks(reader: TableReader, rows: list[SegmentRow]) -> None:
    """A blank cell may be a system's empty output, but not in a document that the system lacks altogether."""
    translated = {(row.document, name) for row in rows for name in row.segment.texts}
    for column in reader.layout.having(ColumnRole.TRANSLATION):
        for row in rows:
            if (row.document, column.name) in translated and not reader.is_null(row.row, column):
                row.segment.texts.setdefault(column.name, "")


def _add_scores(reader: TableReader, row: SegmentRow, segment: FileSegment, bundle: Bundle) -> None:
    with at(row.row.place):
        measures = reader.measures(row.row)
    for measure in measures:
        segment.texts.setdefault(measure.translation, "")
        judgement = FileJudgement(segment, measure.translation, measure.score, measure.rater)
        bundle.judgements.setdefault(measure.judgement_set, []).append(judgement)


def _read_scored_rows(reader: TableReader, rows: list[SegmentRow], bundle: Bundle) -> list[SegmentRow]:
    """Returns a row for each segment, since each rater may have one of their own."""
    repeats = Counter[Hashable]()
    first_rows: dict[Hashable, SegmentRow] = {}
    for row in rows:
        content = (row.document, row.segment.source, *row.segment.texts.items())
        rater = reader.label(row.row, ColumnRole.RATER)
        repeats[content, rater] += 1
        first = first_rows.setdefault((content, repeats[content, rater]), row)
        if first is not row:
            for label, note in row.segment.notes.items():
                add_note(first.segment.notes, label, note)
        if row.segment.source:
            _add_scores(reader, row, first.segment, bundle)
    return list(first_rows.values())


def read_wide(reader: TableReader, bundle: Bundle) -> None:
    rows = segment_rows(reader)
    if reader.layout.starts_with(OWN_SEGMENTS):
        _restore_order(rows)
    columns = reader.layout.having(ColumnRole.TRANSLATION)
    bundle.translations = {column.name: column.kind for column in columns if column.filled}
    _mark_blanks(reader, rows)
    if reader.layout.having(*MEASURES):
        rows = _read_scored_rows(reader, rows, bundle)
    bundle.documents = group_into_documents(reader, rows)
