"""Writing judgements with their error spans as Google and Appraise do. Both are read back by `import`."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from annotation.common.escaping import escape_formula
from annotation.exchange.formats.bundle import FileSpan

GOOGLE_COLUMNS = (
    "system",
    "doc",
    "doc_id",
    "seg_id",
    "rater",
    "source",
    "target",
    "category",
    "severity",
    "comment",
)
NO_ERROR = "No-error"
# Each becomes one space, so that offsets stay true.
NOT_IN_A_CELL = re.compile("[\t\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
LIKE_A_MARK = re.compile("<(/?v)>")


class SpanFileRow(NamedTuple):
    """One rater's judgement of one text."""

    translation: str
    document: str
    position: int
    # Through the whole test set, from 1.
    line: int
    rater: str
    source: str
    text: str
    score: float | None
    spans: tuple[FileSpan, ...]
    # In seconds since 1970, if it is known.
    submitted_at: float | None


def _cell(text: str, span: FileSpan | None = None) -> str:
    plain = LIKE_A_MARK.sub(r"‹\1›", NOT_IN_A_CELL.sub(" ", text))
    if span is None or span.start is None:
        return plain
    return f"{plain[: span.start]}<v>{plain[span.start : span.end]}</v>{plain[span.end :]}"


def _google_lines(row: SpanFileRow) -> Iterator[list[str]]:
    identity = [_cell(row.translation), _cell(row.document), str(row.position), str(row.line), row.rater]
    if not row.spans:
        yield [*identity, _cell(row.source), _cell(row.text), NO_ERROR, NO_ERROR, ""]
    for span in row.spans:
        source = _cell(row.source, span if span.is_in_source else None)
        text = _cell(row.text, None if span.is_in_source else span)
        # Google's scripts look for it with its exclamation mark.
        category = "Non-translation!" if span.category == "Non-translation" else _cell(span.category)
        yield [*identity, source, text, category, _cell(span.severity).capitalize(), _cell(span.note)]


def write_google_mqm(rows: Iterable[SpanFileRow], file: IO[bytes]) -> None:
    """Tab-separated with no quoting, and a line for each error."""
    file.write(("\t".join(GOOGLE_COLUMNS) + "\n").encode())
    for row in rows:
        file.writelines(("\t".join(cells) + "\n").encode() for cells in _google_lines(row))


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _appraise_span(span: FileSpan, text: str) -> dict[str, object]:
    """Appraise counts UTF-16 units of the trimmed text, and includes the end."""
    marked: dict[str, object] = {"start_i": "missing", "end_i": "missing"}
    if span.start is not None and span.start != span.end and not span.is_in_source:
        indent = len(text) - len(text.lstrip())
        marked["start_i"] = _utf16_length(text[indent : span.start])
        marked["end_i"] = _utf16_length(text[indent : span.end]) - 1
    return marked | {"severity": span.severity, "error_type": span.category or None}


def write_appraise(rows: Iterable[SpanFileRow], languages: tuple[str, str], file: IO[bytes]) -> None:
    """As in WMT24: no header, and items that count the lines from 0."""
    stream = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(stream)
    for row in rows:
        spans = json.dumps([_appraise_span(span, row.text) for span in row.spans], separators=(",", ":"))
        time = "" if row.submitted_at is None else f"{row.submitted_at:.3f}"
        item = [row.rater, escape_formula(row.translation), row.line - 1, "TGT", *languages]
        writer.writerow([*item, f"{row.score:g}", escape_formula(row.document), False, spans, time, time])
    stream.detach()
