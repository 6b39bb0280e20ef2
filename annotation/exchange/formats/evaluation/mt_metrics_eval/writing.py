"""Writing the folders of mt-metrics-eval, so that the toolkit loads them and correlates what we do.

The toolkit wants a metric's score for every line of every system, and reads an unscored system as all zeros.
It passes over the lines that have no human score. So whatever a metric lacks is taken out of its sight.
"""

import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import IO

from annotation.common.escaping import as_file_name
from annotation.common.phrasing import counted, listed
from annotation.exchange.formats import plain_text
from annotation.exchange.formats.bundle import Bundle, FileJudgement, FileJudgementSet, FileSpan
from annotation.exchange.formats.evaluation.mt_metrics_eval.joined_lines import JoinedLines, with_one_length
from annotation.exchange.formats.evaluation.mt_metrics_eval.score_files import is_named_as_penalty
from annotation.exchange.formats.plain_manifest import FileFacts, Manifest, manifest_of_texts, write_manifest

# The whole study, in an export that had to be cut down for the toolkit. An import reads this instead.
COMPLETE = "complete.zip"

# A translation's name, and the index of a line.
TextKey = tuple[str, int]
# By translation, and then by the index of the line.
Scores = dict[str, dict[int, float]]
# The judgements in which errors could be marked, by set.
Marked = Mapping[FileJudgementSet, list[FileJudgement]]


@dataclass
class _Selection:
    """What goes into the folders of systems and scores."""

    systems: list[str]
    scores: dict[FileJudgementSet, Scores]


def _mean_scores(judgements: list[FileJudgement], line_indexes: dict[int, int]) -> Scores:
    given: dict[TextKey, list[float]] = defaultdict(list)
    for judgement in judgements:
        given[judgement.translation, line_indexes[id(judgement.segment)]].append(judgement.score)
    means: Scores = defaultdict(dict)
    for (translation, index), scores in given.items():
        means[translation][index] = fmean(scores)
    return dict(means)


def _judged_texts(selection: _Selection) -> set[TextKey]:
    return {
        (translation, index)
        for judgement_set, scores in selection.scores.items()
        if judgement_set.references is None
        for translation, by_line in scores.items()
        for index in by_line
    }


def _without(scores: Scores, systems: list[str], hidden: frozenset[TextKey]) -> Scores:
    kept = {
        system: {index: score for index, score in scores[system].items() if (system, index) not in hidden}
        for system in scores
        if system in systems
    }
    return {system: by_line for system, by_line in kept.items() if by_line}


@dataclass(frozen=True)
class _Lack:
    """What a metric has not scored. It need not score its own references."""

    judged_texts: frozenset[TextKey]
    systems: frozenset[str]


def _lack(metric: FileJudgementSet, whole: _Selection, judged: set[TextKey]) -> _Lack:
    scores = whole.scores[metric]
    due = set(whole.systems).difference(metric.references or ())
    texts = (text for text in judged if text[0] in due and text[1] not in scores.get(text[0], ()))
    return _Lack(frozenset(texts), frozenset(due - scores.keys()))


def _for_toolkit(whole: _Selection, remarks: list[str]) -> _Selection:
    """With the metrics that have scored most of what people judged, and just the texts that these scored."""
    judged = _judged_texts(whole)
    lacks = {metric: _lack(metric, whole, judged) for metric in whole.scores if metric.references is not None}
    if not lacks:
        return whole
    hidden = min((lack.judged_texts for lack in lacks.values()), key=len)
    metrics = [metric for metric, lack in lacks.items() if lack.judged_texts == hidden]
    unscored = {system for metric in metrics for system in lacks[metric].systems}
    systems = [system for system in whole.systems if system not in unscored]
    scores = {
        judgement_set: _without(in_set, systems, frozenset() if judgement_set in lacks else hidden)
        for judgement_set, in_set in whole.scores.items()
        if judgement_set in metrics or judgement_set not in lacks
    }
    if unscored:
        remarks.append(
            f"Not among the system outputs, for lack of metric scores: {listed(sorted(unscored))}."
        )
    if hidden:
        remarks.append(
            f"Left out, for lack of metric scores: people's scores of {counted(len(hidden), 'text')}."
        )
    if others := [metric.name for metric in lacks if metric not in metrics]:
        remarks.append(
            f"Left out, since they lack scores that other metrics have: {listed(others)}. "
            "To have them, export just the translations that they scored."
        )
    return _Selection(systems, {judgement_set: kept for judgement_set, kept in scores.items() if kept})


def _layout_name(name: str, *, is_strict: bool = False) -> str:
    """The layout's names can hold no space. A reference's can hold no dot or dash, and two are reserved."""
    word = as_file_name(name).replace(" ", "_")
    return re.sub(r"[.-]|(?<=^all)$|(?<=^src)$", "_", word) if is_strict else word


def _error(span: FileSpan) -> dict[str, object]:
    """The toolkit needs offsets, so an error with no position is empty, at the start."""
    return {
        "start": span.start or 0,
        "end": span.end or 0,
        "category": span.category or None,
        "severity": span.severity,
        "score": span.weight,
        "is_source_error": span.is_in_source,
    }


def _rating(one_or_none: list[FileJudgement]) -> str:
    if not one_or_none:
        return "None"
    [judgement] = one_or_none
    errors = json.dumps({"errors": [_error(span) for span in judgement.spans]})
    return f"{errors}\t{judgement.rater}".rstrip()


class _LayoutWriter:
    def __init__(self, bundle: Bundle, default_document: str, marked: Marked) -> None:
        self.marked = marked
        self.bundle = bundle
        self.default_document = default_document
        self.segments = bundle.segments
        self.line_indexes = {id(segment): index for index, segment in enumerate(self.segments)}
        self.pair = "-".join(language.replace("-", "_") for language in bundle.languages)
        used = {name for judgement_set in bundle.judgements for name in judgement_set.references or ()}
        self.references = [
            name
            for name, kind in bundle.translations.items()
            if name in used or kind not in ("machine", "not-stated")
        ]
        self.safe_names = plain_text.file_names(
            bundle.translations, lambda name: _layout_name(name, is_strict=name in self.references)
        )

    def _document_lines(self) -> Iterator[str]:
        """For each segment, its domain and its document."""
        names = [document.name or self.default_document for document in self.bundle.documents]
        safe_names = plain_text.file_names(names, lambda name: name.replace(" ", "_"))
        for name, document in zip(names, self.bundle.documents, strict=True):
            domain = "_".join(document.domain.split()) or "all"
            for _ in document.segments:
                yield f"{domain}\t{safe_names[name]}"

    def whole(self) -> _Selection:
        scores = {
            judgement_set: _mean_scores(judgements, self.line_indexes)
            for judgement_set, judgements in self.bundle.judgements.items()
            if judgements
        }
        return _Selection(list(self.bundle.translations), scores)

    def _note_judged_runs(self, manifest: Manifest, paths: dict[str, str]) -> None:
        for judgements in (*self.bundle.judgements.values(), *self.marked.values()):
            for judgement in judgements:
                if judgement.length > 1:
                    kind = self.bundle.translations[judgement.translation]
                    facts = manifest.setdefault(paths[judgement.translation], FileFacts(kind=kind))
                    facts.judged_runs[self.line_indexes[id(judgement.segment)] + 1] = judgement.length

    def _score_stem(self, judgement_set: FileJudgementSet, taken: list[str]) -> str:
        name = _layout_name(judgement_set.name)
        references = ".".join(self.safe_names[reference] for reference in judgement_set.references or ())
        while True:
            if judgement_set.references is None:
                stem = f"human-scores/{self.pair}.{name.replace('.', '_')}"
            else:
                stem = f"metric-scores/{self.pair}/{name}-{references or 'src'}"
            if f"{stem}.seg.score" not in taken:
                return stem
            name += "_"

    def _segment_lines(self, scores: Scores, *, fill_gaps: bool) -> Iterator[str]:
        for system, by_line in scores.items():
            filler = fmean(by_line.values()) if fill_gaps else None
            for index in range(len(self.segments)):
                yield f"{self.safe_names[system]}\t{by_line.get(index, filler)}"

    def _system_lines(self, scores: Scores, judged: set[TextKey]) -> Iterator[str]:
        """A metric's mean is over the texts that people judged, as theirs is."""
        for system, by_line in scores.items():
            compared = [score for index, score in by_line.items() if (system, index) in judged]
            yield f"{self.safe_names[system]}\t{fmean(compared or by_line.values())}"

    def write(self, archive: zipfile.ZipFile, selection: _Selection, *, is_for_toolkit: bool) -> None:
        write_lines = plain_text.write_lines
        write_lines(archive, f"sources/{self.pair}.txt", (segment.source for segment in self.segments))
        write_lines(archive, f"documents/{self.pair}.docs", self._document_lines())
        references = {name: f"references/{self.pair}.{self.safe_names[name]}.txt" for name in self.references}
        systems = {
            name: f"system-outputs/{self.pair}/{self.safe_names[name]}.txt" for name in selection.systems
        }
        for name, path in (*references.items(), *systems.items()):
            write_lines(archive, path, plain_text.lines_of(self.segments, name))
        manifest = manifest_of_texts(self.bundle, references | systems)
        self._note_judged_runs(manifest, references | systems)
        judged = _judged_texts(selection)
        stems = {}
        for judgement_set, scores in selection.scores.items():
            stem = self._score_stem(judgement_set, archive.namelist())
            stems[judgement_set] = stem
            fill_gaps = is_for_toolkit and judgement_set.references is not None
            write_lines(archive, f"{stem}.seg.score", self._segment_lines(scores, fill_gaps=fill_gaps))
            if is_for_toolkit:
                write_lines(archive, f"{stem}.sys.score", self._system_lines(scores, judged))
            if judgement_set.is_penalty or is_named_as_penalty(judgement_set):
                manifest[f"{stem}.seg.score"] = FileFacts(is_penalty=judgement_set.is_penalty)
        for judgement_set, judgements in self.marked.items():
            stem = stems.get(judgement_set) or self._score_stem(judgement_set, archive.namelist())
            self._write_ratings(
                archive, stem, [each for each in judgements if each.translation in selection.systems]
            )
        write_manifest(archive, manifest)

    def _write_ratings(self, archive: zipfile.ZipFile, stem: str, judgements: list[FileJudgement]) -> None:
        """A file has one rating of each text, so a text's second rater goes in a second file."""
        by_text: dict[TextKey, list[FileJudgement]] = defaultdict(list)
        for judgement in judgements:
            by_text[judgement.translation, self.line_indexes[id(judgement.segment)]].append(judgement)
        systems = dict.fromkeys(system for system, _ in by_text)
        file_count = max(map(len, by_text.values()), default=0)
        for number in range(file_count):
            lines = (
                f"{self.safe_names[system]}\t{_rating(by_text.get((system, index), [])[number : number + 1])}"
                for system in systems
                for index in range(len(self.segments))
            )
            rater = f".rater{number + 1}" if file_count > 1 else ""
            plain_text.write_lines(archive, f"{stem}{rater}.seg.rating", lines)


def _metric_gaps(selection: _Selection, line_count: int) -> int:
    return sum(
        line_count - len(by_line)
        for judgement_set, scores in selection.scores.items()
        if judgement_set.references is not None
        for by_line in scores.values()
    )


def _add_complete(archive: zipfile.ZipFile, bundle: Bundle, name: str, marked: Marked) -> str:
    """Returns a remark on it."""
    judgements, marked = with_one_length(bundle, marked)
    writer = _LayoutWriter(replace(bundle, judgements=dict(judgements)), name, marked)
    complete = io.BytesIO()
    with zipfile.ZipFile(complete, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as inner:
        writer.write(inner, writer.whole(), is_for_toolkit=False)
    archive.writestr(COMPLETE, complete.getvalue())
    if sum(map(len, judgements.values())) < sum(map(len, bundle.judgements.values())):
        return f"{COMPLETE} lacks only the scores of runs whose first segment was also judged alone."
    return f"{COMPLETE} in the export has everything unchanged."


def write_layout(bundle: Bundle, name: str, marked: Marked, file: IO[bytes]) -> list[str]:
    """Returns what had to be changed for the toolkit."""
    lines = JoinedLines(bundle, marked)
    writer = _LayoutWriter(lines.bundle, name, lines.marked)
    whole = writer.whole()
    remarks = []
    if lines.runs:
        remarks.append(
            f"{counted(lines.runs, 'run')} of joined segments became one line each, in every file."
        )
    if lines.scores_left_out:
        remarks.append(
            f"Left out, since each is of part of such a line: {counted(lines.scores_left_out, 'score')}."
        )
    selection = _for_toolkit(whole, remarks)
    if gaps := _metric_gaps(selection, len(writer.segments)):
        remarks.append(
            f"The toolkit allows no gap in a metric's scores, so the system's mean "
            f"fills {counted(gaps, 'gap')}. It enters no correlation, for lack of a human score."
        )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        writer.write(archive, selection, is_for_toolkit=True)
        if remarks:
            remarks.append(_add_complete(archive, bundle, name, marked))
    if unstated := [name for name in whole.systems if bundle.translations[name] == "not-stated"]:
        remarks.append(f"State the kind of {listed(unstated)}: only people's translations become references.")
    return remarks
