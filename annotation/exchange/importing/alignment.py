"""Finding a file's segments among a project's, by document name and runs of source text."""

from collections import defaultdict
from collections.abc import Sequence

from annotation.common.errors import BadInput
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import comparable
from annotation.exchange.formats.bundle import FileSegment

# A document's number in a SourceIndex, and an offset in that document.
SourcePlace = tuple[int, int]


def _run_from(start: SourcePlace, length: int) -> list[SourcePlace]:
    number, offset = start
    return [(number, offset + index) for index in range(length)]


def _offsets(run: Sequence[str], whole: Sequence[str]) -> list[int]:
    last = len(whole) - len(run)
    return [
        offset
        for offset in range(last + 1)
        if whole[offset] == run[0] and whole[offset : offset + len(run)] == run
    ]


def _shared_length(first: Sequence[str], second: Sequence[str]) -> int:
    return next(
        (index for index, (one, other) in enumerate(zip(first, second, strict=False)) if one != other),
        min(len(first), len(second)),
    )


def offset_in_document(segments: Sequence[FileSegment], name: str, sources: Sequence[str]) -> int:
    """How many of the document's segments stand before the file's. The file may go on past its end."""
    run = [comparable(segment.source) for segment in segments]
    whole = [comparable(source) for source in sources]
    offsets = _offsets(run, whole)
    if len(offsets) > 1:
        starts = listed(offset + 1 for offset in offsets)
        raise BadInput(
            segments[0].place, f"This passage could start at segments {starts} of {name}. Give more of it."
        )
    if offsets:
        return offsets[0]
    if run[: len(whole)] == whole:
        return 0
    if _offsets(whole, run):
        raise BadInput(
            segments[0].place,
            f"The file has segments before those that {name} has in the project, and adding them would shift "
            "every position. Import the fuller file into a new project first, and the others after it.",
        )
    start = whole.index(run[0]) if run[0] in whole else 0
    shared = _shared_length(run, whole[start:])
    if start + shared == len(whole):
        raise BadInput(
            segments[shared].place, f"It goes past the end of {name}. To extend it, give the whole document."
        )
    raise BadInput(
        segments[shared].place,
        f"The source reads {quoted(segments[shared].source)}, but segment {start + shared + 1} of {name} "
        f"reads {quoted(sources[start + shared])}.",
    )


class SourceIndex:
    """The places of every source text in some documents."""

    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        self.documents = [[comparable(source) for source in sources] for sources in documents]
        self.places: dict[str, list[SourcePlace]] = defaultdict(list)
        for number, sources in enumerate(self.documents):
            for offset, source in enumerate(sources):
                self.places[source].append((number, offset))

    def _longest_runs(self, run: Sequence[str], start: int) -> tuple[list[SourcePlace], int]:
        """Where the most sources of the run, from `start` on, stand together, and how many do."""
        places = self.places.get(run[start], [])
        length = 1
        while places and start + length < len(run):
            wanted = [run[start + length]]
            longer = [
                (number, offset)
                for number, offset in places
                if self.documents[number][offset + length : offset + length + 1] == wanted
            ]
            if not longer:
                break
            places = longer
            length += 1
        return places, length

    def starts(self, sources: Sequence[str]) -> list[SourcePlace]:
        """Every place where these stand together."""
        places, length = self._longest_runs(list(map(comparable, sources)), 0)
        return places if length == len(sources) else []

    def whole_run(self, segments: Sequence[FileSegment]) -> list[SourcePlace] | None:
        """The places of segments that stand together, and only once."""
        if not (starts := self.starts([segment.source for segment in segments])):
            return None
        if len(starts) > 1:
            raise BadInput(
                segments[0].place, "The passage that starts here is in the project more than once."
            )
        return _run_from(starts[0], len(segments))

    def runs(self, segments: Sequence[FileSegment]) -> list[SourcePlace] | None:
        """The places of segments from several documents in any order, or None if they are a new text.

        Sources repeat, so each is placed by the longest run that it starts.
        """
        run = [comparable(segment.source) for segment in segments]
        unknown = [
            segment for segment, source in zip(segments, run, strict=True) if source not in self.places
        ]
        if 2 * len(unknown) >= len(segments):
            return None
        if unknown:
            raise BadInput(
                unknown[0].place,
                f"The source {quoted(unknown[0].source)} is not in the project, though most of the file is. "
                "Correct it, or mark the documents so that new text has a place.",
            )
        placed: list[SourcePlace] = []
        taken: set[SourcePlace] = set()
        while len(placed) < len(run):
            segment = segments[len(placed)]
            starts, length = self._longest_runs(run, len(placed))
            if len(starts) > 1:
                raise BadInput(
                    segment.place,
                    f"The source {quoted(segment.source)} stands in {len(starts)} places in the project, and "
                    "its neighbours do not tell which is meant. Give the documents' names.",
                )
            places = _run_from(starts[0], length)
            if not taken.isdisjoint(places):
                raise BadInput(
                    segment.place, "The passage that starts here repeats more often than in the project."
                )
            placed += places
            taken.update(places)
        return placed
