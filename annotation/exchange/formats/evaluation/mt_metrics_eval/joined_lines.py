"""The toolkit scores line against line, so a run of joined segments must be one line in every file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain

from annotation.exchange.formats.bundle import Bundle, FileJudgement, FileJudgementSet, FileSegment
from annotation.exchange.formats.runs import in_runs, joined_in, whole_source, whole_text

Judgements = Mapping[FileJudgementSet, list[FileJudgement]]


def _all_of(*judgements: Judgements) -> Iterable[FileJudgement]:
    return chain.from_iterable(in_set for sets in judgements for in_set in sets.values())


class JoinedLines:
    """A bundle in which every run that a translation joins, or that was judged as one, is one segment."""

    def __init__(self, bundle: Bundle, marked: Judgements) -> None:
        judged_lengths: dict[int, int] = defaultdict(int)
        for judgement in _all_of(bundle.judgements, marked):
            if judgement.length > 1:
                first = id(judgement.segment)
                judged_lengths[first] = max(judged_lengths[first], judgement.length)
        self.runs = 0
        # By the id of a line's first segment, and its number of segments.
        self._lines: dict[tuple[int, int], FileSegment] = {}
        documents = []
        for document in bundle.documents:
            joined = joined_in(document.segments, bundle.translations)
            for index, segment in enumerate(document.segments):
                joined.update(range(index + 1, index + judged_lengths.get(id(segment), 0)))
            lines = [self._line(list(run)) for run in in_runs(document.segments, joined)]
            documents.append(replace(document, segments=lines))
        self.bundle = replace(bundle, documents=documents, judgements=self._of_lines(bundle.judgements))
        self.marked = self._of_lines(marked)
        self.scores_left_out = sum(1 for _ in _all_of(bundle.judgements)) - sum(
            1 for _ in _all_of(self.bundle.judgements)
        )

    def _line(self, run: list[FileSegment]) -> FileSegment:
        line = run[0]
        if len(run) > 1:
            self.runs += 1
            texts = {name: whole_text([segment.texts.get(name) for segment in run]) for name in line.texts}
            present = {name: text for name, text in texts.items() if text is not None}
            line = FileSegment("", whole_source(run), present)
        self._lines[id(run[0]), len(run)] = line
        return line

    def _of_lines(self, judgements: Judgements) -> dict[FileJudgementSet, list[FileJudgement]]:
        """Without those of a part of a line."""
        kept: dict[FileJudgementSet, list[FileJudgement]] = {}
        for judgement_set, in_set in judgements.items():
            kept[judgement_set] = []
            for judgement in in_set:
                line = self._lines.get((id(judgement.segment), judgement.length))
                if line is judgement.segment:
                    kept[judgement_set].append(judgement)
                elif line:
                    kept[judgement_set].append(replace(judgement, segment=line, length=1))
        return kept


def with_one_length(bundle: Bundle, marked: Judgements) -> tuple[Judgements, Judgements]:
    """A line has one score, so a text that was judged alone and as the start of a run keeps the first."""
    shortest: dict[tuple[int, str], int] = {}
    for judgement in _all_of(bundle.judgements, marked):
        text = (id(judgement.segment), judgement.translation)
        shortest[text] = min(shortest.get(text, judgement.length), judgement.length)

    def narrowed(judgements: Judgements) -> Judgements:
        return {
            judgement_set: [
                judgement
                for judgement in in_set
                if judgement.length == shortest[id(judgement.segment), judgement.translation]
            ]
            for judgement_set, in_set in judgements.items()
        }

    return narrowed(bundle.judgements), narrowed(marked)
