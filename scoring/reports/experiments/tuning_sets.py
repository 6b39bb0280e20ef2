"""A project turned around: its translations are the inputs, and its source is the reference."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from statistics import median
from typing import NamedTuple

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.jobs.running import JobRun
from annotation.projects.models import Project
from scoring.errors.sentences import lemmatiser
from scoring.inputs.corpus import Choice, Corpus
from scoring.inputs.selection import select_with_ranking
from scoring.inputs.strategies import WHOLE_SETS
from scoring.inputs.whole_sets import SetRanking, lack
from scoring.metrics import Unavailable
from scoring.metrics.tokenising import word_splitter
from scoring.reports.experiments.lines import Line, read_lines
from scoring.reports.experiments.requests import TuningSet, output_name

FUSED = "fused"
# Shorter texts often share no word for good reasons.
FEWEST_WORDS_TO_DOUBT = 4


@dataclass(frozen=True)
class Doubt:
    """A chosen text has an odd length or else shares no word with the other inputs. Junk is hard too."""

    has_odd_length: bool
    words: int
    usual_words: float


class ChosenLine(NamedTuple):
    line: Line
    choice: Choice
    # The input's name, or FUSED.
    origin: str
    doubt: Doubt | None


@dataclass(frozen=True)
class TuningSetResults:
    request: TuningSet
    chosen: list[ChosenLine]
    # Only for the strategies that rank whole sets.
    ranking: SetRanking | None
    segments_left_out: int
    lines_without_anchor: int

    @property
    def origins(self) -> Counter[str]:
        return Counter(line.origin for line in self.chosen)


def _output_names(project: Project, request: TuningSet) -> list[str]:
    if not request.strategy.startswith("best-on-tuning"):
        return []
    outputs = [output_name(*pair) for pair in product(request.inputs, repeat=2)]
    if missing := [name for name in outputs if not project.translations.filter(name=name).exists()]:
        raise Refused(
            f"This strategy needs your system’s outputs, imported as {counted(len(outputs), 'translation')}: "
            f"{quoted(outputs[-1])} is what a system tuned on the first name makes of the second. "
            f"The project lacks {listed(map(quoted, missing))}."
        )
    return outputs


def _is_usable(line: Line, request: TuningSet) -> bool:
    inputs = line.texts[: len(request.inputs)]
    if request.strategy not in WHOLE_SETS:
        return any(map(str.strip, inputs))
    # A gap would make its set the hardest. A system's empty output is no gap, and is scored.
    has_blank_anchor = bool(request.anchor) and not line.texts[-1].strip()
    return all(map(str.strip, inputs)) and not has_blank_anchor and not any(line.is_missing)


def _corpus(project: Project, request: TuningSet, lines: list[Line]) -> Corpus:
    """Each line has the inputs, then any outputs, and last any anchor."""
    columns = list(zip(*(line.texts for line in lines), strict=True))
    anchor = columns.pop() if request.anchor else None
    count = len(request.inputs)
    outputs = [columns[start : start + count] for start in range(count, len(columns), count)]
    return Corpus(
        inputs=columns[:count],
        anchor=anchor,
        outputs=outputs,
        reference=[line.source for line in lines],
        split=word_splitter(project.target_language),
        split_reference=word_splitter(project.source_language) if outputs else str.split,
        lemma=lemmatiser(project.target_language) if request.strategy == "fusion" else None,
    )


def _doubt(corpus: Corpus, choice: Choice) -> Doubt | None:
    words = corpus.plain(choice.text).split()
    others = [
        lines[choice.line].split()
        for index, lines in enumerate(corpus.tokenised)
        if index != choice.input and lines[choice.line]
    ]
    if not others:
        return None
    usual_words = median(map(len, others))
    if max(usual_words, len(words)) < FEWEST_WORDS_TO_DOUBT:
        return None
    has_odd_length = not 0.5 <= len(words) / usual_words <= 2
    shared = set(words) & set().union(*others)
    shares_a_word = any(character.isalnum() for word in shared for character in word)
    if shares_a_word and not has_odd_length:
        return None
    return Doubt(has_odd_length, len(words), usual_words)


def choose_tuning_set(run: JobRun, request: TuningSet) -> TuningSetResults:
    def watched(lines: range) -> Iterator[int]:
        for line in lines:
            run.report(line / len(lines), "Fusing the inputs")
            yield line

    project = run.job.project
    names = [*request.inputs, *_output_names(project, request)]
    if request.anchor:
        names.append(request.anchor)
    all_lines = list(read_lines(project, names, request.documents))
    lines = [line for line in all_lines if _is_usable(line, request)]
    if not lines:
        needed = "all of these translations" if request.strategy in WHOLE_SETS else "any of these inputs"
        raise Refused(f"No segment has {needed}.")
    try:
        corpus = _corpus(project, request, lines)
        if needed := lack(corpus, request.strategy):
            raise Refused(f"This strategy needs {needed}.")
        choices, ranking = select_with_ranking(
            corpus, request.strategy, by=request.by, end=request.end, alpha=request.alpha, watch=watched
        )
    except (ValueError, Unavailable) as error:
        raise Refused(str(error)) from None

    chosen = []
    for choice in choices:
        origin = FUSED if choice.input is None else request.inputs[choice.input]
        chosen.append(ChosenLine(lines[choice.line], choice, origin, _doubt(corpus, choice)))
    return TuningSetResults(
        request=request,
        chosen=chosen,
        ranking=ranking,
        segments_left_out=len(all_lines) - len(lines),
        lines_without_anchor=corpus.tokenised_anchor.count(""),
    )
