"""What a preview shows of some files, as plain data that a worker can store."""

from typing import Any

from annotation.common.cleaning import UNSTORABLE
from annotation.exchange.formats.recognising import FileReader
from annotation.exchange.formats.tabular.layout import Layout, cell
from annotation.exchange.formats.tabular.text_tables import FileTable

SAMPLE_ROWS = 5
SAMPLE_DOCUMENTS = 12
SAMPLE_TRANSLATIONS = 60
SAMPLE_COLUMNS = 200


def _short(text: str, most: int = 70) -> str:
    return UNSTORABLE.sub("\ufffd", text if len(text) <= most else text[: most - 1] + "…")


def _table(table: FileTable, layout: Layout) -> dict[str, Any]:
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
                name: _short(getattr(each, name) or "", 200)
                for name in ("letter", "key", "header", "role", "name", "kind")
            }
            for each in columns
        ],
        "rows": [row for row in rows if any(row[1])][:SAMPLE_ROWS],
    }


def preview_of(reading: FileReader) -> dict[str, Any]:
    bundles = [bundle for _, bundle in reading.bundles]
    documents = {
        each.name: len(each.segments) for bundle in bundles for each in bundle.documents if each.name
    }
    examples: dict[str, dict[str, str | None]] = {}
    for bundle in bundles:
        segments = bundle.segments
        for name, kind in list(bundle.translations.items())[:SAMPLE_TRANSLATIONS]:
            text = next((each.texts[name] for each in segments if name in each.texts), "")
            examples.setdefault(name, {"name": name, "kind": kind, "text": _short(text)})
    table = _table(*reading.tables[0]) if len(reading.tables) == 1 and len(bundles) <= 1 else None
    is_wide = table and all(column["role"] != "system" for column in table["columns"])
    return {
        "table": table,
        "files": [
            {
                "name": each.name,
                "role": each.role,
                "text": _short(next(iter(each.lines), "")),
                "lines": len(each.lines),
            }
            for each in reading.plain_files
        ],
        "translations": [] if is_wide else list(examples.values()),
        "documents": list(documents.items())[:SAMPLE_DOCUMENTS],
        "more_documents": max(0, len(documents) - SAMPLE_DOCUMENTS),
        "has_sheets": any(each.sheets for each in bundles),
        "has_ratings": any(each.sheets or each.ratings for each in bundles),
        "has_scores": any(not each.ranking for bundle in bundles for each in bundle.named_judgements[:1]),
    }
