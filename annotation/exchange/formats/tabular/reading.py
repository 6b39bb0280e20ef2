"""Reading a table of any shape into a bundle, and saying how it was understood."""

from collections.abc import Callable, Iterator

from annotation.common.phrasing import counted, listed, quoted
from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.formats.choices import ColumnRole, DocumentMarking, TargetProject
from annotation.exchange.formats.tabular.error_table import read_errors
from annotation.exchange.formats.tabular.layout import Layout, Shape
from annotation.exchange.formats.tabular.long_table import read_long
from annotation.exchange.formats.tabular.rows import TableReader
from annotation.exchange.formats.tabular.score_tables import read_rankings, read_scores
from annotation.exchange.formats.tabular.table import FileTable
from annotation.exchange.formats.tabular.wide_table import read_wide

READERS: dict[Shape, Callable[[TableReader, Bundle], None]] = {
    Shape.WIDE: read_wide,
    Shape.LONG: read_long,
    Shape.ERRORS: read_errors,
    Shape.SCORES: read_scores,
    Shape.RANKINGS: read_rankings,
}
TITLES = {
    ColumnRole.SOURCE: "Source",
    ColumnRole.SYSTEM: "Names of the translations",
    ColumnRole.OUTPUT: "Each row’s text",
    ColumnRole.TRANSLATION: "Translations",
    ColumnRole.SEGMENT: "Segments",
    ColumnRole.DOMAIN: "Domains",
    ColumnRole.SCORE: "Scores",
    ColumnRole.PENALTY: "Penalties",
    ColumnRole.RATER_SCORE: "Scores of one rater each",
    ColumnRole.METRIC_SCORE: "Scores by metrics",
    ColumnRole.METRIC_PENALTY: "Penalties by metrics",
    ColumnRole.RANK: "Ranks",
    ColumnRole.RATER: "Raters",
    ColumnRole.NOTE: "Notes",
}


def _describe(table: FileTable, layout: Layout, bundle: Bundle) -> Iterator[str]:
    if len(table.sheets) > 1:
        others = listed(quoted(name) for name in table.sheets if name != table.sheet)
        yield f"Only the sheet {quoted(table.sheet or '')} is read, not {others}."
    if layout.header_row != 1:
        yield f"The header is row {layout.header_row}." if layout.header_row else "There is no header row."
    for role, title in TITLES.items():
        if columns := layout.having(role):
            yield f"{title}: {listed((column.label for column in columns), most=30)}."
    if ignored := layout.having(ColumnRole.IGNORE):
        yield f"Ignored: {listed((column.label for column in ignored), most=200)}."
    if documents := layout.column(ColumnRole.DOCUMENT):
        yield f"Documents are named by {documents.label}."
    elif layout.documents == DocumentMarking.NAME_ROWS:
        yield "Documents start at the rows that hold only a name."
    untranslated = [segment.place for segment in bundle.segments if not any(segment.texts.values())]
    if layout.shape == Shape.WIDE and bundle.translations and untranslated:
        how_many = counted(len(untranslated), "segment has", "segments have")
        yield f"{how_many} no translation: {listed(untranslated)}."


def read_table(
    table: FileTable, layout: Layout, name: str, project: TargetProject, *, is_lower_better: bool
) -> Bundle:
    """`name` is for a set of judgements that the table does not name."""
    reader = TableReader(table, layout, name, project, is_lower_better=is_lower_better)
    bundle = Bundle(layout.shape.value, [], {}, reader.languages)
    READERS[layout.shape](reader, bundle)
    bundle.remarks = [*_describe(table, layout, bundle), *reader.remarks]
    return bundle
