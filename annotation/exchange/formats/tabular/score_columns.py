"""Columns beside judged texts that no header plainly explains: more scores, raters, and marks of controls."""

from annotation.common.sameness import name_key
from annotation.exchange.formats import known_measures
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.questions import Question
from annotation.exchange.formats.tabular import headers
from annotation.exchange.formats.tabular.columns import TableColumn
from annotation.exchange.formats.tabular.layout import MEASURES, SCORE_READINGS, Layout, Shape


def _open_numbers(layout: Layout) -> list[TableColumn]:
    return [column for column in layout.having(None) if column.filled and column.is_numeric]


def settle_scores_by_translation(layout: Layout, names_by_header: dict[str, str]) -> None:
    """Numbers under `DeepL` or `DeepL score` are that translation's, unless other scores are the row's."""
    names = {name_key(header): name for header, name in names_by_header.items() if header}
    scored = {
        column: names.get(name_key(headers.without_score_word(column.header)), "")
        for column in layout.having(None, ColumnRole.SCORE, ColumnRole.PENALTY)
        if column.filled and column.is_numeric
    }
    if not all(map(scored.get, layout.having(*MEASURES))):
        return
    for column, name in scored.items():
        if name:
            column.role = column.role or ColumnRole.SCORE
            column.scored_translation = name


def ask_about_numbers(layout: Layout, column: TableColumn) -> Question:
    """Offers every reading, the likeliest first."""
    readings = list(SCORE_READINGS)
    if known_measures.names_metric(column.header):
        readings.sort(key=lambda role: role != _metric_role(column))
    elif _may_name_rater(layout, column):
        readings.sort(key=lambda role: role != ColumnRole.RATER_SCORE)
    return layout.ask_what(column, "No header plainly names these numbers.", *readings, ColumnRole.IGNORE)


def _may_name_rater(layout: Layout, column: TableColumn) -> bool:
    """As in `score_anna`, where what is left of the header is no word for scores."""
    whose = headers.without_score_word(column.header)
    return (
        whose != column.header and not headers.hints_at_score(whose) and not layout.having(ColumnRole.RATER)
    )


def _metric_role(column: TableColumn) -> ColumnRole:
    is_penalty = known_measures.names_penalty(column.header)
    return ColumnRole.METRIC_PENALTY if is_penalty else ColumnRole.METRIC_SCORE


def settle_unnamed_scores(layout: Layout) -> None:
    """Unless a header plainly names the scores, any numbers beside a system's output may be some."""
    names_output = any(column.suggested_role == ColumnRole.OUTPUT for column in layout.columns)
    has_plain_scores = any(not column.is_chosen for column in layout.having(*MEASURES))
    if layout.shape == Shape.ERRORS or has_plain_scores or (layout.shape == Shape.WIDE and not names_output):
        return
    has_raters = layout.shape == Shape.LONG and bool(layout.having(ColumnRole.RATER))
    for column in _open_numbers(layout):
        if has_raters or headers.hints_at_score(column.header):
            raise ask_about_numbers(layout, column)


def ask_about_raters(layout: Layout) -> None:
    """A rater's name must neither be lost nor become a text."""
    is_judged = bool(layout.having(ColumnRole.SCORE, ColumnRole.PENALTY, ColumnRole.RANK))
    if not (is_judged or layout.shape == Shape.ERRORS):
        return
    if layout.having(ColumnRole.RATER, ColumnRole.METRIC):
        return
    for column in layout.having(None):
        if column.could_name_people and not headers.is_header_word(column.header):
            roles = [ColumnRole.RATER, ColumnRole.IGNORE]
            if layout.shape == Shape.LONG:
                roles.insert(1, ColumnRole.TRANSLATION)
            if not layout.having(ColumnRole.DOCUMENT):
                roles.insert(1, ColumnRole.DOCUMENT)
            raise layout.ask_what(column, "No header names the raters.", *roles)


def ask_about_controls(layout: Layout) -> None:
    if not layout.having(*MEASURES, ColumnRole.SEVERITY):
        return
    for column in layout.having(None, ColumnRole.IGNORE):
        marks_some = column.has_yes_or_no and len(column.values) > 1
        if marks_some and column.is_called(headers.HINTS_AT_CONTROL) and not column.is_chosen:
            doubt = "The rows that are marked as true may not count."
            raise layout.ask_what(column, doubt, ColumnRole.ITEM_TYPE, ColumnRole.IGNORE)
