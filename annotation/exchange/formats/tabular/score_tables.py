"""Scores by people or by a metric, and rankings. They name texts that the project has, and bring none."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.exchange.formats.bundle import Bundle, FileJudgementSet, NamedJudgement, at
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.tabular import headers
from annotation.exchange.formats.tabular.columns import TableColumn
from annotation.exchange.formats.tabular.layout import METRIC_MEASURES
from annotation.exchange.formats.tabular.numbers import read_whole_number
from annotation.exchange.formats.tabular.rows import MARK, TableReader, TableRow

UNRANKED = -1
# Since 2020, WMT's files give a segment as its document and its number there.
DOCUMENT_AND_NUMBER = "::"
IDENTITY = (
    ColumnRole.DOCUMENT,
    ColumnRole.SEGMENT,
    ColumnRole.RATER,
    ColumnRole.JUDGEMENT,
    ColumnRole.METRIC,
    ColumnRole.REFERENCES,
    ColumnRole.RANKING,
)


class NamedSegment(NamedTuple):
    document: str | None
    number: int


def _named_segments(reader: TableReader) -> list[NamedSegment]:
    """One for each row. A blank name continues the document above, as merged cells do."""
    has_documents = bool(reader.layout.having(ColumnRole.DOCUMENT))
    segments = []
    document = ""
    for row in reader.rows:
        prefix, _, number = reader.text(row, ColumnRole.SEGMENT).rpartition(DOCUMENT_AND_NUMBER)
        document = reader.text(row, ColumnRole.DOCUMENT) or prefix or document
        with at(row.place):
            name = clean_name(document, "document") if has_documents or prefix else None
            segments.append(NamedSegment(name, read_whole_number(number, "segment number")))
    return segments


def _identity(reader: TableReader, row: TableRow) -> tuple[str, ...]:
    return tuple(reader.label(row, role) for role in IDENTITY)


def _check_unread_columns(reader: TableReader) -> None:
    reader.check_unread(
        lambda row: (_identity(reader, row), reader.label(row, ColumnRole.SYSTEM)),
        reader.layout.having(ColumnRole.IGNORE),
    )


def _metric_set(reader: TableReader, row: TableRow, *, is_penalty: bool) -> FileJudgementSet:
    # Names may hold a plus themselves, so the references are told apart among the project's.
    references = reader.text(row, ColumnRole.REFERENCES)
    name = clean_name(reader.text(row, ColumnRole.METRIC), "metric")
    return FileJudgementSet(name, (references,) if references else (), is_penalty)


def _add_what_was_judged(judgement: NamedJudgement, reader: TableReader, row: TableRow) -> None:
    judgement.source = MARK.sub("", reader.text(row, ColumnRole.SOURCE))
    judgement.text = MARK.sub("", reader.text(row, ColumnRole.OUTPUT))
    judgement.seen_source = reader.text(row, ColumnRole.SEEN_SOURCE)
    judgement.seen_text = reader.text(row, ColumnRole.SEEN_TEXT)
    if last := reader.text(row, ColumnRole.LAST_SEGMENT):
        judgement.length = read_whole_number(last, "last segment's number") - judgement.segment + 1
        if judgement.length < 1:
            raise Refused("Its last segment comes before its first.")
    numbers = reader.layout.having(ColumnRole.SEGMENT)[0]
    judgement.is_by_id = numbers.is_called(headers.SEGMENT_ID)


def read_scores(reader: TableReader, bundle: Bundle) -> None:
    _check_unread_columns(reader)
    is_metric = bool(reader.layout.having(ColumnRole.METRIC))
    is_human = not is_metric and not reader.layout.having(*METRIC_MEASURES)
    bundle.format_name = f"a table of {'human' if is_human else 'metric'} scores"
    unscored = 0
    for row, segment in zip(reader.rows, _named_segments(reader), strict=True):
        with at(row.place):
            measures = reader.measures(row)
            unscored += not measures
            ranking = reader.text(row, ColumnRole.RANKING)
            for judgement_set, score, rater, translation in measures:
                if is_metric:
                    judgement_set = _metric_set(reader, row, is_penalty=judgement_set.is_penalty)
                judgement = NamedJudgement(
                    place=row.place,
                    judgement_set=judgement_set,
                    document=segment.document,
                    segment=segment.number,
                    translation=translation or clean_name(reader.text(row, ColumnRole.SYSTEM), "translation"),
                    score=score,
                    ranking=read_whole_number(ranking, "ranking number") if ranking else None,
                    rater=rater,
                )
                _add_what_was_judged(judgement, reader, row)
                bundle.named_judgements.append(judgement)
    if unscored:
        reader.remarks.append(f"{counted(unscored, 'row has', 'rows have')} no score, and stay missing.")
    if not bundle.named_judgements:
        raise Refused("The table has no scores below its header.")


def _by_header(columns: list[TableColumn]) -> list[TableColumn]:
    """`system1Id` goes with `system1rank`, wherever they stand, and `better` comes before `worse`."""
    if all(column.is_called(headers.RANKED_SYSTEM) or column.role == ColumnRole.RANK for column in columns):
        return sorted(columns, key=lambda column: headers.header_words(column.header).replace(" ", ""))
    return columns


def _ranks(
    reader: TableReader, row: TableRow, systems: list[TableColumn], ranks: list[TableColumn]
) -> dict[str, int]:
    """With no columns of ranks, the systems stand from best to worst."""
    by_system = {}
    for index, column in enumerate(systems):
        name = reader.text_in(row, column)
        rank = reader.number_in(row, ranks[index]) if ranks else index + 1
        if name and rank is not None and rank != UNRANKED:
            by_system[clean_name(name)] = read_whole_number(f"{rank:g}", "rank")
    return by_system


def read_rankings(reader: TableReader, bundle: Bundle) -> None:
    systems = _by_header(reader.layout.having(ColumnRole.SYSTEM))
    ranks = _by_header(reader.layout.having(ColumnRole.RANK))
    is_better_and_worse = [headers.header_words(column.header) for column in systems] == ["better", "worse"]
    if len(ranks) != len(systems) and not is_better_and_worse:
        raise Refused(f"It has {counted(len(systems), 'column')} of systems, and {len(ranks)} of ranks.")
    if len(systems) == 1:
        _check_unread_columns(reader)
    # A row is a whole ranking, or else the rows about one segment by one rater are.
    rankings: dict[Hashable, list[NamedJudgement]] = defaultdict(list)
    rows: dict[Hashable, list[TableRow]] = defaultdict(list)
    for row, segment in zip(reader.rows, _named_segments(reader), strict=True):
        ranking: Hashable = row.number if len(systems) > 1 else (segment, _identity(reader, row))
        rows[ranking].append(row)
        with at(row.place):
            judgement_set = FileJudgementSet(reader.set_name(row))
            rater = reader.label(row, ColumnRole.RATER)
            for system, rank in _ranks(reader, row, systems, ranks).items():
                if any(earlier.translation == system for earlier in rankings[ranking]):
                    raise Refused(f"{system} has a rank for this segment already. Add a column `rater`.")
                judgement = NamedJudgement(row.place, judgement_set, *segment, system, -rank, rater=rater)
                _add_what_was_judged(judgement, reader, row)
                rankings[ranking].append(judgement)
    too_short = []
    for number, ranking in enumerate(rows, 1):
        if len(rankings[ranking]) < 2:
            too_short += rows[ranking]
            continue
        for judgement in rankings[ranking]:
            judgement.ranking = number
            bundle.named_judgements.append(judgement)
    reader.leave_out(too_short, "in which fewer than two translations are ranked")
    reader.remarks.append(f"{counted(len(rows), 'ranking')}. Rank 1 is best.")
    if not bundle.named_judgements:
        raise Refused("The table has no rankings below its header.")
