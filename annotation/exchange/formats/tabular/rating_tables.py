"""Our own tables `segment-ratings` and `document-ratings`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from annotation.common.cleaning import check_text, clean_name, clean_text
from annotation.common.errors import BadInput, Refused
from annotation.common.joins import passage_in_words, run_at
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import (
    Bundle,
    FileDocument,
    FileRating,
    FileSegment,
    RatedColumn,
    RatedWording,
    at,
)
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.choices import ColumnRole, TargetProject
from annotation.exchange.formats.runs import are_parts_of, read_parts
from annotation.exchange.formats.tabular import delimited
from annotation.exchange.formats.tabular.documents import document_key
from annotation.exchange.formats.tabular.headers import role_by_header
from annotation.exchange.formats.tabular.numbers import NUMBER, read_score, read_whole_number
from annotation.exchange.formats.tabular.table import FileTable, cell
from annotation.projects.rubric import RESERVED_KEYS

JUDGING_ROLES = (ColumnRole.SCORE, ColumnRole.PENALTY, ColumnRole.RANK, ColumnRole.SEVERITY)
LONGEST_RUN = 1000
STATUSES = ("submitted", "started", "withdrawn", "left-out")
EXPERTISES = ("", "professional", "student", "layman")


@dataclass(slots=True)
class _RatingRow:
    """A number is None where the table does not give it, and so are `text` and `post_edit`."""

    place: str
    document: str
    translation: str
    rater: str
    segment: int | None
    column: int | None
    assignment: int | None
    first_segment: int | None
    last_segment: int | None
    scores: dict[str, float]
    minutes: float | None
    active_minutes: float | None
    status: str
    expertise: str
    source: str
    text: str | None
    post_edit: str | None
    comment: str
    # Empty unless `source` or `text` was corrected after it was rated.
    corrected_source: str
    corrected_text: str
    # Empty unless several segments were rated as one.
    source_parts: str
    text_parts: str

    @property
    def run(self) -> range:
        """In a table of segment ratings."""
        first = self.segment or 0
        return range(first, max(first, self.last_segment or 0) + 1)


def _optional_number(cells: dict[str, str], name: str) -> int | None:
    return read_whole_number(cells[name], f"{name} number") if cells.get(name, "").strip() else None


def _one_of(cells: dict[str, str], name: str, allowed: tuple[str, ...]) -> str:
    """An empty cell means the first that is allowed."""
    value = name_key(cells.get(name, "")) or allowed[0]
    if value not in allowed:
        raise Refused(f"The {name} {quoted(value)} is none of {listed(filter(None, allowed))}.")
    return value


def _scores(cells: dict[str, str], categories: list[str]) -> dict[str, float]:
    scores = {category: read_score(cells[category], has_points=False) for category in categories}
    return {category: score for category, score in scores.items() if score is not None}


def _rating_row(place: str, cells: dict[str, str], categories: list[str]) -> _RatingRow:
    return _RatingRow(
        place=place,
        document=clean_name(cells["document"], "document"),
        translation=clean_name(cells["translation"], "translation"),
        rater=clean_name(cells["rater"], "rater"),
        segment=read_whole_number(cells["segment"], "segment number") if "segment" in cells else None,
        column=_optional_number(cells, "column"),
        assignment=_optional_number(cells, "assignment"),
        first_segment=_optional_number(cells, "first_segment"),
        last_segment=_optional_number(cells, "last_segment"),
        scores=_scores(cells, categories),
        minutes=read_score(cells.get("minutes", ""), has_points=False),
        active_minutes=read_score(cells.get("active_minutes", ""), has_points=False),
        status=_one_of(cells, "status", STATUSES),
        expertise=_one_of(cells, "expertise", EXPERTISES),
        source=cells.get("source", ""),
        text=cells.get("text"),
        post_edit=cells.get("post_edit"),
        comment=cells.get("comment", ""),
        corrected_source=cells.get("corrected_source", ""),
        corrected_text=cells.get("corrected_text", ""),
        source_parts=cells.get("source_parts", "").strip(),
        text_parts=cells.get("text_parts", "").strip(),
    )


def _rating_rows(
    table: FileTable, start: int, header: list[str], categories: list[str], known_documents: frozenset[str]
) -> Iterator[_RatingRow]:
    is_escaped = table.sheet is None
    # Names that differ only in case are the same, and are spelled as they first were.
    documents = {document_key(name): name for name in sorted(known_documents)}
    translations: dict[str, str] = {}
    raters: dict[str, str] = {}
    for place, row in table.body(start):
        cells = dict.fromkeys(header, "")
        cells.update(zip(header, map(delimited.unescape, row) if is_escaped else row, strict=False))
        with at(place):
            rated = _rating_row(place, cells, categories)
        if rated.document not in known_documents:
            rated.document = documents.setdefault(document_key(rated.document), rated.document)
        rated.translation = translations.setdefault(name_key(rated.translation), rated.translation)
        rated.rater = raters.setdefault(name_key(rated.rater), rated.rater)
        yield rated


def _rating(
    first: _RatingRow, document: FileDocument, columns: dict[str, RatedColumn], comments: list[str]
) -> FileRating:
    return FileRating(
        first.place,
        first.rater,
        first.expertise,
        document,
        first.minutes,
        list(columns.values()),
        comments,
        first.status,
        first.active_minutes,
    )


def _rating_of_document(rows: list[_RatingRow]) -> FileRating:
    columns: dict[str, RatedColumn] = {}
    for row in rows:
        if row.translation in columns:
            raise BadInput(row.place, "This rater has rated this translation in an earlier row.")
        columns[row.translation] = RatedColumn(row.translation, row.scores, [], [])
    first = rows[0]
    rating = _rating(first, FileDocument(first.document), columns, [])
    # With no end given, it is the whole document.
    stop = first.last_segment + 1 if first.last_segment else 0
    rating.passage = range(first.first_segment or 1, stop)
    return rating


def _rating_of_segments(
    rows: list[_RatingRow], segments: dict[tuple[str, int | None], FileSegment]
) -> FileRating:
    first = rows[0]
    positions = sorted({position for row in rows for position in row.run})
    indexes = {position: index for index, position in enumerate(positions)}
    size = len(positions)
    columns: dict[str, RatedColumn] = {}
    comments = [""] * size
    seen: set[tuple[str, int]] = set()
    joined = {position for row in rows for position in row.run[1:]}
    for row in rows:
        if row.run != run_at(row.run.start, joined):
            raise BadInput(row.place, "In another row, this rater has this segment as one with others.")
        name = row.translation
        index = indexes[row.segment or 0]
        if (name, index) in seen:
            raise BadInput(row.place, "This rater has rated this text in an earlier row.")
        seen.update((name, indexes[position]) for position in row.run)
        if name not in columns:
            columns[name] = RatedColumn(name, {}, [{}] * size, [None] * size)
        columns[name].segment_scores[index] = row.scores
        with at(row.place):
            if row.post_edit is not None and clean_text(row.post_edit) != clean_text(row.text or ""):
                columns[name].post_edits[index] = check_text(row.post_edit.replace("\r\n", "\n"))
            if row.corrected_source or row.corrected_text:
                columns[name].rated_wordings[index] = RatedWording(
                    source=clean_text(row.source) if row.corrected_source else None,
                    text=clean_text(row.text or "") if row.corrected_text else None,
                )
            comments[index] = comments[index] or check_text(row.comment.replace("\r\n", "\n"))
    for name, column in columns.items():
        column.gaps = [index for index in range(size) if (name, index) not in seen]
    passage = FileDocument(first.document, [segments[first.document, position] for position in positions])
    rating = _rating(first, passage, columns, comments)
    rating.joined = sorted(indexes[position] for position in joined)
    return rating


def _parts(row: _RatingRow, whole: str, written: str, column: str) -> list[str]:
    """A row's source or text, by segment."""
    whole = clean_text(whole)
    if len(row.run) == 1:
        return [whole]
    if len(row.run) > LONGEST_RUN:
        raise Refused(f"It has {len(row.run):,} segments as one, and the limit is {LONGEST_RUN:,}.")
    parts = read_parts(written) if written else [""] * len(row.run)
    if len(parts) != len(row.run) or (whole and not are_parts_of(parts, whole)):
        raise Refused(
            f"It rates segments {passage_in_words(row.run)} as one, and `{column}` does not have them."
        )
    return [part or "" for part in parts]


def _add_segments(builder: BundleBuilder, row: _RatingRow) -> Iterator[FileSegment]:
    with at(row.place):
        sources = _parts(row, row.corrected_source or row.source, row.source_parts, "source_parts")
        texts = _parts(row, row.corrected_text or row.text or "", row.text_parts, "text_parts")
    for position, source, text in zip(row.run, sources, texts, strict=True):
        segment = builder.segment(row.place, row.document, position, source)
        segment.position = position
        if text:
            builder.add_text(row.place, segment, row.translation, text)
        elif row.text is not None and (row.scores or row.post_edit):
            # What was rated and is blank is an empty output.
            segment.texts.setdefault(builder.translation(row.place, row.translation), "")
        yield segment


def _ignored_columns(table: FileTable, start: int, header: list[str], categories: list[str]) -> list[str]:
    """A column of numbers would be scores, and since those must not be lost, it is refused."""
    known = {*RESERVED_KEYS, *categories}
    others = {index: name for index, name in enumerate(header) if name and name not in known}
    with_numbers = [
        name
        for index, name in others.items()
        if any(NUMBER.fullmatch(cell(row, index)) for row in table.rows[start:])
    ]
    if with_numbers:
        raise BadInput(
            table.place(start), f"The project's rubric has no category {listed(map(quoted, with_numbers))}."
        )
    return list(others.values())


def read_rating_table(table: FileTable, project: TargetProject) -> Bundle | None:
    """None for any other table."""
    start, header = table.header_with(lambda keys: {"document", "translation", "rater"} <= set(keys))
    categories = [name for name in header if name in project.rubric.keys]
    has_other_scores = any(role_by_header(name) in JUDGING_ROLES for name in header if name not in categories)
    if not start or (has_other_scores and not categories) or "score" in set(header) - set(categories):
        return None
    ignored = _ignored_columns(table, start, header, categories)
    if "post_edit" in header and "text" not in header:
        raise BadInput(
            table.place(start), "It has post-edits, but not the column `text` that they are edits of."
        )
    by_segment = "segment" in header
    builder = BundleBuilder(f"a table of {'segment' if by_segment else 'document'} ratings")
    bundle = builder.bundle
    if ignored:
        bundle.remarks.append(f"Ignored: {listed(map(quoted, ignored))}.")
    by_assignment: dict[tuple[object, ...], list[_RatingRow]] = defaultdict(list)
    segments = {}
    for row in _rating_rows(table, start, header, categories, project.document_names):
        by_assignment[row.rater, row.document, row.assignment, row.status].append(row)
        if by_segment:
            for segment in _add_segments(builder, row):
                segments[row.document, segment.position] = segment
    if not by_assignment:
        raise Refused("The table has no ratings below its header.")
    for document in bundle.documents:
        document.segments.sort(key=lambda segment: segment.position or 0)
    for rows in sorted(by_assignment.values(), key=lambda rows: rows[0].assignment or 0):
        rows.sort(key=lambda row: row.column or 0)
        bundle.ratings.append(
            _rating_of_segments(rows, segments) if by_segment else _rating_of_document(rows)
        )
    return bundle
