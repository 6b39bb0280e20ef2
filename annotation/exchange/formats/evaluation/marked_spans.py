"""Error spans as annotation tools count them, turned into offsets in the text that is stored."""

from typing import Annotated, Literal

from pydantic import Field

from annotation.exchange.formats.bundle import FileSpan
from annotation.exchange.formats.evaluation.json_entries import Entry, Text

Offset = Annotated[int, Field(lt=2**30)]
NO_SEVERITY = "undecided"


class BrowserSpan(Entry):
    """As Appraise and Pearmut write it. It counts UTF-16 units, as JavaScript does, and includes its end."""

    start_i: Offset | Literal["missing"] | None
    end_i: Offset | Literal["missing"] | None
    severity: Text | None = None
    # Pearmut has the first, and Appraise the second.
    category: Text | None = None
    error_type: Text | list[Text] | None = None

    def in_utf16(self) -> FileSpan:
        category = self.category or self.error_type or ""
        span = FileSpan(
            (self.severity or NO_SEVERITY).lower(),
            category=category if isinstance(category, str) else "/".join(category),
        )
        if not isinstance(self.start_i, int) or not isinstance(self.end_i, int):
            return span
        first, last = sorted((self.start_i, self.end_i))
        return span if first < 0 else span._replace(start=first, end=last + 1)


def in_code_points(span: FileSpan, text: str) -> FileSpan:
    """Of a span in UTF-16 units. Half an emoji selects all of it, and what ends past the text still does."""
    if span.start is None or span.end is None:
        return span
    units = text.encode("utf-16-le")
    length = len(units) // 2
    start = len(units[: 2 * span.start].decode("utf-16-le", "ignore"))
    end = len(units[: 2 * span.end].decode("utf-16-le", "replace"))
    return span._replace(start=start, end=end + max(0, span.end - length))


def from_appraise(span: FileSpan, text: str) -> FileSpan:
    """Appraise trims a text before it counts."""
    trimmed = text.lstrip()
    span = in_code_points(span, trimmed)
    if span.start is None or span.end is None:
        return span
    indent = len(text) - len(trimmed)
    return span._replace(start=span.start + indent, end=span.end + indent)


def in_cleaned_text(span: FileSpan, as_written: str) -> FileSpan:
    """Follows what `clean_text` does to the text: it drops padding, and shortens CRLF."""
    if span.start is None or span.end is None:
        return span

    def cleaned_length(offset: int) -> int:
        return len(as_written[:offset].replace("\r\n", "\n").lstrip(" \t\r\n"))

    overhang = max(0, span.end - len(as_written))
    return span._replace(start=cleaned_length(span.start), end=cleaned_length(span.end) + overhang)
