"""The roles that columns have in a table of any shape: those on which header and cells agree."""

import re

from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.common.sameness import name_key
from annotation.exchange.formats.choices import ColumnRole, TargetProject
from annotation.exchange.formats.known_measures import fit_mqm_penalties
from annotation.exchange.formats.questions import Question
from annotation.exchange.formats.stated_languages import may_be
from annotation.exchange.formats.tabular import headers
from annotation.exchange.formats.tabular.columns import NO, YES, TableColumn, role_answer
from annotation.exchange.formats.tabular.layout import ANSWER_LABELS, MEASURES, Layout
from annotation.exchange.formats.tabular.numbers import NUMBER, read_score
from annotation.exchange.formats.tabular.table import Rows, cell

# As Appraise and WMT's earlier campaigns call them.
REAL_ITEMS = {"tgt", "system", "repeat", "chk", *NO}
CONTROL_ITEMS = {"bad", "bad_ref", "ref", "control", "attention_check", "tutorial", *YES}
SEVERAL_ALLOWED = {
    ColumnRole.TRANSLATION,
    ColumnRole.NOTE,
    ColumnRole.IGNORE,
    ColumnRole.ITEM_TYPE,
    *MEASURES,
}


def _fits(column: TableColumn, role: ColumnRole) -> bool:
    """Whether the cells bear out what the header suggests."""
    match role:
        case ColumnRole.SOURCE:
            return True
        case ColumnRole.DOCUMENT | ColumnRole.NOTE | ColumnRole.DOMAIN:
            return bool(column.filled)
        case ColumnRole.SCORE | ColumnRole.PENALTY | ColumnRole.RANK:
            is_plain = column.is_called(headers.PLAIN_SCORE) and not column.is_prose
            return bool(column.filled) and (column.has_numbers or is_plain)
        case ColumnRole.SEGMENT:
            return bool(column.filled) and (column.has_numbers or column.has_labels)
        case ColumnRole.SYSTEM if column.is_called(headers.MAY_BE_OUTPUT):
            # `translation` heads a text as often as a name. Its neighbours decide.
            return False
        case ColumnRole.OUTPUT:
            return False
    return bool(column.filled) and not column.is_prose


def _role_by_cells(column: TableColumn, project: TargetProject) -> ColumnRole | None:
    values = set(map(name_key, column.values))
    if column.has_yes_or_no and column.is_called(headers.CONTROL_FLAG):
        return ColumnRole.ITEM_TYPE
    if not values or column.is_numeric:
        return None
    if values <= REAL_ITEMS | CONTROL_ITEMS and values & {"tgt", "system", "bad_ref"}:
        return ColumnRole.ITEM_TYPE
    if column.has_flags_or_dates or column.has_data:
        return ColumnRole.IGNORE
    if values <= set(map(name_key, project.document_names)):
        return ColumnRole.DOCUMENT
    if column.is_called(headers.WEAK_DOCUMENT) and column.has_labels:
        return ColumnRole.DOCUMENT
    if values <= set(map(name_key, project.translation_names)) and not column.is_called(headers.REFERENCE):
        return ColumnRole.SYSTEM
    return None


def _names_translations(column: TableColumn, layout: Layout) -> bool:
    """Whether a column headed `translation` has names, and not texts."""
    if column.is_prose or not column.filled or layout.having(ColumnRole.SYSTEM):
        return False
    has_text_column = any(
        other.suggested_role == ColumnRole.OUTPUT or other.is_called(headers.MAY_BE_OUTPUT)
        for other in layout.having(None, ColumnRole.OUTPUT, ColumnRole.TRANSLATION)
        if other is not column
    )
    if has_text_column and layout.having(ColumnRole.SOURCE):
        return True
    has_numbers = any(other.is_numeric and other.filled for other in layout.columns)
    is_scored = layout.having(*MEASURES)
    if layout.having(ColumnRole.SOURCE):
        return bool(layout.having(ColumnRole.METRIC, ColumnRole.JUDGEMENT))
    return has_numbers and bool(is_scored or (layout.having(ColumnRole.SEGMENT) and column.has_labels))


def _could_be_short_translations(column: TableColumn, layout: Layout) -> bool:
    """In a plain list of terms, a column headed `Model` or `Reviewer` is a translation like any other."""
    if column.suggested_role not in (ColumnRole.SYSTEM, ColumnRole.RATER):
        return False
    suggested = {other.suggested_role for other in layout.columns}
    names_text = any(other.is_called(headers.MAY_BE_OUTPUT) for other in layout.columns)
    if names_text or suggested & {*MEASURES, ColumnRole.OUTPUT, ColumnRole.SEVERITY}:
        return False
    if ColumnRole.SEGMENT in suggested and ColumnRole.SOURCE not in suggested:
        return False
    return not (column.has_labels and any(other.is_prose for other in layout.columns))


def is_in_other_language(source: TableColumn, project: TargetProject) -> bool:
    """A header such as `source (en)` may show that the table goes the other way."""
    language = headers.language_by_header(re.sub(r"[()\[\]]", " ", source.header), project.languages)
    return not may_be(language, project.source_language)


def settle_plain_columns(layout: Layout, project: TargetProject) -> None:
    """Leaves open the columns of text, other than a source that its header names."""
    has_chosen_source = bool(layout.having(ColumnRole.SOURCE))
    for column in layout.having(None):
        role = column.suggested_role
        if role == ColumnRole.SOURCE and has_chosen_source and is_in_other_language(column, project):
            continue
        if column.is_called(headers.LANGUAGE) and len(column.values) == 1:
            # It may be either side's.
            column.role = ColumnRole.IGNORE
        elif seen_role := headers.SEEN_ROLES.get(headers.header_words(column.header)):
            column.role = seen_role
        elif role and _fits(column, role) and not _could_be_short_translations(column, layout):
            column.role = role
    for column in layout.having(None):
        if headers.header_words(column.header) == "translation" and _names_translations(column, layout):
            column.role = ColumnRole.SYSTEM
    for column in layout.having(None):
        role = _role_by_cells(column, project)
        if role in (ColumnRole.IGNORE, ColumnRole.ITEM_TYPE) or (role and not layout.having(role)):
            column.role = role


def _are_equivalent(columns: list[TableColumn]) -> bool:
    """Whether they group the rows alike, as a name and an id do."""
    combinations = set(zip(*(column.filled for column in columns), strict=False))
    return all(len(set(column.filled)) == len(combinations) for column in columns)


def _preferred(
    role: ColumnRole, rivals: list[TableColumn], *, counts_in_documents: bool
) -> list[TableColumn]:
    if role == ColumnRole.SEGMENT:
        within = [column for column in rivals if column.is_called(headers.POSITION_IN_DOCUMENT)]
        across = [column for column in rivals if column not in within]
        rivals = within if within and counts_in_documents else across
        rivals = [column for column in rivals if headers.header_words(column.header) == "srcindex"] or rivals
        is_same = all(column.filled == rivals[0].filled for column in rivals)
        return rivals[:1] if is_same else rivals
    # In Google's files, `doc` is the name and `doc_id` a position.
    rivals = [column for column in rivals if not column.is_numeric] or rivals
    if role == ColumnRole.SOURCE:
        return [column for column in rivals if not column.has_labels] or rivals
    is_a_name = role in (ColumnRole.DOCUMENT, ColumnRole.RATER, ColumnRole.SYSTEM)
    return rivals[:1] if role not in ANSWER_LABELS or (is_a_name and _are_equivalent(rivals)) else rivals


def settle_rival_columns(layout: Layout, *, names_texts: bool) -> None:
    """Leaves one column for each role that only one can have."""
    systems = layout.having(ColumnRole.SYSTEM)
    ranked = [column for column in systems if column.is_called(headers.RANKED_SYSTEM) or column.is_chosen]
    is_ranking = names_texts and len(ranked) > 1
    for column in systems:
        if column.is_called(headers.RANKED_SYSTEM) and not column.is_chosen and not names_texts:
            column.role = None
    # WMT's rankings count lines through the test set, whatever their `documentId`.
    by_line = any(headers.header_words(column.header) == "srcindex" for column in layout.columns)
    for column in layout.having(ColumnRole.DOCUMENT):
        if is_ranking and by_line and not column.is_chosen:
            column.role = ColumnRole.IGNORE
    for role in ColumnRole:
        rivals = layout.having(role)
        if len(rivals) < 2 or role in SEVERAL_ALLOWED or (role == ColumnRole.SYSTEM and is_ranking):
            continue
        chosen = [column for column in rivals if column.is_chosen]
        if len(chosen) > 1:
            raise Refused(
                f"Only one column can be the {role}, not {listed(column.label for column in chosen)}."
            )
        counts_in_documents = names_texts and bool(layout.having(ColumnRole.DOCUMENT))
        kept = chosen or _preferred(role, rivals, counts_in_documents=counts_in_documents)
        if len(kept) > 1:
            raise layout.ask_which(kept, role, f"Several columns could be the {role}. Which one is?")
        for column in rivals:
            if column not in kept:
                column.role = ColumnRole.IGNORE


def numbers_in(column: TableColumn, body: Rows) -> list[float]:
    texts = {cell(row, column.index).strip() for row in body}
    numbers = []
    for text in filter(NUMBER.fullmatch, texts):
        try:
            numbers.append(read_score(text, has_points=False) or 0.0)
        except Refused:
            # The reader of the rows refuses it, with its place.
            continue
    return numbers


def _settle_mqm(column: TableColumn, layout: Layout, body: Rows) -> None:
    if fit_mqm_penalties(numbers_in(column, body)):
        column.role = ColumnRole.PENALTY
    else:
        doubt = "MQM gives penalties, but these numbers could be a quality made from them."
        raise layout.ask_what(column, doubt, ColumnRole.PENALTY, ColumnRole.SCORE, ColumnRole.IGNORE)


def _ask_which_measure(layout: Layout, columns: list[TableColumn]) -> Question:
    answers = []
    for column in columns:
        is_score = column.role == ColumnRole.SCORE and not column.is_called(headers.MQM)
        role = ColumnRole.SCORE if is_score else ColumnRole.PENALTY
        answers.append(role_answer(layout.columns, column, role, f"{column.label}, as a {role}"))
        column.role = None
    return Question("Several columns could be the score. Which one is?", answers)


def settle_score_columns(layout: Layout, body: Rows, *, lower_is_better: bool) -> None:
    """Leaves one column of scores, unless the user has chosen more, and tells penalties from scores."""
    if layout.having(ColumnRole.JUDGEMENT) and layout.having(ColumnRole.PENALTY):
        # Our table `judgements` has both, and each row says which it means.
        return
    if any(column.scored_translation for column in layout.columns):
        return
    measures = layout.having(ColumnRole.SCORE, ColumnRole.PENALTY)
    if len(layout.having(ColumnRole.RANK)) == 1:
        measures += layout.having(ColumnRole.RANK)
    chosen = [column for column in measures if column.is_chosen]
    plain = [column for column in measures if column.is_called(headers.PLAIN_SCORE)]
    unstandardised = [column for column in measures if not column.is_called(headers.STANDARDISED_SCORE)]
    called_score = [column for column in plain if headers.header_words(column.header) == "score"]
    kept = chosen or called_score or plain or unstandardised or measures
    if len(kept) > 1 and not chosen:
        raise _ask_which_measure(layout, kept)
    for column in measures:
        if column not in kept:
            column.role = ColumnRole.IGNORE
        elif column.is_called(headers.MQM) and not column.is_chosen and not lower_is_better:
            _settle_mqm(column, layout, body)
