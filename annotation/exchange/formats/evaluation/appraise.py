"""Appraise's export of scores, which has no header and no texts, by WMT's rules for what counts."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from annotation.common.cleaning import clean_name
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import quoted
from annotation.exchange.formats.bundle import Bundle, FileJudgementSet, FileSpan, NamedJudgement, at
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.decoding import DecodedFile
from annotation.exchange.formats.evaluation.json_entries import Entry, validated
from annotation.exchange.formats.evaluation.marked_spans import BrowserSpan
from annotation.exchange.formats.left_out import LeftOut
from annotation.exchange.formats.stated_languages import LanguagePair, pair_in, project_pairs
from annotation.exchange.formats.tabular.delimited import unescape
from annotation.exchange.formats.tabular.jsonl import parse_json
from annotation.exchange.formats.tabular.numbers import read_score, read_whole_number

FORMAT_NAME = "scores from Appraise"
# Login, system, item, type, two languages and score. Further columns depend on the kind of task.
FIXED_COLUMNS = 7
CONTROL_TYPES = {
    "BAD": "of a text damaged on purpose (BAD)",
    "REF": "of a control that shows the reference (REF)",
    "CHK": "of a control that repeats an item (CHK)",
}
# WMT adds these to the names of documents that only fill a rater's task up.
FILLER_MARK = re.compile(r"#(dup|incomplete|bad)")
LANGUAGE = re.compile(r"[a-z]{2,3}([-_]\w+)*")
# Enough to get past a title and a header that someone has added.
FIRST_ROWS = 6


class _Marks(Entry):
    mqm: list[BrowserSpan]


class _Row(NamedTuple):
    place: str
    login: str
    system: str
    item: str
    item_type: str
    languages: LanguagePair
    score: str
    document: str
    is_for_document: bool
    # As JSON, or empty.
    spans: str
    # Empty if the export has no times.
    end_time: str
    has_comment: bool


def _code(cell: str) -> str:
    """A type or a language, however it was retyped."""
    return unicodedata.normalize("NFKC", cell).rstrip(".").lower()


def _has_fixed_columns(cells: Sequence[str]) -> bool:
    codes = list(map(_code, cells))
    if len(codes) < FIXED_COLUMNS or codes[3].upper() not in ("TGT", *CONTROL_TYPES):
        return False
    return all(map(LANGUAGE.fullmatch, codes[4:6]))


def _is_score_row(cells: Sequence[str]) -> bool:
    """A spreadsheet may have added empty columns."""
    return _has_fixed_columns(cells) or _has_fixed_columns(list(filter(None, cells)))


def _cells(lines: Iterator[str], separator: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            if any(map(str.strip, cells)):
                yield f"row {number}", [cell.strip() for cell in cells]
    except csv.Error as error:
        raise BadInput(f"line {reader.line_num}", f"This is not valid CSV: {error}.") from None


def separator_of(text: DecodedFile) -> str | None:
    """None if the file is not Appraise's."""
    first_lines = list(islice(io.StringIO(text.head, newline=""), FIRST_ROWS))
    for separator in ",;\t|":
        rows = ([cell.strip(' "\r\n') for cell in line.split(separator)] for line in first_lines)
        if any(map(_is_score_row, rows)):
            return separator
    return None


def _row(place: str, cells: list[str]) -> _Row:
    if len(cells) < FIXED_COLUMNS:
        raise BadInput(place, "It lacks some of login, system, item, type, the two languages and score.")
    login, system, item, item_type, source, target, score, *further = cells
    document = ""
    is_for_document = False
    flags = [cell.lower() in ("true", "false") for cell in further[:2]]
    if any(flags):
        document = "" if flags[0] else further.pop(0)
        is_for_document = further.pop(0).lower() == "true"
    spans = further.pop(0) if further and further[0].startswith(("[", "{")) else ""
    further = list(filter(None, further))
    # In a pairwise task, comments stand before the times.
    comments = list(takewhile(lambda cell: not cell[:1].isdigit(), further[:-2]))
    times = further[len(comments) :]
    return _Row(
        place=place,
        login=login,
        system=unescape(system),
        item=item,
        item_type=_code(item_type).upper(),
        languages=pair_in(_code(source), _code(target)),
        score=score,
        document=unescape(document),
        is_for_document=is_for_document,
        spans=spans,
        end_time=times[1] if len(times) > 1 else "",
        has_comment=any(comment not in ("", "None") for comment in comments),
    )


def _rows(text: DecodedFile, separator: str, left_out: LeftOut) -> list[_Row]:
    with text.open() as stream:
        all_rows = list(_cells(stream, separator))
    first = next((index for index, (_, cells) in enumerate(all_rows) if _is_score_row(cells)), len(all_rows))
    rows = all_rows[first:]
    left_out.add("row", "above the first score", len(all_rows) - len(rows))
    if rows and _has_fixed_columns(rows[0][1]):
        return [_row(place, cells) for place, cells in rows]
    filled = {index for _, cells in rows for index, cell in enumerate(cells) if cell}
    return [
        _row(place, [cell for index, cell in enumerate(cells) if index in filled]) for place, cells in rows
    ]


def _end_time(row: _Row) -> float:
    """Without times, the later row is the later answer."""
    with suppress(ValueError):
        seconds = float(row.end_time.replace(",", ".") or 0)
        if math.isfinite(seconds):
            return seconds
    raise BadInput(
        row.place,
        f"Its rater answered this item twice, and the end time {quoted(row.end_time)} is no plain number.",
    )


def _why_not_counted(row: _Row, pairs: list[LanguagePair]) -> str:
    if row.languages not in pairs:
        return f"for {row.languages}"
    if row.item_type != "TGT":
        return CONTROL_TYPES.get(row.item_type, f"of the type {quoted(row.item_type)}")
    if "tutorial" in row.system and "tutorial" in (row.document or row.system):
        return "of a tutorial"
    if mark := FILLER_MARK.search(row.document):
        return f"of a document marked {mark[0]}"
    if row.is_for_document:
        return "with the score of a whole document"
    if row.document == "canary":
        return "of the canary line"
    return ""


def _latest_answers(rows: list[_Row], pairs: list[LanguagePair], left_out: LeftOut) -> list[_Row]:
    latest: dict[tuple[str, ...], _Row] = {}
    for row in rows:
        if reason := _why_not_counted(row, pairs):
            left_out.add("row", reason)
            continue
        question = (row.login, row.system, row.document, row.item)
        if question in latest:
            left_out.add("row", "that the same rater answered again")
        if question not in latest or _end_time(row) >= _end_time(latest[question]):
            latest[question] = row
    return list(latest.values())


def _spans(row: _Row) -> tuple[FileSpan, ...]:
    if row.spans in ("", "[]"):
        return ()
    try:
        marks = parse_json(row.spans)
    except BadInput:
        raise Refused("Its error spans are not valid JSON.") from None
    entry = validated(row.place, marks if isinstance(marks, dict) else {"mqm": marks}, _Marks)
    return tuple(span.in_utf16() for span in entry.mqm)


def read_appraise(name: str, text: DecodedFile, separator: str, project: TargetProject) -> Bundle:
    left_out = LeftOut()
    rows = _rows(text, separator, left_out)
    pairs = project_pairs((row.languages for row in rows), project)
    judgement_set = FileJudgementSet(clean_name(name))
    bundle = Bundle(FORMAT_NAME, [], {}, is_from_appraise=True)
    for row in _latest_answers(rows, pairs, left_out):
        with at(row.place):
            score = read_score(row.score, has_points=separator == "," or "." in row.score)
            if score is None:
                left_out.add("row", "without a score")
                continue
            left_out.add("comment", "beside a score", row.has_comment)
            judgement = NamedJudgement(
                row.place,
                judgement_set,
                document=row.document or None,
                segment=read_whole_number(row.item, "item number"),
                translation=clean_name(row.system, "system"),
                score=score,
                rater=clean_name(row.login, "rater"),
                spans=_spans(row),
            )
        bundle.named_judgements.append(judgement)
    bundle.remarks = left_out.remarks()
    if not bundle.named_judgements:
        raise Refused(" ".join(["It holds no score that counts.", *bundle.remarks]))
    bundle.languages = pairs[0]
    return bundle
