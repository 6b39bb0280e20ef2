"""Finding a file's segments among a project's, by document name and runs of source text."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from annotation.common.errors import BadInput
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import comparable
from annotation.exchange.formats.bundle import FileSegment
from annotation.projects.texts.wordings import WordingHistory

# A document's number in a SourceIndex, and an offset in that document.
SourcePlace = tuple[int, int]


class SourceKeys:
    """Gives sources a key to be found by, which is the same for all the wordings that a segment has had."""

    def __init__(self, history: WordingHistory) -> None:
        # Each leads, perhaps through others, to the wording that stands for it.
        self._stands_for: dict[str, str] = {}
        for key, corrections in history.corrections.items():
            if key.translation_id is not None:
                continue
            for correction in corrections:
                old = self(correction.old)
                new = self(correction.new)
                if old != new:
                    self._stands_for[old] = new

    def __call__(self, source: str) -> str:
        key = comparable(source)
        while key in self._stands_for:
            key = self._stands_for[key]
        return key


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


def offset_in_document(
    segments: Sequence[FileSegment], name: str, sources: Sequence[str], key_of: SourceKeys
) -> int:
    """How many of the document's segments stand before the file's. The file may go on past its end."""
    run = [key_of(segment.source) for segment in segments]
    whole = list(map(key_of, sources))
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


def _likeliest_offset(run: Sequence[str], whole: Sequence[str]) -> int | None:
    """Where at least half of the run stands, if that is one place. Only a whole document may be extended."""
    offsets = defaultdict(list)
    for offset, source in enumerate(whole):
        offsets[source].append(offset)
    votes = Counter(offset - index for index, source in enumerate(run) for offset in offsets.get(source, ()))
    possible = {start: votes[start] for start in range(max(1, len(whole) - len(run) + 1))}
    most = max(possible.values())
    best = [start for start, count in possible.items() if count == most]
    is_enough = len(run) == len(whole) or 2 * most >= min(len(run), len(whole))
    return best[0] if len(best) == 1 and is_enough else None


def corrected_offsets(
    segments: Sequence[FileSegment], sources: Sequence[str], key_of: SourceKeys
) -> list[int] | None:
    """Where a file's segments stand in a document although some sources differ. None if that is uncertain."""
    run = [key_of(segment.source) for segment in segments]
    whole = list(map(key_of, sources))
    candidates = []
    stated = [(segment.position or 0) - 1 for segment in segments]
    if all(0 <= offset < len(whole) for offset in stated) and len(set(stated)) == len(stated):
        candidates.append(stated)
    if (start := _likeliest_offset(run, whole)) is not None:
        candidates.append(list(range(start, min(start + len(run), len(whole)))))

    def unchanged(offsets: list[int]) -> list[str]:
        return [source for source, offset in zip(run, offsets, strict=False) if source == whole[offset]]

    if not candidates:
        return None
    offsets = max(candidates, key=lambda offsets: len(unchanged(offsets)))
    # A segment that was put in or taken out moves its neighbours, which is no correction of them.
    has_moved = not (set(whole) - set(unchanged(offsets))).isdisjoint(run)
    return None if has_moved else offsets


class SourceIndex:
    """The places of every source text in some documents."""

    def __init__(self, documents: Sequence[Sequence[str]], key_of: SourceKeys) -> None:
        self.key_of = key_of
        self.documents = [list(map(key_of, sources)) for sources in documents]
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
        places, length = self._longest_runs(list(map(self.key_of, sources)), 0)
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

    def _sources_beside(self, run: Sequence[str], index: int) -> set[str]:
        """What stands in the place of `run[index]`, going by its nearest known neighbour on each side."""
        sources = set()
        for neighbours in (range(index - 1, -1, -1), range(index + 1, len(run))):
            neighbour = next((other for other in neighbours if run[other] in self.places), None)
            if neighbour is None:
                continue
            for number, offset in self.places[run[neighbour]]:
                wanted = offset + index - neighbour
                if 0 <= wanted < len(self.documents[number]):
                    sources.add(self.documents[number][wanted])
        return sources

    def _as_uncorrected(self, segments: Sequence[FileSegment], run: Sequence[str]) -> list[str]:
        """The run with each unknown source replaced by the one that it must be a correction of."""
        in_file = set(run)
        known = list(run)
        for index, source in enumerate(run):
            if source in self.places:
                continue
            replaced = self._sources_beside(run, index) - in_file
            if len(replaced) != 1:
                raise BadInput(
                    segments[index].place,
                    f"The source {quoted(segments[index].source)} is not in the project, though most of the "
                    "file is. Correct it, or mark the documents so that new text has a place.",
                )
            known[index] = replaced.pop()
        return known

    def runs(self, segments: Sequence[FileSegment]) -> list[SourcePlace] | None:
        """The places of segments from several documents in any order, or None if they are a new text.

        Sources repeat, so each is placed by the longest run that it starts.
        """
        run = [self.key_of(segment.source) for segment in segments]
        if 2 * sum(source not in self.places for source in run) >= len(segments):
            return None
        run = self._as_uncorrected(segments, run)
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
