import json
from argparse import Namespace
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from annotation.common.errors import Refused
from annotation.common.languages import clean_language
from annotation.common.phrasing import counted, listed, quoted
from annotation.exchange.formats.bundle import at, in_file
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.files import File
from annotation.exchange.formats.plain_text import PlainFile, documents_by_line
from annotation.exchange.formats.recognising import FileReader
from annotation.exchange.formats.tabular.jsonl import parse_json
from ortolan.file_commands import common
from ortolan.file_commands.common import refusing, tell
from scoring.arrays import Floats, Integers
from scoring.errors import terrorcat, training_sets
from scoring.errors.analysis import CLASSES, Analyser
from scoring.errors.conllu import Conllu, read_conllu
from scoring.errors.features import Features
from scoring.errors.sentences import Spacy, Tagger
from scoring.errors.training_sets import TrainingSet
from scoring.metrics import metric
from scoring.stats.meta_evaluation import JudgedTexts
from scoring.stats.rankings import from_rankings, preferences
from scoring.stats.resampling import Clusters

Results = Iterator[dict[str, Any]]


def _tagger(options: Namespace) -> Tagger | None:
    sentences: dict[str, Any] = {}
    for name in options.conllu or ():
        with refusing(name):
            sentences.update(read_conllu(common.read_lines(name)))
    return (
        Conllu(sentences)
        if options.conllu
        else Spacy(options.spacy, options.target_lang)
        if options.spacy
        else None
    )


def _read_json(name: str) -> Any:
    text = common.read_text(name)
    with in_file(name):
        return parse_json(text)


class JudgedFiles:
    """A cell is one system's text of one line. Cells go line by line."""

    def __init__(self, options: Namespace) -> None:
        self.options, self.systems = options, list(dict.fromkeys(options.input))
        listing = getattr(options, "documents", None)
        self.files = common.read_parallel([options.source, *options.references, *self.systems, listing])
        self.names, self.source = common.short_names(self.systems), self.files[options.source]
        self.lines = [at for at in range(len(self.source)) if self._references(at)]
        if not self.lines:
            raise Refused("Every line of the references is blank.")
        if unscored := len(self.source) - len(self.lines):
            tell(f"{counted(unscored, 'line has', 'lines have')} no reference, and no score.")

    def _references(self, line: int) -> list[str]:
        return [text for name in self.options.references if (text := self.files[name][line]).strip()]

    @cached_property
    def cells(self) -> tuple[list[str], list[list[str]], list[str]]:
        """Their texts, references and sources."""
        lines = self.segments.tolist()
        texts = [self.files[name][line] for line in self.lines for name in self.systems]
        return texts, list(map(self._references, lines)), [self.source[line] for line in lines]

    @cached_property
    def segments(self) -> Integers:
        return np.repeat(self.lines, len(self.systems))

    @cached_property
    def analyser(self) -> Analyser:
        texts = [*self.cells[0], *(text for own in self.cells[1] for text in own)]
        analyser = Analyser(self.options.target_lang, texts, _tagger(self.options))
        tell(analyser.description)
        return analyser

    @cached_property
    def features(self) -> Features:
        return Features.of(
            self.analyser,
            *self.cells,
            self.segments,
            lambda rows: common.progress(rows, "Analysing", len(self.segments)),
        )

    def _system(self, name: str) -> int:
        found = [at for at, each in enumerate(self.names) if each.removesuffix(".txt").endswith(name)]
        # onlineB must not be taken for my-onlineB where there is one that ends in .onlineB.
        exact = [
            at for at in found if f".{Path(self.names[at]).name}".removesuffix(".txt").endswith(f".{name}")
        ]
        if len(exact or found) != 1:
            raise Refused(
                f"{'Several files' if found else 'No file'} of -i could be the system {quoted(name)}."
            )
        return (exact or found)[0]

    def judge(self) -> tuple[Integers, Floats, Integers, Integers]:
        """Narrows the lines to the judged.

        Returns the judged cells, their scores, and the better and worse.
        """
        path, setting = (
            Path(self.options.judgements),
            TargetProject(self.options.source_lang, self.options.target_lang),
        )
        given = [
            each
            for _, bundle in FileReader(project=setting).read([File.at(path)])
            for each in bundle.named_judgements
        ]
        with in_file(path.name):
            if not given or any(each.document for each in given):
                raise Refused(
                    "Give WMT rankings, or a table of segment, system and score that counts lines from 1."
                )
            systems: dict[str, int] = {}
            for each in given:
                with at(each.place):
                    if not 1 <= each.segment <= len(self.source):
                        raise Refused(
                            f"There is no line {each.segment}: the files have {len(self.source):,}."
                        )
                    if each.translation not in systems:
                        systems[each.translation] = self._system(each.translation)
            self.lines = sorted({each.segment - 1 for each in given} & set(self.lines))
            if not (rows := {line + 1: row for row, line in enumerate(self.lines)}):
                raise Refused("None of its lines has a reference.")
        given = [each for each in given if each.segment in rows]
        cells = np.array(
            [rows[each.segment] * len(self.systems) + systems[each.translation] for each in given]
        )
        scores = np.array([each.score for each in given], float)
        if given[0].ranking is not None:
            return from_rankings(np.array([each.ranking for each in given]), cells, scores)
        judged, places = np.unique(cells, return_inverse=True)
        means = (np.bincount(places, scores) / np.bincount(places)).round(10)
        return judged, means, *preferences(means, self.segments[judged])

    def comparisons(self, judged: Integers, better: Integers, worse: Integers) -> TrainingSet:
        languages, sources = (
            (self.options.source_lang, self.options.target_lang),
            training_sets.source_keys(self.cells[2]),
        )
        name = Path(self.options.judgements).stem
        return TrainingSet.of(name, languages, self.features, sources, judged[better], judged[worse])


def _data_sets(options: Namespace, own: list[TrainingSet]) -> list[TrainingSet]:
    sets = list(own)
    for name in options.data:
        with refusing(name):
            sets.append(TrainingSet.from_json(_read_json(name)))
        sets[-1].name = Path(name).stem
    if unknown := set(options.leave_out) - {each.name for each in sets}:
        raise Refused(
            f"There is no data set {listed(map(quoted, sorted(unknown)))}, "
            f"only {listed(each.name for each in sets)}."
        )
    if options.scope == "pair" and not options.source_lang:
        raise Refused("--scope pair needs --source-lang.")
    return training_sets.sets_in_scope(
        sets, options.scope, (options.source_lang, options.target_lang), options.leave_out
    )


def _own_set(options: Namespace) -> TrainingSet:
    judged, _, better, worse = (corpus := JudgedFiles(options)).judge()
    return corpus.comparisons(judged, better, worse)


def errors(options: Namespace) -> Results:
    corpus = JudgedFiles(options)
    analyses = (
        corpus.analyser(*cell)
        for cell in common.progress(zip(*corpus.cells, strict=True), "Analysing", len(corpus.segments))
    )
    found = np.array([(each.counts().sum(axis=1), each.lengths()) for each in analyses])
    for column, name in enumerate(corpus.names):
        own = found[column :: len(corpus.names)]
        for line, (counts, lengths) in zip(
            corpus.lines, own if options.sentence else [own.sum(axis=0)], strict=False
        ):
            rates = (100 * counts / np.maximum(lengths, 1)).tolist()
            yield {
                "system": name,
                **({"line": line + 1} if options.sentence else {}),
                **dict(zip(CLASSES, rates, strict=True)),
            }


def collect(options: Namespace) -> Results:
    found = _own_set(options)
    Path(options.output).write_text(json.dumps(found.to_json()), encoding="utf-8")
    tell(f"Wrote {counted(len(found.sources), 'comparison')} to {options.output}.")
    yield from ()


def train(options: Namespace) -> Results:
    texts = options.judgements, options.source, options.references, options.input
    if not all(texts) and (any(texts) or not options.data):
        raise Refused("Give all of --rankings, --source, -r and -i, or data sets with --data.")
    model = terrorcat.train(
        _data_sets(options, [_own_set(options)] if all(texts) else []), "terrorcat" + "+" * options.plus
    )
    Path(options.output).write_text(json.dumps(model.to_json(), indent=1), encoding="utf-8")
    tell(f"Trained on {counted(model.comparisons, 'comparison')} of {listed(model.trained_on)}.")
    yield from (
        {"feature": name, "weight": model.weights[name], "influence": each}
        for name, each in model.influences()
    )


def score(options: Namespace) -> Results:
    with refusing(options.model):
        model = terrorcat.TerrorCatModel.from_json(_read_json(options.model))
    corpus = JudgedFiles(options)
    rewards = model.rewards(corpus.features).reshape(-1, len(corpus.names)).T
    scores = terrorcat.rescaled(rewards if options.sentence else rewards.sum(axis=1, keepdims=True))
    for name, own in zip(corpus.names, scores.tolist(), strict=True):
        for line, each in zip(corpus.lines, own, strict=False):
            yield {
                "system": name,
                "metric": model.variant,
                **({"line": line + 1} if options.sentence else {}),
                "score": each,
            }


def evaluate(options: Namespace) -> Results:
    cells, human, better, worse = (corpus := JudgedFiles(options)).judge()
    sets, units = _data_sets(options, [corpus.comparisons(cells, better, worse)]), corpus.segments + 1
    if options.documents:
        holders = documents_by_line(PlainFile(options.documents, corpus.files[options.documents]))
        units = np.unique([each.name or "" for each in holders], return_inverse=True)[1][corpus.segments]
    sources, (texts, references, _) = training_sets.source_keys(corpus.cells[2]), corpus.cells
    scores = {
        variant: terrorcat.cross_validated(corpus.features, sources, units % terrorcat.FOLDS, sets, variant)
        for variant in terrorcat.VARIANTS
    }
    columns = [[own[at] if own[at:] else None for own in references] for at in range(len(options.references))]
    scores |= {
        name: metric(name, options.target_lang).sentence_scores(texts, columns) for name in ("bleu", "chrf")
    }
    judged = JudgedTexts(
        corpus.segments[cells],
        cells % len(corpus.names),
        human,
        Clusters.choose(units[cells]),
        (better, worse),
    )
    for name, own in scores.items():
        tau, spearman = (judged.estimate(each, own[cells]) for each in ("wmt12_tau", "system_spearman"))
        yield {
            "metric": name,
            "wmt12_tau": tau.value,
            "low": tau.low,
            "high": tau.high,
            "system_spearman": spearman.value,
            "pairs": len(better),
        }


def run(options: Namespace) -> None:
    options.target_lang = clean_language(options.target_lang)
    options.source_lang = options.source_lang and clean_language(options.source_lang)
    action = {each.__name__: each for each in (errors, collect, train, score, evaluate)}[options.action]
    with refusing():
        results = list(action(options))
    common.emit(results, options.format, 3, with_header=True)
