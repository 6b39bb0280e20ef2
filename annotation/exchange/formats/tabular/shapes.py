"""Deciding a table's shape and its columns' roles from headers, cells and the project together.

Each step settles the columns that it is sure of, and raises a question where two readings remain.
"""

from collections import defaultdict

from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.common.sameness import comparable, name_key
from annotation.exchange.formats.choices import Choices, ColumnRole, DocumentMarking, TargetProject
from annotation.exchange.formats.stated_languages import may_be
from annotation.exchange.formats.tabular import headers
from annotation.exchange.formats.tabular.column_languages import is_in_script_of, sample_of, seems_to_be_in
from annotation.exchange.formats.tabular.columns import (
    ONE_WORD,
    TableColumn,
    column_called,
    could_be_name,
    read_columns,
)
from annotation.exchange.formats.tabular.header_row import end_of_data, find_header, is_understood
from annotation.exchange.formats.tabular.layout import MEASURES, SCORE_READINGS, Layout, Shape
from annotation.exchange.formats.tabular.merged_cells import check_merged_cells, fill_merged_cells
from annotation.exchange.formats.tabular.roles import (
    is_in_other_language,
    settle_plain_columns,
    settle_rival_columns,
    settle_score_columns,
)
from annotation.exchange.formats.tabular.score_columns import (
    ask_about_controls,
    ask_about_numbers,
    ask_about_raters,
    settle_scores_by_translation,
    settle_unnamed_scores,
)
from annotation.exchange.formats.tabular.table import FileTable, Rows, cell

COMPARED_ROWS = 20_000
# The language of fewer characters is too often misjudged.
TELLING_CHARACTERS = 200
_ANY_SHAPE = {
    ColumnRole.DOCUMENT,
    ColumnRole.ITEM_TYPE,
    ColumnRole.LANGUAGE_PAIR,
    ColumnRole.SOURCE_LANGUAGE,
    ColumnRole.TARGET_LANGUAGE,
}
_TEXTS = {*_ANY_SHAPE, ColumnRole.SOURCE, ColumnRole.TRANSLATION, ColumnRole.DOMAIN, ColumnRole.NOTE}
_JUDGED = {*_ANY_SHAPE, ColumnRole.SEGMENT, ColumnRole.SYSTEM, ColumnRole.RATER, ColumnRole.JUDGEMENT}
_SEEN = (ColumnRole.SEEN_SOURCE, ColumnRole.SEEN_TEXT)
# A column of any other role is listed as ignored.
ROLES_READ = {
    Shape.WIDE: _TEXTS,
    Shape.LONG: {*_TEXTS, *_JUDGED, *MEASURES, ColumnRole.OUTPUT},
    Shape.ERRORS: {*_TEXTS, *_JUDGED, ColumnRole.OUTPUT, ColumnRole.SEVERITY, ColumnRole.CATEGORY},
    Shape.SCORES: {
        *_JUDGED,
        ColumnRole.SOURCE,
        ColumnRole.OUTPUT,
        *MEASURES,
        ColumnRole.METRIC,
        ColumnRole.REFERENCES,
        ColumnRole.RANKING,
        ColumnRole.LAST_SEGMENT,
        *_SEEN,
    },
    Shape.RANKINGS: {*_JUDGED, ColumnRole.SOURCE, ColumnRole.OUTPUT, ColumnRole.RANK, *_SEEN},
}


def _open_texts(layout: Layout) -> list[TableColumn]:
    return [column for column in layout.having(None) if column.filled and not column.is_numeric]


def _could_be_source(column: TableColumn) -> bool:
    """Whether its header leaves that open. A bare `text` does."""
    if headers.kind_by_name(column.header):
        return False
    return not column.is_called(headers.MAY_BE_OUTPUT) or headers.header_words(column.header) == "text"


def _settle_score_matrix(layout: Layout, project: TargetProject) -> None:
    """A table that brings no translation may have a column of scores for each of the project's."""
    has_source = bool(layout.having(ColumnRole.SOURCE))
    has_texts = any(has_source or not column.has_labels for column in _open_texts(layout))
    if has_texts or layout.having(ColumnRole.SYSTEM, ColumnRole.TRANSLATION, ColumnRole.OUTPUT):
        return
    if layout.having(ColumnRole.SEGMENT) or not has_source:
        settle_scores_by_translation(layout, {name: name for name in project.translation_names})


def _names_texts(layout: Layout) -> bool:
    """Whether the table only names texts that the project has, and brings none."""
    source = layout.column(ColumnRole.SOURCE)
    if any(column.scored_translation for column in layout.columns):
        return True
    if source and source.is_chosen:
        return False
    has_keys = bool(layout.having(ColumnRole.SEGMENT) and layout.having(ColumnRole.SYSTEM))
    if has_keys and layout.having(ColumnRole.METRIC):
        return True
    if source:
        has_set = bool(layout.having(ColumnRole.JUDGEMENT) and layout.having(*MEASURES))
        has_text = bool(_open_texts(layout) or layout.having(ColumnRole.OUTPUT))
        return has_keys and bool(layout.having(*MEASURES)) and (has_set or not has_text)
    texts = [column for column in _open_texts(layout) if not column.has_labels]
    if has_keys:
        brings_texts = len(texts) > 1 and any(map(_could_be_source, texts))
        return not texts or (bool(layout.having(*MEASURES)) and not brings_texts)
    has_numbers = any(column.is_numeric and column.filled for column in layout.columns)
    is_a_list = len(_open_texts(layout)) > 1 and not layout.having(ColumnRole.SYSTEM, *MEASURES)
    return has_numbers and not texts and not is_a_list


def _settle_needed(layout: Layout, role: ColumnRole, candidates: list[TableColumn], what: str) -> None:
    if not candidates:
        raise Refused(f"The table has no source, so it is read as scores, but no column holds {what}.")
    raise layout.ask_which(candidates, role, f"The table seems to hold only scores. Which column has {what}?")


def _settle_quoted_texts(layout: Layout) -> None:
    """Scores may come with the source or the judged text, which are then checked against the project's."""
    for source in layout.having(ColumnRole.SOURCE):
        if source.is_numeric or (source.has_labels and len(source.values) == 1):
            # It says where the row is from.
            source.role = ColumnRole.IGNORE
    if layout.having(ColumnRole.OUTPUT) or len(layout.having(ColumnRole.SYSTEM)) != 1:
        return
    texts = _open_texts(layout)
    named = [column for column in texts if column.suggested_role == ColumnRole.OUTPUT] or [
        column for column in texts if column.is_called(headers.MAY_BE_OUTPUT) and not column.has_labels
    ]
    unknown = [column for column in texts if column.is_prose and not headers.kind_by_name(column.header)]
    if named:
        named[0].role = ColumnRole.OUTPUT
    elif unknown:
        roles = (ColumnRole.OUTPUT, ColumnRole.IGNORE)
        raise layout.ask_what(unknown[0], "A text stands beside the scores.", *roles)


def _settle_scores_alone(layout: Layout) -> None:
    systems = layout.having(ColumnRole.SYSTEM)
    has_scores = bool(layout.having(*SCORE_READINGS))
    is_ranked = len(systems) > 1 or (layout.having(ColumnRole.RANK) and not has_scores)
    layout.shape = Shape.RANKINGS if is_ranked else Shape.SCORES
    if layout.having(ColumnRole.METRIC) and not layout.having(ColumnRole.REFERENCES):
        for column in layout.having(None):
            if column.is_called(headers.REFERENCE) and not column.is_prose:
                column.role = ColumnRole.REFERENCES
    free = [column for column in layout.having(None, ColumnRole.IGNORE) if not column.is_chosen]
    numeric = [column for column in free if column.filled and column.is_numeric]
    if not systems and not (
        has_scores and all(column.scored_translation for column in layout.having(*MEASURES))
    ):
        _settle_needed(layout, ColumnRole.SYSTEM, _open_texts(layout), "the translations’ names")
    if not layout.having(ColumnRole.SEGMENT):
        whole = [column for column in numeric if not column.has_fractions]
        _settle_needed(layout, ColumnRole.SEGMENT, whole, "the segments’ numbers")
    if not is_ranked and not layout.having(*MEASURES):
        if not numeric:
            raise Refused("The table has no source, so it is read as scores, but no column holds the scores.")
        numeric.sort(key=lambda column: (not headers.hints_at_score(column.header), bool(column.role)))
        raise ask_about_numbers(layout, numeric[0])
    _settle_quoted_texts(layout)


def _first_as_source(layout: Layout, candidates: list[TableColumn], project: TargetProject) -> TableColumn:
    """The first column in the source language's script, unless there is reason to doubt it."""
    first, *others = [
        column for column in candidates if is_in_script_of(column, project.source_language)
    ] or candidates
    if not others or not project.source_language or seems_to_be_in(first, project.source_language):
        return first
    is_reversed = seems_to_be_in(first, project.target_language) and any(
        seems_to_be_in(column, project.source_language) for column in others
    )
    if is_reversed or layout.has_unknown_header:
        doubt = "No header names the source. Which column holds it?"
        raise layout.ask_which([first, *others], ColumnRole.SOURCE, doubt)
    return first


def _settle_source(layout: Layout, project: TargetProject) -> None:
    """By the project's languages, then by the project's own text, and only then by position."""
    texts = _open_texts(layout)
    languages = {column: headers.language_by_header(column.header, project.languages) for column in texts}
    named = [column for column in texts if languages[column]]
    in_source_language = [column for column in named if languages[column] == project.source_language] or [
        column for column in named if may_be(languages[column], project.source_language)
    ]
    if project.source_language and len(in_source_language) > 1:
        raise layout.ask_which(in_source_language, ColumnRole.SOURCE, "Which column holds the source?")
    if in_source_language:
        in_source_language[0].role = ColumnRole.SOURCE
        for column in named:
            if column.role is None and not may_be(languages[column], project.target_language):
                column.role = ColumnRole.IGNORE
        return
    candidates = [column for column in texts if not languages[column] and _could_be_source(column)]
    if any(column.is_prose for column in candidates):
        candidates = [column for column in candidates if not column.has_labels]
    known = [column for column in candidates if project.has_sources and project.has_sources(column.filled)]
    if known:
        known[0].role = ColumnRole.SOURCE
    elif candidates:
        _first_as_source(layout, candidates, project).role = ColumnRole.SOURCE
    elif len(texts) == 1 and layout.having(*MEASURES):
        raise Refused("Nothing says which segment a score is for. Add a column `source` or `segment`.")
    elif texts:
        raise layout.ask_which(texts, ColumnRole.SOURCE, "No header names the source. Which column holds it?")
    else:
        raise Refused("No column holds the source. Say which one does.")


def _is_given_by(column: TableColumn, keys: list[TableColumn], body: Rows) -> bool | None:
    """Whether rows that agree in the keys mostly agree in this column. None if no two rows agree in them."""
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for row in body[:COMPARED_ROWS]:
        text = comparable(cell(row, column.index))
        if text:
            groups[tuple(cell(row, key.index) for key in keys)].append(text)
    agreements = [len(set(texts)) == 1 for texts in groups.values() if len(texts) > 1]
    return 2 * sum(agreements) > len(agreements) if agreements else None


def _belongs_to_segment(column: TableColumn, layout: Layout, body: Rows) -> bool | None:
    keys = layout.having(ColumnRole.DOCUMENT, ColumnRole.SEGMENT, ColumnRole.SOURCE)
    return _is_given_by(column, keys, body)


def _settle_output(layout: Layout, body: Rows) -> None:
    """Finds the text that a row's system made, or that its score is for."""
    chosen = layout.having(ColumnRole.TRANSLATION)
    texts = _open_texts(layout) or chosen
    candidates = (
        [column for column in texts if column.suggested_role == ColumnRole.OUTPUT]
        or [column for column in [*texts, *chosen] if column.is_called(headers.MAY_BE_OUTPUT)]
        or [column for column in texts if not column.has_labels and not headers.kind_by_name(column.header)]
        or chosen
        or texts
    )
    candidates = list(dict.fromkeys(candidates))
    if not candidates:
        raise Refused(
            "A column names or judges each row's text, but none holds the text. Say which one does."
        )
    prose = [column for column in texts if column.is_prose and not headers.kind_by_name(column.header)]
    # A `response` may be the rater's own, such as “good”.
    is_named_output = candidates[0].suggested_role == ColumnRole.OUTPUT and not (
        prose and all(map(ONE_WORD.fullmatch, candidates[0].values))
    )
    if layout.having(ColumnRole.SYSTEM):
        # Systems differ from each other, and a reference is the same beside each of them.
        varying = [
            column
            for column in dict.fromkeys([*candidates, *prose])
            if _belongs_to_segment(column, layout, body) is False
        ]
        likely = [column for column in candidates if column in varying]
        # With one system for each source, nothing shows which text is a reference.
        possible = [column for column in prose if not _belongs_to_segment(column, layout, body)]
        rivals = list(dict.fromkeys([*candidates, *possible]))
        candidates = likely or (candidates if is_named_output else rivals)
    elif not is_named_output:
        candidates = list(dict.fromkeys([*candidates, *prose]))
    if len(candidates) > 1:
        whose = "of the row’s system" if layout.having(ColumnRole.SYSTEM) else "that the scores are for"
        raise layout.ask_which(candidates, ColumnRole.OUTPUT, f"Which column holds the text {whose}?")
    candidates[0].role = ColumnRole.OUTPUT


def _has_error_rows(layout: Layout, body: Rows) -> bool:
    severity = layout.column(ColumnRole.SEVERITY)
    if severity is None:
        return False
    has_marks = any("<v>" in text for row in body[:COMPARED_ROWS] for text in row)
    has_details = bool(layout.having(ColumnRole.CATEGORY, ColumnRole.RATER))
    return severity.is_chosen or has_marks or (has_details and not layout.having(*MEASURES))


def _settle_beside_output(column: TableColumn, layout: Layout, body: Rows, project: TargetProject) -> None:
    """A column of a long table that no header explains."""
    belongs_to_segment = _belongs_to_segment(column, layout, body)
    if column.is_called(headers.REFERENCE):
        column.role = ColumnRole.TRANSLATION
    elif belongs_to_segment is False and layout.having(ColumnRole.SYSTEM):
        column.role = ColumnRole.IGNORE
    elif column.is_called(headers.MAY_BE_OUTPUT):
        column.role = ColumnRole.TRANSLATION
    elif not column.has_labels:
        has_sentences = any(source.is_prose for source in layout.having(ColumnRole.SOURCE))
        is_named = headers.kind_by_name(column.header) or headers.language_by_header(
            column.header, project.languages
        )
        # Where the judged text is headed by its translation's name, the other texts will be too.
        has_own_names = not headers.is_header_word(layout.having(ColumnRole.OUTPUT)[0].header)
        # Beside scores it may be a rater's words, unless it is seen to stay the same for a segment.
        may_be_remarks = belongs_to_segment is None and bool(layout.having(*MEASURES)) and not has_own_names
        if not is_named and (may_be_remarks or (has_sentences and not column.is_prose)):
            roles = [ColumnRole.TRANSLATION, ColumnRole.NOTE, ColumnRole.IGNORE]
            roles += [role for role in (ColumnRole.RATER, ColumnRole.DOCUMENT) if not layout.having(role)]
            raise layout.ask_what(column, "A column of words may be no translation.", *roles)
        column.role = ColumnRole.TRANSLATION
    elif belongs_to_segment and len(column.values) > 1 and not layout.having(ColumnRole.DOCUMENT):
        roles = [ColumnRole.DOCUMENT, ColumnRole.TRANSLATION, ColumnRole.NOTE, ColumnRole.IGNORE]
        raise layout.ask_what(column, "A column of labels groups the segments.", *roles)
    else:
        column.role = ColumnRole.IGNORE


def _settle_long(layout: Layout, body: Rows, project: TargetProject) -> None:
    layout.shape = Shape.ERRORS if _has_error_rows(layout, body) else Shape.LONG
    if not layout.having(ColumnRole.OUTPUT):
        _settle_output(layout, body)
    ask_about_raters(layout)
    for column in _open_texts(layout):
        _settle_beside_output(column, layout, body, project)


def _settle_wide(layout: Layout) -> None:
    layout.shape = Shape.WIDE
    has_sentences = any(column.is_prose for column in layout.having(ColumnRole.SOURCE))
    texts = _open_texts(layout)
    for column in texts:
        column.role = ColumnRole.TRANSLATION
    for column in texts:
        has_names = column.has_labels or column.could_name_people
        is_doubtful = has_names and len(column.filled) > 1 and not headers.kind_by_name(column.header)
        if has_sentences and is_doubtful and not layout.is_our_own:
            roles = [ColumnRole.TRANSLATION, ColumnRole.NOTE, ColumnRole.IGNORE]
            if not layout.having(ColumnRole.DOCUMENT):
                roles.insert(0, ColumnRole.DOCUMENT)
            if len(texts) > 1:
                roles.insert(0, ColumnRole.SYSTEM)
            raise layout.ask_what(column, "A column has labels where the source has sentences.", *roles)


def _ask_about_untranslated(layout: Layout, project: TargetProject) -> None:
    """A column in the source's language is more likely context or remarks than a translation."""
    source_language, target_language = project.languages
    if layout.is_our_own or may_be(source_language, target_language):
        return
    texts = layout.having(ColumnRole.TRANSLATION, ColumnRole.OUTPUT)
    for column in layout.having(ColumnRole.TRANSLATION):
        is_named = column.is_called(headers.MAY_BE_OUTPUT) or headers.kind_by_name(column.header)
        if column.is_chosen or is_named or len(sample_of(column)) < TELLING_CHARACTERS:
            continue
        if seems_to_be_in(column, source_language) and any(
            seems_to_be_in(other, target_language) for other in texts
        ):
            roles = (ColumnRole.NOTE, ColumnRole.TRANSLATION, ColumnRole.IGNORE)
            raise layout.ask_what(column, "A column seems to be in the source’s language.", *roles)


def _check_source_language(layout: Layout, project: TargetProject) -> None:
    [source] = layout.having(ColumnRole.SOURCE)
    if not source.is_chosen and is_in_other_language(source, project):
        doubt = f"{source.label} is not in the project’s source language. Which column holds the source?"
        raise layout.ask_which([source, *_open_texts(layout)], ColumnRole.SOURCE, doubt)


def _settle_texts(layout: Layout, body: Rows, project: TargetProject) -> None:
    if not layout.having(ColumnRole.SOURCE):
        _settle_source(layout, project)
    _check_source_language(layout, project)
    has_text = bool(_open_texts(layout) or layout.having(ColumnRole.TRANSLATION, ColumnRole.OUTPUT))
    if not layout.having(ColumnRole.SYSTEM, ColumnRole.OUTPUT):
        texts = [*_open_texts(layout), *layout.having(ColumnRole.TRANSLATION)]
        settle_scores_by_translation(layout, {column.header: column.name for column in texts})
    has_row_scores = any(not column.scored_translation for column in layout.having(*MEASURES))
    is_judged = has_row_scores or _has_error_rows(layout, body)
    if layout.having(ColumnRole.SYSTEM) and not has_text:
        for column in layout.having(None):
            if column.is_called(headers.MAY_BE_OUTPUT):
                column.role = ColumnRole.OUTPUT
    if layout.having(ColumnRole.SYSTEM, ColumnRole.OUTPUT) or (is_judged and has_text):
        _settle_long(layout, body, project)
    else:
        _settle_wide(layout)
    _ask_about_untranslated(layout, project)


def _ask_about_restarts(layout: Layout, body: Rows) -> None:
    """Where no column names documents, segment numbers that recur under other labels may count in them."""
    if layout.having(ColumnRole.DOCUMENT):
        return
    segments = layout.having(ColumnRole.SEGMENT)
    for column in _open_texts(layout):
        if column.is_prose or len(column.values) == 1:
            continue
        if _is_given_by(column, segments, body) is False:
            roles = [ColumnRole.DOCUMENT, ColumnRole.IGNORE]
            if not layout.having(ColumnRole.RATER):
                roles.insert(1, ColumnRole.RATER)
            if not layout.having(ColumnRole.JUDGEMENT):
                roles.insert(-1, ColumnRole.JUDGEMENT)
            raise layout.ask_what(column, "One segment number stands beside several labels.", *roles)


def _document_marking(layout: Layout, body: Rows, chosen: DocumentMarking | None) -> DocumentMarking:
    if layout.having(ColumnRole.DOCUMENT):
        return DocumentMarking.COLUMN
    if chosen == DocumentMarking.COLUMN:
        raise Refused("No column holds the documents' names. Say which one does.")
    if chosen:
        return chosen
    source = layout.column(ColumnRole.SOURCE)
    translations = layout.having(ColumnRole.TRANSLATION, ColumnRole.OUTPUT)
    if source is None or not translations or layout.having(ColumnRole.SYSTEM):
        return DocumentMarking.SINGLE
    first = next((row for row in body if cell(row, source.index)), None)
    if first is None or any(cell(first, column.index) for column in translations + layout.having(*MEASURES)):
        return DocumentMarking.SINGLE
    return DocumentMarking.NAME_ROWS if could_be_name(first[source.index]) else DocumentMarking.SINGLE


def _take_choices(layout: Layout, choices: Choices) -> None:
    for name, role in choices.roles.items():
        column = column_called(layout.columns, name)
        if column:
            column.role = role
            column.is_chosen = True
    for column in layout.columns:
        column.name = choices.column_names.get(column.key) or column.header or f"Column {column.letter}"
        column.kind = choices.column_kinds.get(column.key) or headers.kind_by_name(column.header)


def _check(layout: Layout) -> None:
    if len(layout.columns) == 1 and layout.columns[0].suggested_role != ColumnRole.SOURCE:
        raise Refused(
            "Only one column was found. Choose the separator that stands between source and translations."
        )
    if not any(column.filled for column in layout.columns):
        raise Refused("The table has no rows below its header." if layout.columns else "The file is empty.")


def _check_translation_names(layout: Layout, place: str) -> None:
    by_name = defaultdict(list)
    for column in layout.having(ColumnRole.TRANSLATION):
        by_name[name_key(column.name)].append(column)
    for first, *others in by_name.values():
        if others:
            letters = listed(column.letter for column in (first, *others))
            raise Refused(f"{place}: Two translations are called {first.label}, in the columns {letters}.")


def work_out_layout(layout: Layout, table: FileTable, choices: Choices, project: TargetProject) -> None:
    """Fills in whatever the choices leave open."""
    rows = table.rows
    header_row = choices.header_row if table.unit == "row" else 1
    if header_row is None:
        header_row = find_header(rows, project.languages)
    layout.header_row = header_row
    if header_row > len(rows):
        raise Refused(f"The header cannot be in row {header_row}: the table has {len(rows):,} rows.")
    layout.has_unknown_header = bool(header_row) and not is_understood(rows, header_row, project.languages)
    fill_merged_cells(table, header_row)
    rows = table.rows
    layout.last_row = end_of_data(rows, header_row)
    body = rows[header_row : layout.last_row]
    layout.columns = read_columns(rows[:header_row][-1:], body)
    _take_choices(layout, choices)
    _check(layout)
    table.check_widths(header_row)
    settle_plain_columns(layout, project)
    _settle_score_matrix(layout, project)
    names_texts = _names_texts(layout)
    settle_rival_columns(layout, names_texts=names_texts)
    settle_score_columns(layout, body, lower_is_better=choices.lower_is_better)
    if names_texts:
        _settle_scores_alone(layout)
        _ask_about_restarts(layout, body)
        ask_about_raters(layout)
    else:
        _settle_texts(layout, body, project)
    settle_unnamed_scores(layout)
    ask_about_controls(layout)
    roles_read = ROLES_READ[layout.shape]
    if any(column.scored_translation for column in layout.columns):
        roles_read = {*roles_read, ColumnRole.RATER}
    for column in layout.columns:
        if column.role not in roles_read and not column.scored_translation:
            column.role = ColumnRole.IGNORE
    check_merged_cells(table, layout)
    _check_translation_names(layout, table.place(header_row))
    layout.documents = _document_marking(layout, body, choices.documents)
