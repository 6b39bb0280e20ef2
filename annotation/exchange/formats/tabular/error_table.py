"""A table with a row per error, as Google publishes its MQM annotations."""

import re
from collections.abc import Hashable
from typing import NamedTuple

from annotation.common.cleaning import clean_name, clean_text
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import Bundle, FileJudgement, FileJudgementSet, FileSpan, at
from annotation.exchange.formats.choices import ColumnRole
from annotation.exchange.formats.tabular.documents import SegmentRow, segment_rows
from annotation.exchange.formats.tabular.long_table import SegmentMerger, check_unread_columns, is_number
from annotation.exchange.formats.tabular.rows import MARK, TableReader, TableRow

# Freitag and others (2021). They have no critical errors, which WMT24 counts as major.
PENALTIES = {"critical": 5.0, "major": 5.0, "minor": 1.0, "neutral": 0.0}
MINOR_PUNCTUATION = 0.1
NON_TRANSLATION = 25.0
NO_ERROR = re.compile(r"(no[- _]?errors?|none)?")
ATTENTION_CHECK = "hotw-test"
SOURCE_ISSUE = re.compile(r"source[- _](issue|error).*")


class MarkedText(NamedTuple):
    text: str
    # Both are None if no words are marked.
    start: int | None = None
    end: int | None = None
    has_mark: bool = False

    @classmethod
    def of(cls, cell: str) -> "MarkedText":
        """A mark that does not close runs to the end of the text."""
        padded = MARK.sub("", cell)
        text = clean_text(padded)
        if "<v>" not in cell:
            return cls(text)
        padding = padded.index(text)
        before = cell.partition("<v>")[0]
        through = cell.rpartition("</v>")[0] or cell
        start = max(0, len(MARK.sub("", before)) - padding)
        end = min(len(text), len(MARK.sub("", through)) - padding)
        return cls(text, start, end, has_mark=True) if start < end else cls(text, has_mark=True)

    def offsets_in(self, stored: str) -> tuple[int | None, int | None]:
        """An earlier row may have given the stored text other white space."""
        if self.start is None or stored == self.text:
            return self.start, self.end
        words = self.text[self.start : self.end]
        starts = [match.start() for match in re.finditer(re.escape(words), stored)]
        if not starts:
            return None, None
        expected = self.start
        start = min(starts, key=lambda start: abs(start - expected))
        return start, start + len(words)


def is_source_issue(category: str) -> bool:
    return bool(SOURCE_ISSUE.fullmatch(name_key(category)))


def error_penalty(severity: str, category: str) -> float:
    category = name_key(category)
    if "non-translation" in (severity.rstrip("!"), category.rstrip("!")):
        return NON_TRANSLATION
    if severity not in PENALTIES:
        raise Refused(f"The severity {quoted(severity)} is none of {listed([*PENALTIES, 'no-error'])}.")
    if severity == "minor" and category.endswith("punctuation"):
        return MINOR_PUNCTUATION
    return PENALTIES[severity]


def _add_error(
    judgement: FileJudgement, severity: str, category: str, source: MarkedText, output: MarkedText, note: str
) -> None:
    is_in_source = source.has_mark and not output.has_mark
    if is_in_source:
        start, end = source.offsets_in(judgement.segment.source)
    else:
        start, end = output.offsets_in(judgement.segment.texts[judgement.translation])
    # Tenths do not add up exactly.
    judgement.score = round(judgement.score - error_penalty(severity, category), 6)
    judgement.spans += (
        FileSpan(severity, start, end, is_in_source, category and clean_name(category), note),
    )


def _keep_line_numbers(reader: TableReader, rows: list[SegmentRow]) -> None:
    """Ids that count through the test set are kept, since files of average scores name segments by them."""
    ids = {row.row.number: reader.label(row.row, ColumnRole.SEGMENT) for row in rows}
    if not all(map(is_number, ids.values())) or len(set(ids.values())) < len(rows):
        return
    rows.sort(key=lambda row: int(ids[row.row.number]))
    lines = [int(ids[row.row.number]) for row in rows]
    if lines != list(range(1, len(rows) + 1)):
        for row, line in zip(rows, lines, strict=True):
            row.segment.notes["line"] = str(line)


def _without_attention_checks(reader: TableReader) -> list[TableRow]:
    """Their text may have been damaged on purpose, so nothing of them is read."""
    checks: list[TableRow] = []
    others: list[TableRow] = []
    for row in reader.rows:
        is_check = name_key(reader.text(row, ColumnRole.SEVERITY)) == ATTENTION_CHECK
        (checks if is_check else others).append(row)
    reader.leave_out(checks, "of attention checks")
    return others


def read_errors(reader: TableReader, bundle: Bundle) -> None:
    reader.rows = _without_attention_checks(reader)
    rows = [row for row in segment_rows(reader) if row.segment.source]
    # Each error has details of its own, so an unread column is in doubt only where a key is lacking.
    if not reader.layout.having(ColumnRole.RATER) or not reader.layout.having(ColumnRole.DOCUMENT):
        check_unread_columns(reader, rows)
    merger = SegmentMerger(reader, bundle)
    judgements: dict[Hashable, FileJudgement] = {}
    source_issues = []
    for row in rows:
        severity = name_key(reader.text(row.row, ColumnRole.SEVERITY))
        category = reader.label(row.row, ColumnRole.CATEGORY)
        is_error = not NO_ERROR.fullmatch(severity or name_key(category))
        if is_error and is_source_issue(category):
            source_issues.append(row.row)
            is_error = False
        # A comment on an error goes with the error, and any other with the segment.
        note = "\n".join(row.segment.notes.values())
        if is_error:
            row.segment.notes = {}
        source = MarkedText.of(row.segment.source)
        output = MarkedText.of(reader.text(row.row, ColumnRole.OUTPUT))
        row.segment.source = source.text
        segment = merger.segment(row, output.text)
        translation = merger.add_output(segment, row.row, output.text)
        rater = reader.label(row.row, ColumnRole.RATER)
        with at(row.row.place):
            judgement_set = FileJudgementSet(reader.set_name(row.row), is_penalty=True)
            judged = (judgement_set, id(segment), translation, rater)
            if judged not in judgements:
                judgements[judged] = FileJudgement(segment, translation, 0.0, rater)
                bundle.judgements.setdefault(judgement_set, []).append(judgements[judged])
            if is_error:
                _add_error(judgements[judged], severity, category, source, output, note)
    reader.leave_out(source_issues, "of issues in the source, which are not the translation’s errors")
    reader.remarks.append(
        "A rater’s penalty for a text is the sum of its errors: "
        "major or critical 5, minor 1, minor punctuation 0.1, non-translation 25."
    )
    first_rows = merger.first_rows()
    _keep_line_numbers(reader, first_rows)
    merger.finish(first_rows)
