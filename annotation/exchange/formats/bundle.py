"""What a file holds, in the one shape that every format is read into."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple
from zipfile import ZipFile

from annotation.common.errors import BadInput, Refused
from annotation.rating.grid.field_keys import FieldKind, GridField

# The label of the note that keeps a segment's id in its test set.
ID_NOTE = "segment_id"


@dataclass(slots=True)
class FileSegment:
    # Where it stands in the file, for messages: "row 12".
    place: str
    # Empty if the file has only translations. They are then placed by position.
    source: str
    # By the file's names for its translations. A missing text is absent, and an empty output is "".
    # One that is translated with the segment before is JOINED.
    texts: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    # In its document, if the file says.
    position: int | None = None


@dataclass
class FileDocument:
    # None if the file marks no documents.
    name: str | None
    segments: list[FileSegment] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    domain: str = ""


class RatedWording(NamedTuple):
    """What a rater saw, where that was corrected before the file was written. None is the segment's own."""

    source: str | None = None
    text: str | None = None


@dataclass
class RatedColumn:
    translation: str
    scores: dict[str, float]
    # One entry for each segment of the passage. An untouched text's post-edit is None.
    segment_scores: list[dict[str, float]]
    post_edits: list[str | None]
    # The indexes of the segments that this translation lacks.
    gaps: list[int] = field(default_factory=list)
    # By the index of the segment.
    rated_wordings: dict[int, RatedWording] = field(default_factory=dict)


@dataclass
class FileRating:
    """One rater's work on a passage."""

    place: str
    rater: str
    expertise: str
    # It has just the segments of the passage.
    document: FileDocument
    minutes: float | None
    columns: list[RatedColumn]
    comments: list[str]
    status: str = "submitted"
    active_minutes: float | None = None
    # For ratings of the whole passage alone, which bring no segments.
    passage: range | None = None
    # The indexes of the segments that were rated as one with the one before, which has the scores.
    joined: list[int] = field(default_factory=list)


class WorkbookField(NamedTuple):
    """Something that a rater enters. Segments count from 0 within the sheet's passage, and columns from 0."""

    kind: FieldKind
    segment: int = 0
    column: int = 0
    category: str = ""

    @classmethod
    def from_grid(cls, field: GridField, first_position: int) -> "WorkbookField":
        segment = field.position - first_position if field.position else 0
        column = field.column - 1 if field.column else 0
        return cls(field.kind, segment, column, field.category)

    def grid_key(self, first_position: int, column_numbers: list[int]) -> str:
        return GridField(
            self.kind, first_position + self.segment, column_numbers[self.column], self.category
        ).key


class WorkbookEntry(NamedTuple):
    value: float | str
    # Such as "C12".
    cell: str


@dataclass
class FilledSheet:
    """A sheet of a rating workbook. It names no document or translation, but has their untouched texts."""

    name: str
    # The assignment's key, if the workbook is one of ours.
    key: str
    # Of the passage.
    sources: list[str]
    columns: list[list[str]]
    entries: dict[WorkbookField, WorkbookEntry]
    # What the sheet held when it was sent out.
    sent: dict[WorkbookField, float | str]
    # Every field of a score, with its cell.
    score_cells: dict[WorkbookField, str]
    # The fields whose cells are blank or hold the unedited text, with those cells.
    untouched: dict[WorkbookField, str]


class FileJudgementSet(NamedTuple):
    """A set of scores: by people if `references` is None, and otherwise by a metric that used those."""

    name: str
    references: tuple[str, ...] | None = None
    # Higher is better in every set, so the score of a penalty is minus the penalty.
    is_penalty: bool = False


class FileSpan(NamedTuple):
    """An error that a rater marked. Offsets count code points of the stored text; the end is exclusive."""

    severity: str
    # Both are None if the error has no position.
    start: int | None = None
    end: int | None = None
    is_in_source: bool = False
    category: str = ""
    note: str = ""
    # Its share of a penalty, where the weights are known.
    weight: float | None = None


@dataclass(slots=True)
class FileJudgement:
    segment: FileSegment
    translation: str
    score: float
    # As the file calls them, or empty.
    rater: str = ""
    spans: tuple[FileSpan, ...] = ()
    # Which ranking it is part of, if any.
    ranking: int | None = None
    # How many segments were judged as one, from `segment` on.
    length: int = 1


@dataclass(slots=True)
class NamedJudgement:
    """Of a text that the file does not have, but names."""

    place: str
    judgement_set: FileJudgementSet
    # With no document, the segment is counted through the whole project.
    document: str | None
    segment: int
    translation: str
    score: float
    # Which ranking it is part of, if any.
    ranking: int | None = None
    # How many segments the file takes the project to have, if it says.
    of_lines: int | None = None
    rater: str = ""
    spans: tuple[FileSpan, ...] = ()
    # What the file says was judged, to check against the project. Empty where it does not say.
    source: str = ""
    text: str = ""
    # What was judged, where that has been corrected since. The project may never have had it.
    seen_source: str = ""
    seen_text: str = ""
    # Whether the number may be the id that the segment had in its test set.
    is_by_id: bool = False
    # How many segments were judged as one, from `segment` on.
    length: int = 1


@dataclass(slots=True)
class FilePostEdit:
    segment: FileSegment
    translation: str
    editor: str
    expertise: str
    text: str


@dataclass
class Bundle:
    format_name: str
    documents: list[FileDocument]
    # Kinds by name. None where the file does not say.
    translations: dict[str, str | None]
    # Empty where the file does not say.
    languages: tuple[str, str] = ("", "")
    ratings: list[FileRating] = field(default_factory=list)
    sheets: list[FilledSheet] = field(default_factory=list)
    archive: ZipFile | None = None
    judgements: dict[FileJudgementSet, list[FileJudgement]] = field(default_factory=dict)
    named_judgements: list[NamedJudgement] = field(default_factory=list)
    # Then a named judgement's segment is an item number, and its spans count UTF-16 units.
    is_from_appraise: bool = False
    post_edits: list[FilePostEdit] = field(default_factory=list)
    # Whether each of its blank texts is an empty output, whatever the kind of its translation.
    are_blanks_empty_outputs: bool = False
    # How the file was understood, for the summary.
    remarks: list[str] = field(default_factory=list)
    # Those of the remarks that tell of entries which could not be taken as they stand.
    warnings: list[str] = field(default_factory=list)

    @property
    def segments(self) -> list[FileSegment]:
        return [segment for document in self.documents for segment in document.segments]


@contextmanager
def at(place: str) -> Iterator[None]:
    """Names the place in any refusal from inside that does not have one yet."""
    try:
        yield
    except BadInput:
        raise
    except Refused as refusal:
        raise BadInput(place, str(refusal)) from None


@contextmanager
def in_file(name: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        # The message of a BadInput goes on with a place in the file.
        separator = "," if isinstance(refusal, BadInput) else ":"
        named = Refused(f"{name}{separator} {refusal}")
        named.particulars = refusal.particulars
        raise named from None
