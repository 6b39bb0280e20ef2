"""Segments that are translated as one. They are shown, rated and scored as one *run*, and never as halves.

`joined` is always the positions, in one document, that go with the position before.
"""

import unicodedata
from collections.abc import Collection, Iterable, Mapping

# Stands for a joined segment's text among others, so that it is taken for neither a gap nor an empty output.
JOINED = "[joined to the previous segment]"
# How the names begin of the characters of Chinese and Japanese, which put no space between sentences.
UNSPACED_CHARACTERS = ("CJK", "IDEOGRAPHIC", "FULLWIDTH", "HIRAGANA", "KATAKANA")


def run_at(position: int, joined: Collection[int]) -> range:
    """The segments that go with this one. Most often that is itself alone."""
    first = position
    while first in joined:
        first -= 1
    last = position
    while last + 1 in joined:
        last += 1
    return range(first, last + 1)


def runs_in(passage: range, joined: Collection[int]) -> list[range]:
    """A passage of whole runs, as its rows."""
    return [run_at(position, joined) for position in passage if position not in joined]


def widened(passage: range, joined: Collection[int]) -> range:
    """With the rest of any run that it cuts."""
    return range(run_at(passage[0], joined).start, run_at(passage[-1], joined).stop)


def in_whole_runs(passages: Iterable[range], joined: Collection[int]) -> list[range]:
    """Passages in reading order, of which none cuts a run. A run that two share goes to the first."""
    whole: list[range] = []
    for passage in passages:
        wide = widened(passage, joined)
        start = max(wide.start, whole[-1].stop) if whole else wide.start
        if start < wide.stop:
            whole.append(range(start, wide.stop))
    return whole


def with_their_runs(positions: Iterable[int], joined: Collection[int]) -> set[int]:
    """A translation that lacks part of a run cannot be shown or scored in any of it."""
    return {other for position in positions for other in run_at(position, joined)}


def passage_in_words(passage: range) -> str:
    return str(passage.start) if len(passage) == 1 else f"{passage[0]}–{passage[-1]}"


def _is_unspaced(character: str) -> bool:
    return unicodedata.name(character, "").startswith(UNSPACED_CHARACTERS)


def as_one(parts: Iterable[str]) -> str:
    """As prose, with no seam by which a rater could tell it from a text that was written as one."""
    whole = ""
    for part in parts:
        if part in ("", JOINED):
            continue
        # The last character may be a quotation mark.
        if whole and not any(map(_is_unspaced, whole[-2:])):
            whole += " "
        whole += part
    return whole


def text_of_run(run: range, texts: Mapping[int, str]) -> str | None:
    """From one translation's texts by position. None if it lacks a part, or its own runs reach outside."""
    if any(position not in texts for position in run):
        return None
    if JOINED in (texts[run.start], texts.get(run.stop)):
        return None
    return as_one(texts[position] for position in run)
