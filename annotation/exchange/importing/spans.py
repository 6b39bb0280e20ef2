"""Fitting error spans to the texts that the project has, so that each selects the words that were marked."""

import unicodedata
from bisect import bisect_left, bisect_right
from itertools import accumulate

from annotation.exchange.formats.bundle import FileSpan


def _letters_before(text: str) -> list[int]:
    """For each offset, a count that neither white space nor the encoding of accents changes."""
    sizes = (0 if character.isspace() else len(unicodedata.normalize("NFD", character)) for character in text)
    return list(accumulate(sizes, initial=0))


def ends_past(span: FileSpan, text: str) -> bool:
    return span.end is not None and span.end > len(text)


def fitted(span: FileSpan, marked_text: str, stored_text: str) -> FileSpan:
    """The two texts read the same, but may be spaced differently. A span outside them has no position."""
    unplaced = span._replace(start=None, end=None)
    if span.start is None or span.end is None:
        return unplaced
    start = span.start
    end = min(span.end, len(marked_text))
    if not 0 <= start <= end:
        return unplaced
    if start == end and ends_past(span, marked_text):
        return unplaced
    if marked_text != stored_text:
        in_marked = _letters_before(marked_text)
        in_stored = _letters_before(stored_text)
        start = bisect_right(in_stored, in_marked[start]) - 1
        end = bisect_left(in_stored, in_marked[end])
    # One that held only white space has its ends the other way round by now.
    return span._replace(start=min(start, end), end=max(start, end))
