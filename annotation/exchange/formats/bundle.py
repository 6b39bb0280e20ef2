"""What a file holds, in the one shape that every format is read into."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from annotation.projects.errors import BadInput, Refused


@dataclass(slots=True)
class FileSegment:
    # Where it stands in the file, for messages: "row 12".
    place: str
    source: str
    # By the file's names for its translations. A missing text is absent.
    texts: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)


@dataclass
class FileDocument:
    # None if the file marks no documents.
    name: str | None
    segments: list[FileSegment] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)


@dataclass
class RatedColumn:
    translation: str
    scores: dict[str, float]
    # One entry for each segment of the passage. An untouched text's post-edit is None.
    segment_scores: list[dict[str, float]]
    post_edits: list[str | None]


@dataclass
class FileRating:
    """One rater's finished work on all the segments that the file has of a document."""

    place: str
    rater: str
    expertise: str
    document: FileDocument
    minutes: float | None
    columns: list[RatedColumn]
    comments: list[str]


@dataclass(slots=True)
class FileJudgement:
    segment: FileSegment
    translation: str
    score: float


@dataclass(slots=True)
class NamedJudgement:
    """Of a text that the file does not have, but names."""

    place: str
    name: str
    # With no document, the segment is counted through the whole project.
    document: str | None
    segment: int
    translation: str
    score: float
    # Which ranking it is part of, if any.
    ranking: int | None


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
    languages: tuple[str, str] | None = None
    ratings: list[FileRating] = field(default_factory=list)
    # By the name of their set.
    judgements: dict[str, list[FileJudgement]] = field(default_factory=dict)
    named_judgements: list[NamedJudgement] = field(default_factory=list)
    post_edits: list[FilePostEdit] = field(default_factory=list)
    # How the file was understood, for the summary.
    remarks: list[str] = field(default_factory=list)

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
        raise Refused(f"{name}{',' if isinstance(refusal, BadInput) else ':'} {refusal}") from None
