"""An assignment as the named fields of the save protocol. Fields know column numbers, never translations.

score/POSITION/COLUMN/CATEGORY    edit/POSITION/COLUMN    comment/POSITION
total/COLUMN/CATEGORY             minutes                 active (a counter of seconds)
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import QuerySet

from annotation.common.cleaning import check_text
from annotation.common.errors import Refused
from annotation.common.prepared_queries import Prepared
from annotation.projects.models import Project
from annotation.projects.save_protocol import ACTIVE, Value, clean_seconds
from annotation.rating.models import Assignment, AssignmentStatus, Column, Comment, SegmentRating

MOST_MINUTES = 100_000
CLOSED_BECAUSE: dict[str, str] = {
    AssignmentStatus.SUBMITTED: "This document has been submitted. Your coordinator can reopen it.",
    AssignmentStatus.WITHDRAWN: "Your coordinator has given this document to someone else.",
}


def sheet_name(assignment: Assignment) -> str:
    return f"rating/{assignment.key}"


@Prepared
def _ratings(assignment: int, first: int, last: int) -> QuerySet[SegmentRating, Any]:
    found = SegmentRating.objects.filter(
        column__assignment=assignment, position__gte=first, position__lte=last
    )
    return found.values_list("position", "column", "scores", "post_edit")


class RatingSheet:
    def __init__(
        self, columns: list[Column], project: Project, fields: Collection[str] | None = None
    ) -> None:
        """Loads the whole assignment of these columns, or only the segments that the given fields lie in."""
        self.assignment = assignment = columns[0].assignment
        self.rubric, self.categories = project.rubric, project.rubric.keys
        self.name = sheet_name(assignment)
        self.closed = CLOSED_BECAUSE.get(assignment.status) or project.halted
        self.columns = {column.number: column for column in columns}
        self.changed: set[str] = set()
        # Every field that exists, in reading order: the order of rows in the database must not show through.
        self.fields: dict[str, Value] = {"minutes": assignment.minutes, ACTIVE: assignment.active_seconds}
        named: dict[str, set[str]] = defaultdict(set)
        for field in fields or ():
            kind, position, *_ = f"{field}/".split("/", 2)
            named[kind].add(position)

        def positions(*kinds: str) -> list[int]:
            wanted = set().union(*(named[kind] for kind in kinds))
            return [each for each in assignment.passage if fields is None or str(each) in wanted]

        self._load_ratings(positions("score", "edit"))
        self._load_comments(positions("comment"))
        for number, column in self.columns.items():
            self.fields.update((f"total/{number}/{key}", column.scores.get(key)) for key in self.categories)

    def _load_ratings(self, positions: list[int]) -> None:
        if not positions:
            return
        rows = {row[:2]: row[2:] for row in _ratings(self.assignment.pk, positions[0], positions[-1])}
        for position in positions:
            for number, column in self.columns.items():
                if position not in column.gaps:
                    scores, self.fields[f"edit/{position}/{number}"] = rows.get(
                        (position, column.pk), ({}, None)
                    )
                    self.fields.update(
                        (f"score/{position}/{number}/{key}", scores.get(key)) for key in self.categories
                    )

    def _load_comments(self, positions: list[int]) -> None:
        if positions:
            found = self.assignment.comments.filter(position__range=(positions[0], positions[-1]))
            texts = dict(found.values_list("position", "text"))
            self.fields.update((f"comment/{position}", texts.get(position) or None) for position in positions)

    def read(self, field: str) -> Value:
        if field not in self.fields:
            raise Refused("This work has no such field.")
        return self.fields[field]

    def clean(self, field: str, value: Value) -> Value:
        kind = field.partition("/")[0]
        if value is None:
            return None
        if kind in ("score", "total"):
            return self.rubric.clean_score(value)
        if kind in ("edit", "comment"):
            if not isinstance(value, str):
                raise Refused("A text is expected.")
            return check_text(value) if value or kind == "edit" else None
        if kind == ACTIVE:
            return clean_seconds(value)
        if isinstance(value, str) or not 0 <= value <= MOST_MINUTES:
            raise Refused(f"The time must be a number from 0 to {MOST_MINUTES:,}.")
        return value

    def write(self, field: str, value: Value) -> None:
        self.fields[field] = float(self.fields[field] or 0) + float(value or 0) if field == ACTIVE else value
        self.changed.add(field)

    def _scores(self, prefix: str) -> dict[str, Value]:
        return {
            key: score for key in self.categories if (score := self.fields[f"{prefix}/{key}"]) is not None
        }

    def store(self) -> None:
        """Writes what has changed, in one query per table."""
        fields: dict[str, Any] = self.fields
        changed = [field.split("/") for field in self.changed]
        if cells := {(int(parts[1]), int(parts[2])) for parts in changed if parts[0] in ("score", "edit")}:
            ratings = [
                SegmentRating(
                    column_id=self.columns[number].pk,
                    position=position,
                    scores=self._scores(f"score/{position}/{number}"),
                    post_edit=fields[f"edit/{position}/{number}"],
                )
                for position, number in cells
            ]
            SegmentRating.objects.bulk_create(
                ratings,
                update_conflicts=True,
                unique_fields=["column", "position"],
                update_fields=["scores", "post_edit"],
            )
        if positions := [int(parts[1]) for parts in changed if parts[0] == "comment"]:
            comments = [
                Comment(assignment=self.assignment, position=at, text=fields[f"comment/{at}"] or "")
                for at in positions
            ]
            Comment.objects.bulk_create(
                comments,
                update_conflicts=True,
                unique_fields=["assignment", "position"],
                update_fields=["text"],
            )
        if columns := {self.columns[int(parts[1])] for parts in changed if parts[0] == "total"}:
            for column in columns:
                column.scores = self._scores(f"total/{column.number}")
            Column.objects.bulk_update(columns, ["scores"])
        # Time spent reading does not begin the work.
        is_begun = self.assignment.status == AssignmentStatus.ASSIGNED and bool(self.changed - {ACTIVE})
        if is_begun or not self.changed.isdisjoint(("minutes", ACTIVE)):
            Assignment.objects.filter(pk=self.assignment.pk).update(
                minutes=fields["minutes"],
                active_seconds=fields[ACTIVE],
                status=AssignmentStatus.STARTED if is_begun else self.assignment.status,
            )

    def values(self) -> dict[str, Value]:
        return {field: value for field, value in self.fields.items() if value is not None}

    def missing_scores(self) -> Iterator[str]:
        return (
            field
            for field, value in self.fields.items()
            if value is None and field.startswith(("score/", "total/"))
        )
