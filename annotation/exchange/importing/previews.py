"""What a preview shows of some files, as plain data that a worker can store."""

from collections.abc import Iterator
from itertools import islice
from typing import TypedDict

from annotation.common.cleaning import UNSTORABLE
from annotation.exchange.formats.bundle import Bundle, FileJudgementSet, FileSegment
from annotation.exchange.formats.choices import Choices, ColumnRole
from annotation.exchange.formats.plain_text import PlainFile
from annotation.exchange.formats.recognising import FileReader
from annotation.exchange.formats.tabular.columns import TableColumn
from annotation.exchange.formats.tabular.layout import Layout, Shape
from annotation.exchange.formats.tabular.table import FileTable, cell
from annotation.projects.models import Kind

SAMPLE_ROWS = 5
SAMPLE_DOCUMENTS = 12
SAMPLE_TRANSLATIONS = 60
SAMPLE_COLUMNS = 200


class ColumnPreview(TypedDict):
    letter: str
    key: str
    header: str
    # Empty while it is open.
    role: str
    name: str
    kind: str


class TablePreview(TypedDict):
    sheet: str
    sheets: list[str]
    has_header_row: bool
    header_row: int | None
    separator: str
    has_texts: bool
    documents: str
    columns: list[ColumnPreview]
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


class SegmentPreview(TypedDict):
    document: str
    source: str
    # None for a missing text, and "" for an empty output.
    texts: list[str | None]


class StoredTexts(TypedDict):
    translations: list[str]
    segments: list[SegmentPreview]


class JudgementPreview(TypedDict):
    judgement_set: str
    segment: str
    translation: str
    rater: str
    # As people read it: "80", "penalty 5" or "rank 2".
    score: str
    errors: int


class Preview(TypedDict):
    table: TablePreview | None
    files: list[PlainFilePreview]
    translations: list[TranslationPreview]
    # Each document's name and number of segments.
    documents: list[tuple[str, int]]
    more_documents: int
    stored_texts: list[StoredTexts]
    stored_judgements: list[JudgementPreview]
    # None if no file is text. Empty if they differ in encoding, or one could not be read.
    encoding: str | None
    has_tables: bool
    has_sheets: bool
    has_ratings: bool
    has_scores: bool


def _short(text: str, most: int = 70) -> str:
    return UNSTORABLE.sub("\ufffd", text if len(text) <= most else text[: most - 1] + "…")


def _column(column: TableColumn) -> ColumnPreview:
    return {
        "letter": column.letter,
        "key": column.key,
        "header": _short(column.header, 200),
        "role": column.role or "",
        "name": _short(column.name, 200),
        "kind": column.kind or "",
    }


def _table(table: FileTable, layout: Layout) -> TablePreview:
    columns = layout.columns[:SAMPLE_COLUMNS]
    start = (layout.header_row or 0) if columns else 0
    rows = []
    for number, row in enumerate(table.rows[start:], start + 1):
        # With no columns yet, the rows are shown as they stand, to choose a header by.
        texts = [cell(row, column.index) for column in columns] or row[:SAMPLE_COLUMNS]
        if any(texts):
            rows.append((table.place(number).rpartition(" ")[2], list(map(_short, texts))))
    return {
        "sheet": table.sheet or "",
        "sheets": table.sheets,
        "has_header_row": table.unit == "row",
        "header_row": layout.header_row,
        "separator": table.separator or "",
        "has_texts": bool(columns) and layout.shape not in (Shape.SCORES, Shape.RANKINGS),
        "documents": layout.documents,
        "columns": list(map(_column, columns)),
        "rows": rows[:SAMPLE_ROWS],
    }


def _stored_texts(bundle: Bundle, choices: Choices) -> StoredTexts:
    judged = {
        (id(judgement.segment), judgement.translation)
        for judgements in bundle.judgements.values()
        for judgement in judgements
        if judgement.segment.texts.get(judgement.translation) == ""
    }

    def as_stored(segment: FileSegment, name: str) -> str | None:
        text = segment.texts.get(name)
        is_system = choices.kinds.get(name, bundle.translations[name]) == Kind.MACHINE
        if text == "" and (is_system or bundle.are_blanks_empty_outputs or (id(segment), name) in judged):
            return ""
        return _short(text, 160) if text else None

    names = list(bundle.translations)[:SAMPLE_TRANSLATIONS]
    placed = ((document, segment) for document in bundle.documents for segment in document.segments)
    segments = [
        SegmentPreview(
            document=document.name or "",
            source=_short(segment.source, 160),
            texts=[as_stored(segment, name) for name in names],
        )
        for document, segment in islice(placed, SAMPLE_ROWS)
    ]
    return {"translations": [choices.names.get(name, name) for name in names], "segments": segments}


def _worded_score(score: float, judgement_set: FileJudgementSet, *, lower_is_better: bool) -> str:
    if judgement_set.is_penalty:
        return f"penalty {0 - score:g}"
    return f"penalty {score:g}" if lower_is_better else f"{score:g}"


def _stored_judgements(bundle: Bundle, *, lower_is_better: bool) -> Iterator[JudgementPreview]:
    for judgement_set, judgements in bundle.judgements.items():
        for judgement in judgements:
            yield {
                "judgement_set": judgement_set.name,
                "segment": _short(judgement.segment.source, 40) or judgement.segment.place,
                "translation": judgement.translation,
                "rater": _short(judgement.rater),
                "score": _worded_score(judgement.score, judgement_set, lower_is_better=lower_is_better),
                "errors": len(judgement.spans),
            }
    for named in bundle.named_judgements:
        score = _worded_score(named.score, named.judgement_set, lower_is_better=lower_is_better)
        yield {
            "judgement_set": named.judgement_set.name,
            "segment": f"{named.document}, {named.segment}" if named.document else str(named.segment),
            "translation": named.translation,
            "rater": _short(named.rater),
            "score": f"rank {-named.score:g}" if named.ranking else score,
            "errors": len(named.spans),
        }


def _has_plain_scores(bundle: Bundle) -> bool:
    """Those of which the user may say that lower is better."""
    sets = {
        *bundle.judgements,
        *(named.judgement_set for named in bundle.named_judgements if not named.ranking),
    }
    return any(not judgement_set.is_penalty for judgement_set in sets)


def _plain_file(file: PlainFile) -> PlainFilePreview:
    first_line = next(iter(file.lines), "")
    return {"name": file.name, "role": file.role, "text": _short(first_line), "lines": len(file.lines)}


def _translations(bundles: list[Bundle]) -> list[TranslationPreview]:
    previews: dict[str, TranslationPreview] = {}
    for bundle in bundles:
        segments = bundle.segments
        for name, kind in list(bundle.translations.items())[:SAMPLE_TRANSLATIONS]:
            text = next((segment.texts[name] for segment in segments if segment.texts.get(name)), "")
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
    is_only_file = len(reader.tables) == 1 and reader.file_count == 1
    table = _table(*reader.tables[0]) if is_only_file else None
    # The columns of translations have their own fields for a name and a kind.
    columns = table["columns"] if table else []
    in_columns = {column["name"] for column in columns if column["role"] == ColumnRole.TRANSLATION}
    judgements = [
        judgement
        for bundle in bundles[:SAMPLE_ROWS]
        for judgement in islice(
            _stored_judgements(bundle, lower_is_better=reader.choices.lower_is_better), SAMPLE_ROWS
        )
    ]
    with_texts = [bundle for bundle in bundles if bundle.documents][:SAMPLE_ROWS]
    encodings = set(reader.encodings)
    encoding = reader.encodings[0] if len(encodings) == 1 else ""
    return {
        "table": table,
        "files": [_plain_file(file) for file in reader.plain_files],
        "translations": [shown for shown in _translations(bundles) if shown["name"] not in in_columns],
        "stored_texts": [_stored_texts(bundle, reader.choices) for bundle in with_texts],
        "stored_judgements": judgements,
        "encoding": encoding if encodings else None,
        "has_tables": any(read.separator for read, _ in reader.tables) or not (bundles or reader.tables),
        "documents": list(documents.items())[:SAMPLE_DOCUMENTS],
        "more_documents": max(0, len(documents) - SAMPLE_DOCUMENTS),
        "has_sheets": any(bundle.sheets for bundle in bundles),
        "has_ratings": any(bundle.sheets or bundle.ratings for bundle in bundles),
        "has_scores": any(map(_has_plain_scores, bundles)),
    }
