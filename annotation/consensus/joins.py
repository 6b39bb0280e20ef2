"""Segments that are translated as one. The first holds the whole wording, and the rest `JOINED_WORDING`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from annotation.common.joins import as_one

# No draft, proposal or working text has an empty wording for any other reason.
JOINED_WORDING = ""
# By position.
Wordings = Mapping[int, str]


class Run(NamedTuple):
    """The wordings of neighbouring segments, which are proposed, backed and adopted together."""

    position: int
    wordings: tuple[str, ...]

    @classmethod
    def cut_from(cls, wordings: Wordings, positions: range) -> "Run":
        return cls(positions.start, tuple(wordings[position] for position in positions))

    @property
    def positions(self) -> range:
        return range(self.position, self.position + len(self.wordings))


def widened(positions: range, *texts: Wordings) -> range:
    """The shortest range around the positions that cuts through no join in any of the texts."""

    def is_joined(position: int) -> bool:
        return position > 1 and any(text.get(position) == JOINED_WORDING for text in texts)

    start = positions.start
    while is_joined(start):
        start -= 1
    stop = positions.stop
    while is_joined(stop):
        stop += 1
    return range(start, stop)


def whole_ranges(positions: Iterable[int], *texts: Wordings) -> list[range]:
    """Each position widened over the texts' joins, in order and each range once."""
    ranges: list[range] = []
    for position in sorted(positions):
        if not ranges or position not in ranges[-1]:
            ranges.append(widened(range(position, position + 1), *texts))
    return ranges


def prose_at(text: Wordings, positions: range) -> str:
    """All that the text has for the positions, with whatever it has joined to them."""
    return as_one(text.get(position, JOINED_WORDING) for position in widened(positions, text))


def positions_between(first: int | None, last: int | None) -> range:
    """Empty without a first, which stands for the whole document."""
    if first is None:
        return range(0)
    return range(first, (last or first) + 1)


def segments_in_words(positions: range) -> str:
    """As in “segment 7” and “segments 7–8”."""
    if len(positions) == 1:
        return f"segment {positions[0]}"
    return f"segments {positions[0]}–{positions[-1]}"
