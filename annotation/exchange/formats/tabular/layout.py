"""How a table is laid out: its shape, its header, what each column is, and where documents start."""

from dataclasses import dataclass, field
from enum import StrEnum

from annotation.common.phrasing import quoted
from annotation.exchange.formats.choices import ColumnRole, DocumentMarking
from annotation.exchange.formats.questions import Question
from annotation.exchange.formats.tabular.columns import TableColumn, role_answer

OWN_SEGMENTS = ("document", "segment", "source")
OWN_TEXTS = ("document", "segment", "translation", "source", "text")
OWN_HEADERS = (
    OWN_SEGMENTS,
    OWN_TEXTS,
    ("judgement",),
    ("metric",),
    ("document", "segment", "translation", "references"),
)
METRIC_MEASURES = (ColumnRole.METRIC_SCORE, ColumnRole.METRIC_PENALTY)
# All that a column of scores can be.
SCORE_READINGS = (ColumnRole.SCORE, ColumnRole.PENALTY, ColumnRole.RATER_SCORE, *METRIC_MEASURES)
MEASURES = (*SCORE_READINGS, ColumnRole.RANK)
ANSWER_LABELS = {
    ColumnRole.DOCUMENT: "The documents’ names",
    ColumnRole.SOURCE: "The source",
    ColumnRole.TRANSLATION: "A translation",
    ColumnRole.SYSTEM: "The translations’ names",
    ColumnRole.OUTPUT: "The judged text",
    ColumnRole.SEGMENT: "The segments’ numbers",
    ColumnRole.DOMAIN: "The domain",
    ColumnRole.SCORE: "Scores: higher is better",
    ColumnRole.PENALTY: "Penalties: lower is better",
    ColumnRole.RATER_SCORE: "Scores by the rater whom the header names",
    ColumnRole.METRIC_SCORE: "A metric’s scores: higher is better",
    ColumnRole.METRIC_PENALTY: "A metric’s scores: lower is better",
    ColumnRole.ITEM_TYPE: "Marks on the rows to leave out",
    ColumnRole.RATER: "The raters",
    ColumnRole.JUDGEMENT: "Names of separate sets of scores",
    ColumnRole.SEVERITY: "The severity of an error",
    ColumnRole.NOTE: "Notes",
    ColumnRole.IGNORE: "Nothing to import",
}


class Shape(StrEnum):
    """The values are what a summary calls the file."""

    WIDE = "a table"
    LONG = "a table with a row per text"
    ERRORS = "a table with a row per error"
    SCORES = "a table of scores"
    RANKINGS = "a table of rankings"


@dataclass
class Layout:
    """It is filled in step by step, so that a preview can show it as far as it got."""

    # From 1, or 0 if there is none. None until it is known.
    header_row: int | None = None
    # The number of the last row that holds data.
    last_row: int = 0
    # Whether the header is one only because the user says so.
    has_unknown_header: bool = False
    columns: list[TableColumn] = field(default_factory=list)
    shape: Shape = Shape.WIDE
    documents: DocumentMarking = DocumentMarking.SINGLE

    def having(self, *roles: ColumnRole | None) -> list[TableColumn]:
        return [column for column in self.columns if column.role in roles]

    def column(self, role: ColumnRole) -> TableColumn | None:
        return next(iter(self.having(role)), None)

    def starts_with(self, headers: tuple[str, ...]) -> bool:
        return tuple(column.header for column in self.columns[: len(headers)]) == headers

    @property
    def is_our_own(self) -> bool:
        return any(map(self.starts_with, OWN_HEADERS))

    def ask_what(self, column: TableColumn, doubt: str, *roles: ColumnRole) -> Question:
        """Asks which of these roles a column has."""
        column.role = None
        example = f", such as {quoted(column.filled[0], 30)}" if column.filled else ""
        answers = [role_answer(self.columns, column, role, ANSWER_LABELS[role]) for role in roles]
        return Question(f"{doubt} What is in {column.label}{example}?", answers)

    def ask_which(self, candidates: list[TableColumn], role: ColumnRole, text: str) -> Question:
        """Asks which of these columns has a role."""
        for column in candidates:
            column.role = None
        return Question(
            text, [role_answer(self.columns, column, role, column.label) for column in candidates]
        )
