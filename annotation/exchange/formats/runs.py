"""Runs of joined segments in files. Other tools get a run as one segment, and we note its parts beside it."""

import json
from collections.abc import Iterable, Sequence

from pydantic import TypeAdapter, ValidationError

from annotation.common.cleaning import clean_text
from annotation.common.errors import Refused
from annotation.common.joins import JOINED, as_one, runs_in
from annotation.common.sameness import CONTROLS, comparable
from annotation.exchange.formats.bundle import FileSegment

_PARTS = TypeAdapter(list[str | None])


def joined_in(segments: Sequence[FileSegment], translations: Iterable[str]) -> set[int]:
    """The indexes of the segments that any of the translations has joined to the one before."""
    names = list(translations)
    return {
        index
        for index, segment in enumerate(segments)
        if JOINED in segment.texts.values() and JOINED in map(segment.texts.get, names)
    }


def in_runs(segments: Sequence[FileSegment], joined: set[int]) -> list[Sequence[FileSegment]]:
    return [segments[run.start : run.stop] for run in runs_in(range(len(segments)), joined)]


def whole_source(run: Sequence[FileSegment]) -> str:
    return as_one(segment.source for segment in run)


def whole_text(parts: Sequence[str | None]) -> str | None:
    """None if any part is missing."""
    return None if None in parts else as_one(filter(None, parts))


def write_parts(parts: Iterable[str | None]) -> str:
    return json.dumps(list(parts), ensure_ascii=False)


def read_parts(written: str) -> list[str | None]:
    try:
        return [part and clean_text(part) for part in _PARTS.validate_json(written)]
    except ValidationError:
        raise Refused("The parts of its joined segments are not as an export wrote them.") from None


def are_parts_of(parts: Sequence[str | None], whole: str) -> bool:
    """Another tool may have changed the whole, and left the parts as they were."""
    return bool(parts) and comparable(CONTROLS.sub(" ", whole_text(parts) or "")) == comparable(
        CONTROLS.sub(" ", whole)
    )


def checked_sources(parts: Sequence[str | None], whole: str) -> list[str]:
    if not all(parts) or not are_parts_of(parts, whole):
        raise Refused("It is several segments as one, and its source is not theirs any more.")
    return list(filter(None, parts))


def sources_of(written: str | None, whole: str) -> list[str]:
    """Of the segments that a unit is, which is one unless it notes its parts."""
    return checked_sources(read_parts(written), whole) if written else [whole]


def translated_as_one(text: str, length: int) -> list[str]:
    """A text of a run, by segment."""
    return [text, *[JOINED if text else ""] * (length - 1)]
