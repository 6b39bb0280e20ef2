"""A table with a row per segment and a column per translation."""

from dataclasses import dataclass, field

from annotation.exchange.formats import delimited
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileSegment, at
from annotation.exchange.formats.layout import (
    ColumnRole,
    Documents,
    Layout,
    Rows,
    cell,
    check_layout,
    could_be_name,
)
from annotation.projects.errors import BadInput, Refused
from annotation.projects.text import clean_name, clean_text
from annotation.projects.wording import counted, listed, quoted

OWN_HEADER = ("document", "segment", "source")


@dataclass
class Table:
    rows: Rows
    # None for CSV and TSV.
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Row:
    number: int
    document: str
    segment: FileSegment


def _check_widths(table: Table, layout: Layout) -> None:
    """In a text file, a cell beyond the header means that a separator inside a text has shifted the row."""
    if table.sheet is not None or not layout.header_row:
        return
    width = len(table.rows[layout.header_row - 1])
    for number, row in enumerate(table.rows[layout.header_row :], layout.header_row + 1):
        if len(row) > width and any(map(str.strip, row[width:])):
            raise BadInput(
                f"row {number}",
                f"It has {len(row)} cells and the header has {width}. "
                "A text that holds the separator needs quotes.",
            )


def _read_rows(table: Table, layout: Layout, escaped: bool) -> list[_Row]:
    source = layout.having(ColumnRole.SOURCE)[0]
    documents, translations = layout.having(ColumnRole.DOCUMENT), layout.having(ColumnRole.TRANSLATION)
    notes = layout.having(ColumnRole.NOTE)
    used = [source, *documents, *translations, *notes]
    rows = []
    for number, row in enumerate(table.rows[layout.header_row :], layout.header_row + 1):
        cells = {}
        for column in used:
            text = cell(row, column.index)
            try:
                cells[column.index] = clean_text(delimited.unescape(text) if escaped else text)
            except Refused as refusal:
                raise BadInput(f"row {number}, {column.key}", str(refusal)) from None
        if any(cells.values()):
            segment = FileSegment(f"row {number}", cells[source.index])
            segment.texts = {each.name: cells[each.index] for each in translations if cells[each.index]}
            for note in notes:
                if cells[note.index]:
                    _add_note(segment.notes, note.name, cells[note.index])
            if segment.texts and not segment.source:
                raise BadInput(segment.place, f"It has a translation but no source in {source.label}.")
            rows.append(_Row(number, cells[documents[0].index] if documents else "", segment))
    return rows


def _add_note(notes: dict[str, str], label: str, text: str) -> None:
    notes[label] = f"{notes[label]}\n{text}" if label in notes else text


def _names_from_rows(rows: list[_Row]) -> None:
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


def _group(rows: list[_Row], mode: Documents) -> list[FileDocument]:
    documents: dict[str | None, FileDocument] = {}
    current = documents.setdefault(None, FileDocument(None)) if mode == Documents.SINGLE else None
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


def _describe(table: Table, layout: Layout, documents: list[FileDocument]) -> list[str]:
    remarks = []
    if len(table.sheets) > 1:
        others = listed(quoted(name) for name in table.sheets if name != table.sheet)
        remarks.append(f"Only the sheet {quoted(table.sheet or '')} is read, not {others}.")
    if layout.header_row != 1:
        remarks.append(
            f"The header is row {layout.header_row}." if layout.header_row else "There is no header row."
        )
    titles = {"source": "Source", "translation": "Translations", "note": "Notes", "ignore": "Ignored"}
    for role, title in titles.items():
        if columns := layout.having(ColumnRole(role)):
            remarks.append(f"{title}: {listed((column.label for column in columns), most=30)}.")
    if layout.documents == Documents.COLUMN:
        remarks.append(f"Documents are named by {layout.having(ColumnRole.DOCUMENT)[0].label}.")
    elif layout.documents == Documents.NAME_ROWS:
        remarks.append("Documents start at the rows that hold only a name.")
    if layout.having(ColumnRole.TRANSLATION):
        bare = [each.place for document in documents for each in document.segments if not each.texts]
        if bare:
            remarks.append(
                f"{counted(len(bare), 'segment has', 'segments have')} no translation: {listed(bare)}."
            )
    return remarks


def _restore_order(table: Table, rows: list[_Row]) -> None:
    """Our own table says where each segment stands, so sorting it in a spreadsheet does no harm."""
    numbers = {row.number: cell(table.rows[row.number - 1], 1).strip() for row in rows}
    if all(
        numbers[row.number].isdecimal() and len(numbers[row.number]) < 10 and row.document for row in rows
    ):
        order = {name: index for index, name in enumerate(dict.fromkeys(row.document for row in rows))}
        rows.sort(key=lambda row: (order[row.document], int(numbers[row.number])))


def read_table(table: Table, layout: Layout) -> Bundle:
    check_layout(layout)
    _check_widths(table, layout)
    is_own = layout.starts_with(*OWN_HEADER)
    escaped = is_own and table.sheet is None
    for column in layout.columns:
        with at(f"row {layout.header_row}, {column.key}"):
            column.name = clean_name(delimited.unescape(column.name) if escaped else column.name)
    rows = _read_rows(table, layout, escaped)
    if is_own:
        _restore_order(table, rows)
    if layout.documents == Documents.NAME_ROWS:
        _names_from_rows(rows)
    documents = _group(rows, layout.documents)
    if not documents:
        raise Refused(f"There is no source text in {layout.having(ColumnRole.SOURCE)[0].label}.")
    translations = {
        column.name: column.kind for column in layout.having(ColumnRole.TRANSLATION) if column.filled
    }
    return Bundle("a table", documents, translations, remarks=_describe(table, layout, documents))
