"""What a preview shows of some files, as plain data that a worker can store."""

from typing import TypedDict

from annotation.common.cleaning import UNSTORABLE
from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.formats.plain_text import PlainFile
from annotation.exchange.formats.recognising import FileReader
from annotation.exchange.formats.tabular.layout import Layout, cell
from annotation.exchange.formats.tabular.text_tables import FileTable

SAMPLE_ROWS = 5
SAMPLE_DOCUMENTS = 12
SAMPLE_TRANSLATIONS = 60
SAMPLE_COLUMNS = 200


class TablePreview(TypedDict):
    sheet: str
    sheets: list[str]
    has_header_row: bool
    header_row: int
    documents: str
    columns: list[dict[str, str]]
    # Each row's number and cells.
    rows: list[tuple[str, list[str]]]


class PlainFilePreview(TypedDict):
    name: str
    role: str | None
    text: str
    lines: int


class TranslationPreview(TypedDict):
    name: str
    kind: str | None
    text: str


class Preview(TypedDict):
    table: TablePreview | None
    files: list[PlainFilePreview]
    translations: list[TranslationPreview]
    # Each document's name and number of segments.
    documents: list[tuple[str, int]]
    more_documents: int
    has_sheets: bool
    has_ratings: bool
    has_scores: bool


def _short(text: str, most: int = 70) -> str:
    return UNSTORABLE.sub("\ufffd", text if len(text) <= most else text[: most - 1] + "…")


def _table(table: FileTable, layout: Layout) -> TablePreview:
    columns = layout.columns[:SAMPLE_COLUMNS]
    rows = [
        (table.place(number).rpartition(" ")[2], [_short(cell(row, column.index)) for column in columns])
        for number, row in enumerate(table.rows[layout.header_row :], layout.header_row + 1)
    ]
    return {
        "sheet": table.sheet or "",
        "sheets": table.sheets,
        "has_header_row": table.unit == "row",
        "header_row": layout.header_row,
        "documents": layout.documents,
        "columns": [
            {
                name: _short(getattr(column, name) or "", 200)
                for name in ("letter", "key", "header", "role", "name", "kind")
            }
            for column in columns
        ],
        "rows": [(number, cells) for number, cells in rows if any(cells)][:SAMPLE_ROWS],
    }


def _plain_file(file: PlainFile) -> PlainFilePreview:
    first_line = next(iter(file.lines), "")
    return {"name": file.name, "role": file.role, "text": _short(first_line), "lines": len(file.lines)}


def _translations(bundles: list[Bundle]) -> list[TranslationPreview]:
    previews: dict[str, TranslationPreview] = {}
    for bundle in bundles:
        segments = bundle.segments
        for name, kind in list(bundle.translations.items())[:SAMPLE_TRANSLATIONS]:
            text = next((segment.texts[name] for segment in segments if name in segment.texts), "")
            previews.setdefault(name, {"name": name, "kind": kind, "text": _short(text)})
    return list(previews.values())


def preview_of(reader: FileReader) -> Preview:
    bundles = [bundle for _, bundle in reader.bundles]
    documents = {
        document.name: len(document.segments)
        for bundle in bundles
        for document in bundle.documents
        if document.name
    }
    table = _table(*reader.tables[0]) if len(reader.tables) == 1 and len(bundles) <= 1 else None
    # The columns of a wide table show its translations already.
    is_wide = table and all(column["role"] != "system" for column in table["columns"])
    first_judgements = [bundle.named_judgements[0] for bundle in bundles if bundle.named_judgements]
    return {
        "table": table,
        "files": [_plain_file(file) for file in reader.plain_files],
        "translations": [] if is_wide else _translations(bundles),
        "documents": list(documents.items())[:SAMPLE_DOCUMENTS],
        "more_documents": max(0, len(documents) - SAMPLE_DOCUMENTS),
        "has_sheets": any(bundle.sheets for bundle in bundles),
        "has_ratings": any(bundle.sheets or bundle.ratings for bundle in bundles),
        "has_scores": any(not judgement.ranking for judgement in first_judgements),
    }
