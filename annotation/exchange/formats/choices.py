"""What a reader knows beside the file: what the user has said, and what the project is like."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from annotation.projects.rubric import DEFAULT_RUBRIC, Rubric


class ColumnRole(StrEnum):
    DOCUMENT = "document"
    SOURCE = "source"
    TRANSLATION = "translation"
    # In a long table: whose translation the row holds, and how people scored it.
    SYSTEM = "system"
    SCORE = "score"
    NOTE = "note"
    IGNORE = "ignore"


class DocumentMarking(StrEnum):
    COLUMN = "column"
    NAME_ROWS = "name-rows"
    SINGLE = "single"


@dataclass(frozen=True)
class Choices:
    # Columns go by header or by spreadsheet letter, and plain-text files by name.
    roles: dict[str, ColumnRole] = field(default_factory=dict)
    column_names: dict[str, str] = field(default_factory=dict)
    column_kinds: dict[str, str] = field(default_factory=dict)
    # 1-based; 0 if the table has no header.
    header_row: int | None = None
    documents: DocumentMarking | None = None
    sheet: str | None = None
    # By the file's names for its translations.
    names: dict[str, str] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)
    # Whose rating workbook it is.
    rater: str = ""
    # Whether ratings from a file replace other ones that the project has.
    overwrite: bool = False
    lower_is_better: bool = False
    # Whether texts that differ from the project's replace them.
    correct: bool = False
    # Whether a workbook's sheets are submitted although many of their scores are missing.
    accept_unfinished: bool = False
    # Whether a workbook's sheets are kept for work that was withdrawn. They do not count.
    keep_withdrawn: bool = False


@dataclass(frozen=True)
class TargetProject:
    """The project that the files are for. A language is empty if the project is new and none was given."""

    source_language: str = ""
    target_language: str = ""
    rubric: Rubric = DEFAULT_RUBRIC
    # Whether some texts are among its sources. None if it has no sources yet.
    has_sources: Callable[[Sequence[str]], bool] | None = None
