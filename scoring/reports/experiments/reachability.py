"""How close an uploaded phrase table could come to each of a project's references."""

import html
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
import regex

from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.jobs.running import JobRun
from annotation.projects.models import Project
from scoring.arrays import Floats
from scoring.oracle import MOST_WORDS, OPERATIONS
from scoring.oracle.hypotheses import Words
from scoring.oracle.moses_tables import PhraseEntry, composed, read_entries
from scoring.oracle.phrase_table import PhraseTable
from scoring.oracle.search import SearchPath, improve
from scoring.oracle.summary import OracleFigures, step_counts, summarise
from scoring.reports.experiments.lines import Line, read_lines
from scoring.reports.experiments.requests import Reachability
from scoring.stats.resampling import Clusters
from scoring.stats.standings import Standings, standings_by_pairs
from scoring.stats.uncertainty import ROUNDING, Estimate
from scoring.stats.units import units_of

FAR_OUT_OF_REACH = 0.25
FURTHEST_SHOWN = 8
FEWEST_WORDS_SHOWN = 6

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_TOKEN = regex.compile(rf"[^\W{_UNSPACED}]+|\S")
_MARKS = str.maketrans("‘’‚“”„«»", '\'\'\'"""""')


@dataclass(frozen=True)
class Reach:
    """The search against one reference, or against all at once."""

    name: str
    # These are by line. There are no texts for all references at once.
    texts: list[str]
    paths: list[SearchPath]
    bounds: Floats
    # Their mean.
    bound: Estimate
    figures: OracleFigures

    @property
    def far_share(self) -> float:
        return float((self.bounds < FAR_OUT_OF_REACH).mean())


class UnreachedLine(NamedTuple):
    line: int
    # The reference with the lowest bound there.
    reach: Reach


@dataclass(frozen=True)
class TableFit:
    name: str
    entries: int
    # Of the words of the source.
    known_share: float


@dataclass(frozen=True)
class ReachabilityResults:
    request: Reachability
    table: TableFit
    lines: list[Line]
    references: list[Reach]
    together: Reach | None
    # A higher bound is better.
    standings: Standings
    furthest: list[UnreachedLine]
    # Whether short segments were passed over for `furthest`.
    furthest_are_long: bool
    colours: dict[str, int]

    @property
    def searches(self) -> list[Reach]:
        return [*self.references, self.together] if self.together else self.references

    @property
    def step_counts(self) -> Counter[str]:
        return step_counts([path for reach in self.searches for path in reach.paths])


def plain_words(text: str) -> Words:
    """So finely split that it no longer matters how the table's corpus was tokenised, escaped or cased."""
    return tuple(_TOKEN.findall(composed(html.unescape(text)).translate(_MARKS).lower()))


def _plain(phrase: str) -> str:
    is_plain_already = phrase.isascii() and phrase.replace(" ", "").isalnum()
    return phrase.lower() if is_plain_already else " ".join(plain_words(phrase))


def _read_table(
    project: Project, request: Reachability, sources: Sequence[Words]
) -> tuple[PhraseTable, TableFit]:
    uploaded = project.phrase_tables.filter(pk=request.table).first()
    if uploaded is None:
        raise Refused("The project has no such phrase table.")
    file = io.BytesIO(uploaded.content)

    def entries() -> Iterator[PhraseEntry]:
        for entry in read_entries(file):
            yield entry._replace(source=_plain(entry.source), target=_plain(entry.target))

    try:
        table = PhraseTable(entries, sources, request.translations, request.most_paraphrases, request.overlap)
    except ValueError as error:
        raise Refused(f"{uploaded.name}, {error}") from None
    if not any(map(str.isalpha, table.translations)):
        raise Refused(f"No word of the source is in {uploaded.name}. Is it for {project.language_pair}?")
    is_known = [word in table.translations for source in sources for word in source]
    return table, TableFit(uploaded.name, table.size, sum(is_known) / len(is_known))


def _lines_to_search(project: Project, request: Reachability, names: list[str]) -> list[Line]:
    """References can be compared only on the segments that all of them have."""
    fitting = (
        line
        for line in read_lines(project, names, request.documents)
        if all(map(plain_words, line.texts)) and len(plain_words(line.source)) <= MOST_WORDS
    )
    lines = list(islice(fitting, request.segments))
    if not lines:
        raise Refused(f"No segment of up to {MOST_WORDS} words has all of these references.")
    return lines


def _clusters(lines: list[Line]) -> Clusters:
    lengths = [len(list(own)) for _, own in groupby(lines, lambda line: line.document)]
    documents = np.repeat(np.arange(len(lengths)), lengths)
    return Clusters.by(units_of(documents, np.array([line.is_unmarked for line in lines])))


class _Searcher:
    def __init__(self, run: JobRun, request: Reachability, lines: list[Line], searches: int) -> None:
        self.run = run
        self.request = request
        self.clusters = _clusters(lines)
        self.sources = [plain_words(line.source) for line in lines]
        run.report(0.02, "Reading the phrase table")
        self.table, self.fit = _read_table(run.job.project, request, self.sources)
        self.seeds = list(map(self.table.decode, self.sources))
        self.done = 0
        self.to_do = searches * len(lines)

    def reach(self, name: str, texts_by_reference: list[list[str]]) -> Reach:
        references = [list(map(plain_words, texts)) for texts in zip(*texts_by_reference, strict=True)]
        paths = []
        for source, own, seed in zip(self.sources, references, self.seeds, strict=True):
            self.run.report(0.1 + 0.9 * self.done / self.to_do, "Searching")
            paths.append(improve(self.table, source, own, seed, self.request.operations, self.request.beam))
            self.done += 1
        bounds = np.array([path[-1].score for path in paths])
        return Reach(
            name=name,
            texts=texts_by_reference[0] if len(texts_by_reference) == 1 else [],
            paths=paths,
            bounds=bounds,
            bound=self.clusters.measure_mean(bounds).estimate(lowest=0, highest=1),
            figures=summarise(paths, references),
        )


def _unreached_lines(references: list[Reach]) -> list[UnreachedLine]:
    """From the lowest bound."""
    bounds = np.array([reach.bounds for reach in references])
    lowest = bounds.min(axis=0)
    return [
        UnreachedLine(line, references[int(bounds[:, line].argmin())])
        for line in np.argsort(lowest, kind="stable").tolist()
        if lowest[line] < 1 - ROUNDING
    ]


def measure_reachability(run: JobRun, request: Reachability) -> ReachabilityResults:
    if not set(request.operations) <= set(OPERATIONS):
        raise Refused(f"The operations are {listed(OPERATIONS)}.")
    project = run.job.project
    names = list(dict.fromkeys(request.references))
    lines = _lines_to_search(project, request, names)
    texts = {name: [line.texts[place] for line in lines] for place, name in enumerate(names)}
    has_together = request.together and len(names) > 1

    searcher = _Searcher(run, request, lines, len(names) + 1 if has_together else len(names))
    references = [searcher.reach(name, [texts[name]]) for name in names]
    together = searcher.reach("+".join(names), list(texts.values())) if has_together else None
    bounds = {reach.name: reach.bounds for reach in references}
    unreached = _unreached_lines(references)
    # A short segment has a low bound as soon as one word is wrong.
    long = [own for own in unreached if len(searcher.sources[own.line]) >= FEWEST_WORDS_SHOWN]
    return ReachabilityResults(
        request=request,
        table=searcher.fit,
        lines=lines,
        references=references,
        together=together,
        standings=standings_by_pairs(
            names, lambda first, second: searcher.clusters.measure_mean(bounds[first] - bounds[second])
        ),
        furthest=(long or unreached)[:FURTHEST_SHOWN],
        furthest_are_long=0 < len(long) < len(unreached),
        colours={
            name: place for place, name in enumerate(project.translations.values_list("name", flat=True))
        },
    )
