"""An assignment as the named fields of the save protocol. field_keys.py has their names."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, cast

from django.db.models import QuerySet
from django.utils import timezone
from pydantic_core import from_json

from annotation.common.bulk_writes import insert_rows
from annotation.common.cleaning import check_text
from annotation.common.errors import Refused
from annotation.common.joins import run_at
from annotation.common.plain_sql import fetch, stored_json
from annotation.projects.models import Project, Side
from annotation.projects.save_protocol import ACTIVE, OutdatedChange, Value, clean_seconds
from annotation.projects.texts.stored_joins import wordings_of_run
from annotation.projects.texts.wordings import PRESENT, Seen
from annotation.rating.grid.field_keys import (
    CELL_KINDS,
    MINUTES_KEY,
    SCORE_KINDS,
    FieldKind,
    GridField,
    comment_key,
    edit_key,
    parse_key,
    score_key,
    spans_key,
    total_key,
)
from annotation.rating.models import Assignment, AssignmentStatus, Column, Comment, Expectation, SegmentRating
from annotation.rating.protocols.protocol import PROTOCOLS
from annotation.rating.protocols.spans import check_spans, is_graded, read_spans
from annotation.rating.protocols.typology import Typology

MOST_MINUTES = 100_000
SHEET_PREFIX = "rating/"
CLOSED_BECAUSE: dict[str, str] = {
    AssignmentStatus.SUBMITTED: "This document has been submitted. Your coordinator can reopen it.",
    AssignmentStatus.WITHDRAWN: "Your coordinator has taken this document back.",
}
RETRACTABLE = "This document has been submitted. For a few minutes you can take it back under “My work”."
CORRECTED = "This text has been corrected, and is to be rated anew."


class RatingRow(NamedTuple):
    """The columns of a `SegmentRating`."""

    column_id: int
    position: int
    scores: dict[str, Value]
    post_edit: str | None = None
    spans: str | None = None
    seen_source: str | None = None
    seen_text: str | None = None


UNRATED = RatingRow(column_id=0, position=0, scores={})
# A position and a column's number.
GridCell = tuple[int, int]


def sheet_name(assignment: Assignment) -> str:
    return SHEET_PREFIX + assignment.key


def _stored_ratings(assignment: Assignment, first: int, last: int) -> list[RatingRow]:
    statement = f"""
        SELECT {", ".join(RatingRow._fields)} FROM rating_segmentrating
        WHERE column_id IN (SELECT id FROM rating_column WHERE assignment_id = %s)
        AND position BETWEEN %s AND %s
    """
    rows = fetch(statement, assignment.pk, first, last)
    return [
        RatingRow(column, position, from_json(scores), *texts) for column, position, scores, *texts in rows
    ]


def _positions_by_kind(keys: Iterable[str]) -> dict[FieldKind, set[int]]:
    positions: dict[FieldKind, set[int]] = defaultdict(set)
    for key in keys:
        try:
            field = parse_key(key)
        except ValueError:
            # It is refused when it is read.
            continue
        positions[field.kind].add(field.position)
    return positions


def _why_closed(assignment: Assignment, project: Project) -> str:
    deadline = assignment.retractable_until
    is_recent = deadline is not None and deadline > timezone.now()
    if assignment.status == AssignmentStatus.SUBMITTED and is_recent and not project.halted:
        return RETRACTABLE
    return CLOSED_BECAUSE.get(assignment.status) or project.halted


class RatingSheet:
    def __init__(
        self, columns: list[Column], project: Project, fields: Collection[str] | None = None
    ) -> None:
        """Loads the whole assignment of these columns, or only the segments that the given fields lie in."""
        assignment = columns[0].assignment
        self.assignment = assignment
        self.protocol = PROTOCOLS[assignment.protocol]
        self.rubric = self.protocol.rubric(project)
        self.categories = self.rubric.keys
        self.total_categories = self.categories if self.protocol.has_document_scores else []
        self.name = sheet_name(assignment)
        self.closed = _why_closed(assignment, project)
        self.columns = {column.number: column for column in columns}
        self.changed: set[str] = set()
        self.takes_stated_minutes = True
        # What the page or file that writes now has before it, where that has been corrected since.
        self.seen: dict[GridCell, Seen] = {}
        # By key, what that writer has entered for wordings that are to be rated again.
        self.outdated_values: dict[str, Value] = {}
        # `seen_text` of the cells that go on showing it: with a post-edit or spans, or of closed work.
        self.fixed_texts: dict[GridCell, str | None] = {}
        # By position, `seen_source` where errors are marked in the source.
        self.fixed_sources: dict[int, str | None] = {}
        # Every field that exists, in reading order: the order of rows in the database must not show through.
        self.fields: dict[str, Value] = {MINUTES_KEY: assignment.minutes, ACTIVE: assignment.active_seconds}
        self._load_segments(fields)
        for number, column in self.columns.items():
            for category in self.total_categories:
                self.fields[total_key(number, category)] = column.scores.get(category)

    @cached_property
    def typology(self) -> Typology:
        return self.protocol.typology(self.assignment.campaign)

    @cached_property
    def sides(self) -> list[str]:
        return self.protocol.sides(self.assignment.campaign)

    @property
    def positions(self) -> list[int]:
        """The first of each row."""
        return self._rows_among(self.assignment.passage)

    def _rows_among(self, positions: Iterable[int]) -> list[int]:
        passage = self.assignment.passage
        joined = self.assignment.joined
        return sorted(position for position in positions if position in passage and position not in joined)

    def _load_segments(self, fields: Collection[str] | None) -> None:
        if fields is None:
            rated = commented = self.positions
        else:
            wanted = _positions_by_kind(fields)
            rated = self._rows_among({position for kind in CELL_KINDS for position in wanted[kind]})
            commented = self._rows_among(wanted[FieldKind.COMMENT])
        if rated:
            self.add_ratings(rated, _stored_ratings(self.assignment, rated[0], rated[-1]))
        if commented:
            comments = self.assignment.comments.filter(position__range=(commented[0], commented[-1]))
            self.add_comments(commented, dict(comments.values_list("position", "text")))

    def add_ratings(self, positions: Sequence[int], rows: Iterable[RatingRow]) -> None:
        stored = {(row.position, row.column_id): row for row in rows}
        for position in positions:
            for number, column in self.columns.items():
                if position in column.gaps:
                    continue
                self._add_cell(position, number, stored.get((position, column.pk), UNRATED))

    def _add_cell(self, position: int, number: int, row: RatingRow) -> None:
        marks = read_spans(row.spans) if row.spans else []
        is_final = bool(row.scores or row.spans) and not self.assignment.is_open
        if row.post_edit is not None or marks or is_final:
            self.fixed_texts[position, number] = row.seen_text
        if any(span.side == "source" for span in marks):
            self.fixed_sources[position] = row.seen_source
        if self.protocol.has_post_edits:
            self.fields[edit_key(position, number)] = row.post_edit
        if self.protocol.has_spans:
            self.fields[spans_key(position, number)] = row.spans
        for category in self.categories:
            self.fields[score_key(position, number, category)] = row.scores.get(category)

    def add_comments(self, positions: Sequence[int], comments: Mapping[int, str]) -> None:
        for position in positions:
            self.fields[comment_key(position)] = comments.get(position) or None

    def read(self, field: str) -> Value:
        if field not in self.fields:
            raise Refused("This work has no such field.")
        return self.fields[field]

    def is_outdated(self, key: str) -> bool:
        """Whether the writer has a wording for this field that is not to be rated any more."""
        field = parse_key(key)
        seen = self.seen.get((field.position, field.column), PRESENT)
        return seen.is_outdated and self.assignment.exercise_id is None

    def _wordings(self, field: GridField) -> dict[str, str]:
        """By side, the wordings that a rating written now is stored as having seen."""
        assignment = self.assignment
        translation = self.columns[field.column].translation_id
        rating = self._rating(field.position, field.column)
        row = run_at(field.position, assignment.joined)
        source, text = wordings_of_run(assignment.document_id, row, translation)
        if rating.seen_text is not None:
            text = rating.seen_text
        if assignment.exercise_id:
            planted = Expectation.objects.filter(
                exercise=assignment.exercise_id, position=field.position, translation=translation
            )
            text = planted.values_list("planted", flat=True).first() or text
        wordings: dict[str, str] = {Side.TRANSLATION: text, Side.SOURCE: rating.seen_source or source}
        return {side: wordings[side] for side in self.sides}

    def clean(self, field: str, value: Value) -> Value:
        cleaned = self._cleaned(field, value)
        if self.seen and self.is_outdated(field):
            self.outdated_values[field] = cleaned
            raise OutdatedChange(CORRECTED)
        return cleaned

    def _cleaned(self, field: str, value: Value) -> Value:
        if value is None:
            return None
        kind = parse_key(field).kind
        if kind in SCORE_KINDS:
            return self.rubric.clean_score(value)
        if kind == FieldKind.SPANS:
            check_spans(str(value), self.typology, self._wordings(parse_key(field)))
            return value
        if kind in (FieldKind.EDIT, FieldKind.COMMENT):
            if not isinstance(value, str):
                raise Refused("A text is expected.")
            # An empty post-edit is an edit, but an empty comment is no comment.
            return check_text(value) if value or kind == FieldKind.EDIT else None
        if kind == FieldKind.ACTIVE:
            return clean_seconds(value)
        if not self.takes_stated_minutes:
            raise Refused("Your time is measured, and cannot be stated.")
        if isinstance(value, str) or not 0 <= value <= MOST_MINUTES:
            raise Refused(f"The time must be a number from 0 to {MOST_MINUTES:,}.")
        return value

    def write(self, field: str, value: Value) -> None:
        if field == ACTIVE:
            value = float(self.fields[field] or 0) + float(value or 0)
        self.fields[field] = value
        self.changed.add(field)

    def store(self) -> None:
        """Writes what has changed, in one query per table."""
        changed: dict[FieldKind, list[GridField]] = defaultdict(list)
        for field in map(parse_key, self.changed):
            changed[field.kind].append(field)
        in_cells = [field for kind in CELL_KINDS for field in changed[kind]]
        if in_cells:
            self._store_ratings({(field.position, field.column) for field in in_cells})
        if changed[FieldKind.COMMENT]:
            self._store_comments([field.position for field in changed[FieldKind.COMMENT]])
        if changed[FieldKind.TOTAL]:
            self._store_totals({field.column for field in changed[FieldKind.TOTAL]})
        self._store_time_and_status()

    def _text(self, key: str) -> str | None:
        return cast(str | None, self.fields.get(key))

    def _scores(self, keys: Iterable[str]) -> dict[str, Value]:
        """By category, from a key for each. A missing score is absent."""
        scores = zip(self.categories, (self.fields[key] for key in keys), strict=True)
        return {category: score for category, score in scores if score is not None}

    def _rating(self, position: int, number: int) -> RatingRow:
        seen = self.seen.get((position, number), PRESENT)
        return RatingRow(
            column_id=self.columns[number].pk,
            position=position,
            scores=self._scores(score_key(position, number, category) for category in self.categories),
            post_edit=self._text(edit_key(position, number)),
            spans=self._text(spans_key(position, number)),
            seen_source=self.fixed_sources.get(position, seen.source),
            seen_text=self.fixed_texts.get((position, number), seen.text),
        )

    def _store_ratings(self, cells: set[GridCell]) -> None:
        ratings = (self._rating(position, number) for position, number in cells)
        rows = [
            (column, position, stored_json(scores), *texts) for column, position, scores, *texts in ratings
        ]
        insert_rows(SegmentRating, RatingRow._fields, rows, replacing_by=["column_id", "position"])

    def _store_comments(self, positions: list[int]) -> None:
        comments = [
            Comment(
                assignment=self.assignment, position=position, text=self._text(comment_key(position)) or ""
            )
            for position in positions
        ]
        Comment.objects.bulk_create(
            comments,
            update_conflicts=True,
            unique_fields=["assignment", "position"],
            update_fields=["text"],
        )

    def _store_totals(self, numbers: set[int]) -> None:
        columns = [self.columns[number] for number in numbers]
        for column in columns:
            column.scores = self._scores(total_key(column.number, category) for category in self.categories)
        Column.objects.bulk_update(columns, ["scores"])

    def _store_time_and_status(self) -> None:
        # Time spent reading does not begin the work.
        is_begun = self.assignment.status == AssignmentStatus.ASSIGNED and bool(self.changed - {ACTIVE})
        if is_begun or MINUTES_KEY in self.changed or ACTIVE in self.changed:
            Assignment.objects.filter(pk=self.assignment.pk).update(
                minutes=self.fields[MINUTES_KEY],
                active_seconds=self.fields[ACTIVE],
                status=AssignmentStatus.STARTED if is_begun else self.assignment.status,
            )

    def clear_outdated(self) -> None:
        """On submitting the whole sheet. What has not been rated again stays outdated."""
        for number, column in self.columns.items():
            ratings = [self._rating(position, number) for position in column.outdated]
            unrated = [rating.position for rating in ratings if not (rating.scores or rating.spans)]
            if unrated != column.outdated:
                column.outdated = unrated
                column.save(update_fields=["outdated"])

    def values(self) -> dict[str, Value]:
        return {field: value for field, value in self.fields.items() if value is not None}

    def entered(self) -> dict[str, Value]:
        """The values that the rater has given, as against the time that was measured."""
        return {field: value for field, value in self.values().items() if field != ACTIVE}

    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.entered()).encode()).hexdigest()

    def score_keys(self) -> list[str]:
        return [key for key in self.fields if parse_key(key).kind in SCORE_KINDS]

    def _is_missing(self, key: str) -> bool:
        kind = parse_key(key).kind
        if kind == FieldKind.SPANS and (spans := self._text(key)):
            return not all(is_graded(span, self.typology) for span in read_spans(spans))
        return self.fields[key] is None and (kind in SCORE_KINDS or kind == FieldKind.SPANS)

    def missing_answers(self) -> Iterator[str]:
        """The keys of missing scores, and of texts whose errors are unanswered or ungraded."""
        return filter(self._is_missing, self.fields)


def whole_sheets(assignments: QuerySet[Assignment], project: Project) -> list[RatingSheet]:
    """The sheets of any number of assignments, in four queries."""
    ratings: dict[int, list[RatingRow]] = defaultdict(list)
    stored_ratings = SegmentRating.objects.filter(column__assignment__in=assignments)
    for row in stored_ratings.values_list("column__assignment", *RatingRow._fields):
        ratings[row[0]].append(RatingRow(*row[1:]))
    comments: dict[int, dict[int, str]] = defaultdict(dict)
    for comment in Comment.objects.filter(assignment__in=assignments):
        comments[comment.assignment_id][comment.position] = comment.text
    sheets = []
    for assignment in assignments.prefetch_related("columns"):
        sheet = RatingSheet(list(assignment.columns.all()), project, fields=())
        sheet.add_ratings(sheet.positions, ratings[assignment.pk])
        sheet.add_comments(sheet.positions, comments[assignment.pk])
        sheets.append(sheet)
    return sheets
