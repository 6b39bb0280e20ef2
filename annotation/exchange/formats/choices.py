"""What a reader knows beside the file: what the user has said, and what the project is like."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from annotation.projects.rubric import DEFAULT_RUBRIC, Rubric


class ColumnRole(StrEnum):
    DOCUMENT = "document"
    SOURCE = "source"
    TRANSLATION = "translation"
    # Whose translation a row holds or judges.
    SYSTEM = "system"
    # The text of the row's system, or the text that the row's score is for.
    OUTPUT = "output"
    # What the score is for, where that has been corrected since.
    SEEN_SOURCE = "seen-source"
    SEEN_TEXT = "seen-text"
    SEGMENT = "segment"
    # Where several segments were judged as one, the number of the last.
    LAST_SEGMENT = "last-segment"
    DOMAIN = "domain"
    SCORE = "score"
    PENALTY = "penalty"
    # A column for each rater, whom its header names.
    RATER_SCORE = "rater-score"
    # A column for each metric, which its header names.
    METRIC_SCORE = "metric-score"
    METRIC_PENALTY = "metric-penalty"
    RANK = "rank"
    RATER = "rater"
    SEVERITY = "severity"
    CATEGORY = "category"
    # Whether the row judges a real text or a control, such as one that was damaged on purpose.
    ITEM_TYPE = "item-type"
    LANGUAGE_PAIR = "language-pair"
    SOURCE_LANGUAGE = "source-language"
    TARGET_LANGUAGE = "target-language"
    # The name of a set of human scores, or of a metric and the references that it used.
    JUDGEMENT = "judgement"
    METRIC = "metric"
    REFERENCES = "references"
    # The number of the ranking that the row is part of.
    RANKING = "ranking"
    NOTE = "note"
    IGNORE = "ignore"


class Separator(StrEnum):
    TAB = "tab"
    COMMA = "comma"
    SEMICOLON = "semicolon"
    PIPE = "pipe"
    # As word aligners and Moses write parallel text.
    TRIPLE_PIPE = "triple-pipe"
    # Any run of spaces and tabs.
    SPACE = "space"


class DocumentMarking(StrEnum):
    COLUMN = "column"
    NAME_ROWS = "name-rows"
    SINGLE = "single"


class WithdrawnWork(StrEnum):
    COUNT = "count"
    SKIP = "skip"


class JudgedWording(StrEnum):
    FIRST = "first"
    PRESENT = "present"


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
    encoding: str = ""
    separator: Separator | None = None
    # Whether quotation marks around a cell are part of its text.
    keep_quotes: bool = False
    # By the file's names for its translations.
    names: dict[str, str] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)
    # Whose rating workbook it is.
    rater: str = ""
    # Whether ratings from a file replace other ones that the project has.
    overwrite: bool = False
    lower_is_better: bool = False
    # Whether Appraise's items count from 0 or from 1.
    first_item: int | None = None
    # Whether sources and texts that differ from the project's correct them.
    correct: bool = False
    # With `correct`: whether the ratings of what is corrected are asked for again.
    rate_again: bool = False
    # With `correct`: whether a wording from before a correction undoes it.
    revert: bool = False
    # What scores that come without their texts are of, where those have been corrected.
    wording: JudgedWording | None = None
    # Whether a workbook's sheets are submitted although many of their scores are missing.
    accept_unfinished: bool = False
    # For a workbook's sheets whose work has been reassigned or taken back since. None is asked.
    withdrawn: WithdrawnWork | None = None


@dataclass(frozen=True)
class TargetProject:
    """The project that the files are for. A language is empty if the project is new and none was given."""

    source_language: str = ""
    target_language: str = ""
    rubric: Rubric = DEFAULT_RUBRIC
    # Whether some texts are among its sources. None if it has no sources yet.
    has_sources: Callable[[Sequence[str]], bool] | None = None
    document_names: frozenset[str] = frozenset()
    translation_names: frozenset[str] = frozenset()
    segment_count: int = 0

    @property
    def languages(self) -> tuple[str, str]:
        return self.source_language, self.target_language
