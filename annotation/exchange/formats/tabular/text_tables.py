"""A table of texts: wide, with a column per translation, or long, with a row per translation."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from annotation.common.cleaning import clean_name, clean_text
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileJudgementSet, FileSegment, at
from annotation.exchange.formats.choices import ColumnRole, DocumentMarking
from annotation.exchange.formats.tabular import delimited, spreadsheet
from annotation.exchange.formats.tabular.layout import (
    HEADER_SEARCH_ROWS,
    SEGMENT,
    TEXT,
    Layout,
    Rows,
    TableColumn,
    cell,
    check_layout,
    could_be_name,
)
from annotation.exchange.formats.tabular.long_table import Row, widen
from annotation.exchange.formats.tabular.numbers import read_score

OWN_HEADERS = ("document", "segment", "source"), ("document", "segment", "translation", "source", "text")


@dataclass
class FileTable:
    rows: Rows
    # None for CSV and TSV, whose text may be escaped and whose rows may have shifted.
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    # What the file calls a row. In JSON the header is none.
    unit: str = "row"

    def place(self, number: int) -> str:
        return f"{self.unit} {number if self.unit == 'row' else max(1, number - 1)}"

    def header_with(self, is_wanted: Callable[[list[str]], bool]) -> tuple[int, list[str]]:
        """The number of the first row that passes, or 0, and its cells as keys."""
        for number, row in enumerate(self.rows[:HEADER_SEARCH_ROWS], 1):
            if is_wanted(keys := [re.sub(r"[\s-]", "_", name_key(each)) for each in row]):
                return number, keys
        return 0, []

    def body(self, header_row: int) -> Iterator[tuple[str, Sequence[str]]]:
        """The rows below the header that hold anything, each with its place."""
        check_widths(self, header_row)
        for number, row in enumerate(self.rows[header_row:], header_row + 1):
            if any(map(str.strip, row)):
                yield self.place(number), row


def check_widths(table: FileTable, header_row: int) -> None:
    """In a text file, a cell beyond the header means that a separator inside a cell has shifted the row."""
    if table.sheet is not None or not header_row:
        return
    width = len(table.rows[header_row - 1])
    for number, row in enumerate(table.rows[header_row:], header_row + 1):
        if len(row) > width and any(map(str.strip, row[width:])):
            raise BadInput(
                f"row {number}",
                f"It has {len(row)} cells and the header has {width}. "
                "A cell that holds the separator needs quotes.",
            )


def _read_rows(table: FileTable, layout: Layout, escaped: bool) -> list[Row]:
    source, translations = layout.having(ColumnRole.SOURCE)[0], layout.having(ColumnRole.TRANSLATION)
    documents, systems, scores, notes = (
        layout.having(role)
        for role in (ColumnRole.DOCUMENT, ColumnRole.SYSTEM, ColumnRole.SCORE, ColumnRole.NOTE)
    )
    keys = [each for each in layout.having(ColumnRole.IGNORE) if systems and each.is_called(SEGMENT)][:1]
    used = [source, *documents, *systems, *scores, *keys, *translations, *notes]
    has_points = any("." in text for column in scores for text in column.filled)
    rows = []
    for number, row in enumerate(table.rows[layout.header_row :], layout.header_row + 1):
        cells = {}
        for column in used:
            text = cell(row, column.index)
            try:
                if type(text) is spreadsheet.FormulaError and column not in (*scores, *notes):
                    raise Refused(
                        f"It shows {text}. The spreadsheet took the text for a formula; type it again."
                    )
                cells[column.index] = clean_text(delimited.unescape(text) if escaped else text)
            except Refused as refusal:
                raise BadInput(f"{table.place(number)}, {column.key}", str(refusal)) from None
        if any(cells.values()):
            segment = FileSegment(table.place(number), cells[source.index])
            segment.texts = {each.name: cells[each.index] for each in translations if cells[each.index]}
            for note in notes:
                if cells[note.index]:
                    _add_note(segment.notes, note.name, cells[note.index])
            if segment.texts and not segment.source:
                raise BadInput(segment.place, f"It has a translation but no source in {source.label}.")
            rows.append(Row(number, cells[documents[0].index] if documents else "", segment))
            if systems:
                with at(segment.place):
                    rows[-1].system = cells[systems[0].index] and clean_name(cells[systems[0].index])
                    rows[-1].key = cells[keys[0].index] if keys else ""
                    rows[-1].score = (
                        read_score(cells[scores[0].index], has_points=has_points) if scores else None
                    )
    return rows


def _add_note(notes: dict[str, str], label: str, text: str) -> None:
    notes[label] = f"{notes[label]}\n{text}" if label in notes else text


def _names_from_rows(rows: list[Row]) -> None:
    """Turns each row that holds only a name into a row that names a document and has no source."""
    named: dict[str, int] = {}
    texts = [row for row in rows if row.segment.source]
    after_name = False
    for row in texts:
        segment = row.segment
        # No document is empty, so a lone source right after a name, or at the very end, is a segment.
        after_name = not (segment.texts or after_name or row is texts[-1]) and could_be_name(segment.source)
        if after_name:
            row.document, segment.source = segment.source, ""
            if (earlier := named.setdefault(row.document, row.number)) != row.number:
                raise BadInput(
                    segment.place, f"The document {quoted(row.document)} began in row {earlier} already."
                )


def _group(rows: list[Row], mode: DocumentMarking) -> list[FileDocument]:
    documents: dict[str | None, FileDocument] = {}
    current = documents.setdefault(None, FileDocument(None)) if mode == DocumentMarking.SINGLE else None
    # Remarks above the first document's name go with that document.
    first_named = next((row for row in rows if row.document or row.segment.source), None)
    if first_named and first_named.document:
        rows[0].document = first_named.document
    for row in rows:
        # A blank name continues the document above, as merged cells do.
        if row.document:
            with at(row.segment.place):
                name = clean_name(row.document)
            current = documents.setdefault(name, FileDocument(name))
        if current is None:
            raise BadInput(row.segment.place, "It belongs to no document: no name stands in it or above it.")
        if row.segment.source:
            current.segments.append(row.segment)
        else:
            for label, text in row.segment.notes.items():
                _add_note(current.notes, label, text)
    return [document for document in documents.values() if document.segments]


def _describe(table: FileTable, layout: Layout, documents: list[FileDocument]) -> list[str]:
    remarks = []
    if len(table.sheets) > 1:
        others = listed(quoted(name) for name in table.sheets if name != table.sheet)
        remarks.append(f"Only the sheet {quoted(table.sheet or '')} is read, not {others}.")
    if layout.header_row != 1:
        remarks.append(
            f"The header is row {layout.header_row}." if layout.header_row else "There is no header row."
        )
    titles = {
        "source": "Source",
        "system": "Names of the translations",
        "translation": "Translations",
        "score": "Human scores",
        "note": "Notes",
        "ignore": "Ignored",
    }
    for role, title in titles.items():
        if columns := layout.having(ColumnRole(role)):
            remarks.append(f"{title}: {listed((column.label for column in columns), most=30)}.")
    if layout.documents == DocumentMarking.COLUMN:
        remarks.append(f"Documents are named by {layout.having(ColumnRole.DOCUMENT)[0].label}.")
    elif layout.documents == DocumentMarking.NAME_ROWS:
        remarks.append("Documents start at the rows that hold only a name.")
    if layout.having(ColumnRole.TRANSLATION):
        bare = [each.place for document in documents for each in document.segments if not each.texts]
        if bare:
            remarks.append(
                f"{counted(len(bare), 'segment has', 'segments have')} no translation: {listed(bare)}."
            )
    return remarks


def _restore_order(table: FileTable, rows: list[Row]) -> None:
    """Our own table says where each segment stands, so sorting it in a spreadsheet does no harm."""
    numbers = {row.number: cell(table.rows[row.number - 1], 1).strip() for row in rows}
    if all(
        numbers[row.number].isdecimal() and len(numbers[row.number]) < 10 and row.document for row in rows
    ):
        order = {name: index for index, name in enumerate(dict.fromkeys(row.document for row in rows))}
        rows.sort(key=lambda row: (order[row.document], int(numbers[row.number])))


def _text_column(layout: Layout) -> TableColumn:
    """In a long table, the one whose text is the named system's.

    Any other is the same in each of its rows.
    """
    columns = layout.having(ColumnRole.TRANSLATION)
    return next((each for each in columns if each.is_called(TEXT)), columns[-1])


def read_table(table: FileTable, layout: Layout, name: str) -> Bundle:
    check_layout(layout)
    check_widths(table, layout.header_row)
    escaped = table.sheet is None and any(layout.starts_with(*header) for header in OWN_HEADERS)
    for column in layout.columns:
        with at(f"{table.place(layout.header_row)}, {column.key}"):
            column.name = clean_name(delimited.unescape(column.name) if escaped else column.name)
    rows = _read_rows(table, layout, escaped)
    bundle = Bundle(
        "a table", [], {each.name: each.kind for each in layout.having(ColumnRole.TRANSLATION) if each.filled}
    )
    if layout.having(ColumnRole.SYSTEM):
        text = _text_column(layout)
        bundle.translations.pop(text.name, None)
        bundle.translations |= {row.system: text.kind for row in rows if text.name in row.segment.texts}
        rows, judgements = widen(rows, text.name)
        bundle.judgements = {FileJudgementSet(clean_name(name[:200])): judgements} if judgements else {}
    elif layout.starts_with(*OWN_HEADERS[0]):
        _restore_order(table, rows)
    if layout.documents == DocumentMarking.NAME_ROWS:
        _names_from_rows(rows)
    bundle.documents = _group(rows, layout.documents)
    if not bundle.documents:
        raise Refused(f"There is no source text in {layout.having(ColumnRole.SOURCE)[0].label}.")
    bundle.remarks = _describe(table, layout, bundle.documents)
    return bundle
