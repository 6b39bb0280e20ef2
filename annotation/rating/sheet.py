"""An assignment as the named fields of the save protocol. Fields know column numbers, never translations.

score/POSITION/COLUMN/CATEGORY    edit/POSITION/COLUMN    comment/POSITION
total/COLUMN/CATEGORY             minutes                 active (a counter of seconds)
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

from django.db.models import Q

from annotation.projects.errors import Refused
from annotation.projects.models import Project
from annotation.projects.saving import Value
from annotation.projects.text import check_text
from annotation.rating.models import Assignment, Column, Comment, SegmentRating, Status

MOST_MINUTES = 100_000
MOST_SECONDS_AT_ONCE = 24 * 3600
CLOSED_BECAUSE: dict[str, str] = {
    Status.SUBMITTED: "This document has been submitted. Your coordinator can reopen it.",
    Status.WITHDRAWN: "Your coordinator has given this document to someone else.",
}


def sheet_name(assignment: Assignment) -> str:
    return f"rating/{assignment.key}"


class RatingSheet:
    def __init__(self, assignment: Assignment, project: Project, fields: Iterable[str] | None = None) -> None:
        """Loads the whole assignment, or only the rows that the given fields lie in."""
        self.assignment, self.rubric = assignment, project.rubric
        self.name = sheet_name(assignment)
        self.closed = CLOSED_BECAUSE.get(assignment.status) or project.halted
        self.categories = self.rubric.keys
        self.columns = {str(column.number): column for column in assignment.columns.all()}
        self.positions = {str(position): position for position in assignment.passage}
        self.rows = Q()
        if fields is not None:
            named = {
                field.split("/")[1] for field in fields if field.startswith(("score/", "edit/", "comment/"))
            }
            self.rows = Q(position__in=[self.positions[each] for each in named & self.positions.keys()])
        self.changed_ratings: set[tuple[int, int]] = set()
        self.changed_comments: set[int] = set()
        self.changed_columns: set[Column] = set()
        self.changed_attributes: set[str] = set()

    @cached_property
    def ratings(self) -> dict[tuple[int, int], SegmentRating]:
        found = SegmentRating.objects.filter(self.rows, column__in=self.columns.values())
        return {(rating.column_id, rating.position): rating for rating in found}

    @cached_property
    def comments(self) -> dict[int, str]:
        return dict(self.assignment.comments.filter(self.rows).values_list("position", "text"))

    def _rating(self, position: str, number: str) -> SegmentRating:
        key = (self.columns[number].pk, self.positions[position])
        if key not in self.ratings:
            self.ratings[key] = SegmentRating(column_id=key[0], position=key[1])
        return self.ratings[key]

    def _has_cell(self, position: str, number: str) -> bool:
        column = self.columns.get(number)
        return column is not None and position in self.positions and int(position) not in column.gaps

    def read(self, field: str) -> Value:
        value: Value
        match field.split("/"):
            case ["score", position, number, key] if (
                self._has_cell(position, number) and key in self.categories
            ):
                value = self._rating(position, number).scores.get(key)
            case ["edit", position, number] if self._has_cell(position, number):
                value = self._rating(position, number).post_edit
            case ["comment", position] if position in self.positions:
                value = self.comments.get(int(position)) or None
            case ["total", number, key] if number in self.columns and key in self.categories:
                value = self.columns[number].scores.get(key)
            case ["minutes"]:
                value = self.assignment.minutes
            case ["active"]:
                value = self.assignment.active_seconds
            case _:
                raise Refused("This work has no such field.")
        return value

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
        most = MOST_MINUTES if kind == "minutes" else MOST_SECONDS_AT_ONCE
        if isinstance(value, str) or not 0 <= value <= most:
            raise Refused(f"The time must be a number from 0 to {most:,}.")
        return value

    def is_counter(self, field: str) -> bool:
        return field == "active"

    def write(self, field: str, value: Value) -> None:
        match field.split("/"):
            case ["score" | "edit", position, number, *key]:
                rating = self._rating(position, number)
                self.changed_ratings.add((rating.column_id, rating.position))
                if key:
                    _set_score(rating.scores, key[0], value)
                else:
                    rating.post_edit = None if value is None else str(value)
            case ["comment", position]:
                self.comments[int(position)] = str(value or "")
                self.changed_comments.add(int(position))
            case ["total", number, category]:
                _set_score(self.columns[number].scores, category, value)
                self.changed_columns.add(self.columns[number])
            case ["minutes"]:
                self.assignment.minutes = None if value is None else float(value)
                self.changed_attributes.add("minutes")
            case ["active"]:
                self.assignment.active_seconds = (self.assignment.active_seconds or 0) + float(value or 0)
                self.changed_attributes.add("active_seconds")
                return
        if self.assignment.status == Status.ASSIGNED:
            self.assignment.status = Status.STARTED
            self.changed_attributes.add("status")

    def store(self) -> None:
        """Writes what has changed, in one query per table."""
        if self.changed_ratings:
            ratings = [self.ratings[key] for key in self.changed_ratings]
            for rating in ratings:
                rating.pk = None  # Old and new rows then go in one statement, matched by column and position.
            SegmentRating.objects.bulk_create(
                ratings,
                update_conflicts=True,
                unique_fields=["column", "position"],
                update_fields=["scores", "post_edit"],
            )
        if self.changed_comments:
            Comment.objects.bulk_create(
                [
                    Comment(assignment=self.assignment, position=at, text=self.comments[at])
                    for at in self.changed_comments
                ],
                update_conflicts=True,
                unique_fields=["assignment", "position"],
                update_fields=["text"],
            )
        if self.changed_columns:
            Column.objects.bulk_update(self.changed_columns, ["scores"])
        if self.changed_attributes:
            self.assignment.save(update_fields=self.changed_attributes)

    def values(self) -> dict[str, Value]:
        """Every field that has a value."""
        numbers = {column.pk: number for number, column in self.columns.items()}
        values: dict[str, Value] = {
            "minutes": self.assignment.minutes,
            "active": self.assignment.active_seconds,
        }
        # Sorted by what the rater sees: the order of rows in the database must not show through.
        for rating in sorted(
            self.ratings.values(), key=lambda each: (each.position, numbers[each.column_id])
        ):
            cell = f"{rating.position}/{numbers[rating.column_id]}"
            values[f"edit/{cell}"] = rating.post_edit
            values.update((f"score/{cell}/{key}", score) for key, score in rating.scores.items())
        for number, column in self.columns.items():
            values.update((f"total/{number}/{key}", score) for key, score in column.scores.items())
        values.update((f"comment/{position}", text or None) for position, text in self.comments.items())
        return {field: value for field, value in values.items() if value is not None}

    def score_fields(self) -> Iterator[str]:
        """Every score that is asked for, in reading order."""
        for position in self.positions:
            for number in self.columns:
                if self._has_cell(position, number):
                    yield from (f"score/{position}/{number}/{key}" for key in self.categories)
        yield from (f"total/{number}/{key}" for number in self.columns for key in self.categories)


def _set_score(scores: dict[str, Value], category: str, score: Value) -> None:
    if score is None:
        scores.pop(category, None)
    else:
        scores[category] = score
