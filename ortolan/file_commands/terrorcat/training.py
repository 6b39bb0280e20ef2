"""`terrorcat collect`, `train` and `evaluate`, which learn from judgements."""

import json
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.exchange.formats.plain_text import PlainFile, documents_by_line
from ortolan.file_commands.printing import Row, tell
from ortolan.file_commands.reading import read_json, refusing
from ortolan.file_commands.terrorcat.judgements import read_judged
from ortolan.file_commands.terrorcat.system_outputs import SystemOutputs
from scoring.arrays import Floats, Integers
from scoring.errors import terrorcat
from scoring.errors.training_sets import TrainingSet, sets_in_scope, source_keys
from scoring.metrics import metric
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.meta_evaluation import JudgedTexts
from scoring.stats.resampling import Clusters
from scoring.stats.units import units_of


def _training_sets(options: Namespace, from_texts: list[TrainingSet]) -> list[TrainingSet]:
    """Adds those of --data, and keeps what --scope and --leave-out allow."""
    sets = list(from_texts)
    for name in options.data:
        with refusing(name):
            stored = TrainingSet.from_json(read_json(name))
        sets.append(replace(stored, name=Path(name).stem))
    names = [training_set.name for training_set in sets]
    if unknown := set(options.leave_out) - set(names):
        raise Refused(f"There is no data set {listed(map(quoted, sorted(unknown)))}, only {listed(names)}.")
    if options.scope == "pair" and not options.source_lang:
        raise Refused("--scope pair needs --source-lang.")
    return sets_in_scope(sets, options.scope, (options.source_lang, options.target_lang), options.leave_out)


def collect(options: Namespace) -> list[Row]:
    training_set = read_judged(options).training_set()
    Path(options.output).write_text(json.dumps(training_set.to_json()), encoding="utf-8")
    tell(f"Wrote {counted(len(training_set.sources), 'comparison')} to {options.output}.")
    return []


def train(options: Namespace) -> Iterator[Row]:
    text_options = [options.judgements, options.source, options.references, options.input]
    if all(text_options):
        from_texts = [read_judged(options).training_set()]
    elif options.data and not any(text_options):
        from_texts = []
    else:
        raise Refused("Give all of --rankings, --source, -r and -i, or data sets with --data.")
    model = terrorcat.train(
        _training_sets(options, from_texts), "terrorcat+" if options.plus else "terrorcat"
    )
    Path(options.output).write_text(json.dumps(model.to_json(), indent=1), encoding="utf-8")
    tell(f"Trained on {counted(model.comparisons, 'comparison')} of {listed(model.trained_on)}.")
    for name, influence in model.influences():
        yield {"feature": name, "weight": model.weights[name], "influence": influence}


def _documents(outputs: SystemOutputs, documents_file: str) -> Integers:
    """For each cell, the number of its document."""
    documents = documents_by_line(PlainFile(documents_file, outputs.files[documents_file]))
    _, numbers = np.unique([document.name or "" for document in documents], return_inverse=True)
    return numbers[outputs.segments]


def _runs(outputs: SystemOutputs) -> Integers:
    """For each cell, the number of its run of lines. Neighbouring lines are not independent."""
    line_count = outputs.segments.max() + 1
    return units_of(np.zeros(line_count, np.int64), np.ones(line_count, np.bool_))[outputs.segments]


def _scores_by_metric(outputs: SystemOutputs, folds: Integers, sets: list[TrainingSet]) -> dict[str, Floats]:
    sources = source_keys(outputs.sources)
    scores = {
        variant: terrorcat.cross_validated(outputs.features, sources, folds, sets, variant)
        for variant in terrorcat.VARIANTS
    }
    by_reference = list(zip_longest(*outputs.references))
    for name in ("bleu", "chrf"):
        scores[name] = metric(name, outputs.options.target_lang).sentence_scores(
            outputs.hypotheses, by_reference
        )
    return scores


def evaluate(options: Namespace) -> Iterator[Row]:
    judged = read_judged(options, options.documents)
    outputs, human = judged
    sets = _training_sets(options, [judged.training_set()])
    if options.documents:
        units = _documents(outputs, options.documents)
        folds = units % terrorcat.FOLDS
    else:
        units = _runs(outputs)
        folds = (outputs.segments + 1) % terrorcat.FOLDS
        tell(
            "Without --documents, lines are held out in turn, and intervals take runs of lines for documents."
        )
    if len(np.unique(units[human.cells])) < FEWEST_DOCUMENTS:
        tell(
            f"There are no intervals: they need judgements in {FEWEST_DOCUMENTS} documents or runs of lines."
        )
    texts = JudgedTexts(
        segment=outputs.segments[human.cells],
        system=human.cells % len(outputs.systems),
        human=human.scores,
        clusters=Clusters.by(units[human.cells]),
        ranked=(human.better, human.worse),
    )
    for name, scores in _scores_by_metric(outputs, folds, sets).items():
        tau = texts.estimate("wmt12_tau", scores[human.cells])
        spearman = texts.estimate("system_spearman", scores[human.cells])
        yield {
            "metric": name,
            "wmt12_tau": tau.value,
            "low": tau.low,
            "high": tau.high,
            "system_spearman": spearman.value,
            "pairs": len(human.better),
        }
