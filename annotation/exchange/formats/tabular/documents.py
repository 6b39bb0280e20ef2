"""Turning the rows of a table of texts into segments, and grouping those into documents."""

import unicodedata
from dataclasses import dataclass

from annotation.common.cleaning import clean_name
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import FileDocument, FileSegment, at
from annotation.exchange.formats.choices import ColumnRole, DocumentMarking
from annotation.exchange.formats.tabular.columns import could_be_name
from annotation.exchange.formats.tabular.rows import TableReader, TableRow


@dataclass(slots=True)
class SegmentRow:
    """A row as a segment. One with no source names a document, or holds notes on it."""

    row: TableRow
    document: str
    segment: FileSegment


def document_key(name: str) -> str:
    """The same for names that differ in case, width or a full stop."""
    return name_key(unicodedata.normalize("NFKC", name)).rstrip(".")


def add_note(notes: dict[str, str], label: str, text: str) -> None:
    if label not in notes:
        notes[label] = text
    elif f"\n{text}\n" not in f"\n{notes[label]}\n":
        notes[label] += f"\n{text}"


def _names_from_rows(reader: TableReader, rows: list[SegmentRow]) -> None:
    """Turns each row that holds only a name into a row that names a document and has no source."""
    first_rows: dict[str, int] = {}
    with_source = [row for row in rows if row.segment.source]
    is_name = False
    for row in with_source:
        segment = row.segment
        has_text = segment.texts or reader.text(row.row, ColumnRole.OUTPUT)
        # No document is empty, so a lone source right after a name, or at the very end, is a segment.
        is_name = not (has_text or is_name or row is with_source[-1]) and could_be_name(segment.source)
        if is_name:
            row.document = segment.source
            segment.source = ""
            first_row = first_rows.setdefault(name_key(row.document), row.row.number)
            if first_row != row.row.number:
                raise BadInput(
                    segment.place, f"The document {quoted(row.document)} began in row {first_row} already."
                )


def _spellings(reader: TableReader, rows: list[SegmentRow]) -> dict[str, str]:
    """Names that differ in case, width or a full stop are one document, unless each has a segment 1."""
    numbered = (column for column in reader.layout.columns if column.suggested_role == ColumnRole.SEGMENT)
    numbers = next(numbered, None)
    spellings: dict[str, str] = {}
    first_by_key: dict[str, str] = {}
    first_sources: dict[str, str] = {}
    for row in rows:
        if numbers and reader.text_in(row.row, numbers) == "1":
            first_sources.setdefault(row.document, row.segment.source)
    for name in dict.fromkeys(row.document for row in rows):
        first = first_by_key.setdefault(document_key(name), name)
        is_apart = {name, first} <= first_sources.keys() and first_sources[name] != first_sources[first]
        spellings[name] = name if is_apart else first
        if spellings[name] != name:
            reader.remarks.append(f"{quoted(name)} is taken for the document {quoted(first)}.")
    return spellings


def _name_documents(reader: TableReader, rows: list[SegmentRow]) -> None:
    """A blank name continues the document above, as merged cells do."""
    spellings = _spellings(reader, rows)
    # Remarks above the first document's name go with that document.
    name = next((row.document for row in rows if row.document or row.segment.source), "")
    for row in rows:
        name = row.document or name
        if not name:
            raise BadInput(row.segment.place, "It belongs to no document: no name stands in it or above it.")
        row.document = spellings[name]


def segment_rows(reader: TableReader) -> list[SegmentRow]:
    """Each has its document, its source, its notes, and the texts of the columns of translations."""
    layout = reader.layout
    translations = layout.having(ColumnRole.TRANSLATION)
    notes = layout.having(ColumnRole.NOTE)
    for column in (*translations, *notes, *layout.having(ColumnRole.OUTPUT)):
        with at(f"{reader.table.place(layout.header_row or 0)}, {column.key}"):
            column.name = clean_name(reader.unescaped(column.name))
    rows = []
    unused = []
    for row in reader.rows:
        segment = FileSegment(row.place, reader.text(row, ColumnRole.SOURCE))
        for column in translations:
            if text := reader.text_in(row, column):
                segment.texts[column.name] = text
        for column in notes:
            if text := reader.text_in(row, column):
                add_note(segment.notes, column.name, text)
        if not segment.source and (segment.texts or reader.text(row, ColumnRole.OUTPUT)):
            source = layout.having(ColumnRole.SOURCE)[0]
            raise BadInput(row.place, f"It has a translation but no source in {source.label}.")
        document = reader.label(row, ColumnRole.DOCUMENT)
        if segment.source or segment.notes or document:
            rows.append(SegmentRow(row, document, segment))
        else:
            unused.append(row)
    reader.leave_out(unused, "with no source")
    if layout.documents == DocumentMarking.NAME_ROWS:
        _names_from_rows(reader, rows)
    if layout.documents != DocumentMarking.SINGLE:
        _name_documents(reader, rows)
    return rows


def _set_domain(document: FileDocument, rows: list[SegmentRow], reader: TableReader) -> None:
    """Where the segments of one document differ in domain, each keeps its own as a note."""
    domains = [reader.label(row.row, ColumnRole.DOMAIN) for row in rows]
    stated = set(filter(None, domains))
    if len(stated) == 1:
        with at(rows[0].row.place):
            document.domain = clean_name(stated.pop())
    elif stated:
        for row, domain in zip(rows, domains, strict=True):
            if domain:
                row.segment.notes["domain"] = domain


def group_into_documents(reader: TableReader, rows: list[SegmentRow]) -> list[FileDocument]:
    by_name: dict[str, list[SegmentRow]] = {}
    for row in rows:
        by_name.setdefault(row.document, []).append(row)
    documents = []
    for name, own in by_name.items():
        with at(own[0].row.place):
            document = FileDocument(clean_name(name) if name else None)
        for row in own:
            if row.segment.source:
                document.segments.append(row.segment)
                continue
            for label, text in row.segment.notes.items():
                add_note(document.notes, label, text)
        if reader.layout.having(ColumnRole.DOMAIN):
            _set_domain(document, own, reader)
        if document.segments:
            documents.append(document)
        else:
            reader.leave_out([row.row for row in own], "with no source")
    if not documents:
        raise Refused(f"There is no source text in {reader.layout.having(ColumnRole.SOURCE)[0].label}.")
    return documents
