"""`terrorcat errors` and `terrorcat score`, which need no judgements."""

from argparse import Namespace
from collections.abc import Iterator

import numpy as np

from ortolan.file_commands.printing import Row, progress
from ortolan.file_commands.reading import read_json, refusing
from ortolan.file_commands.terrorcat.system_outputs import SystemOutputs
from scoring.arrays import Integers
from scoring.errors import terrorcat
from scoring.errors.analysis import CLASSES


def _error_rates(counts: Integers, lengths: Integers) -> Row:
    """In percent, by class."""
    rates = 100 * counts / np.maximum(lengths, 1)
    return dict(zip(CLASSES, rates.tolist(), strict=True))


def errors(options: Namespace) -> Iterator[Row]:
    outputs = SystemOutputs.read(options)
    cells = zip(outputs.hypotheses, outputs.references, outputs.sources, strict=True)
    cell_counts = []
    cell_lengths = []
    for hypothesis, references, source in progress(cells, "Analysing", len(outputs.segments)):
        analysis = outputs.analyser(hypothesis, references, source)
        cell_counts.append(analysis.counts().sum(axis=1))
        cell_lengths.append(analysis.lengths())
    shape = (len(outputs.lines), len(outputs.systems), len(CLASSES))
    counts = np.reshape(cell_counts, shape)
    lengths = np.reshape(cell_lengths, shape)
    for system, name in enumerate(outputs.system_names):
        if options.sentence:
            for row, line in enumerate(outputs.lines):
                yield {
                    "system": name,
                    "line": line + 1,
                    **_error_rates(counts[row, system], lengths[row, system]),
                }
        else:
            yield {
                "system": name,
                **_error_rates(counts[:, system].sum(axis=0), lengths[:, system].sum(axis=0)),
            }


def score(options: Namespace) -> Iterator[Row]:
    with refusing(options.model):
        model = terrorcat.TerrorCatModel.from_json(read_json(options.model))
    outputs = SystemOutputs.read(options)
    # A row per system, and a column per line.
    rewards = model.rewards(outputs.features).reshape(-1, len(outputs.systems)).T
    if options.sentence:
        for name, scores in zip(outputs.system_names, terrorcat.rescaled(rewards).tolist(), strict=True):
            for line, value in zip(outputs.lines, scores, strict=True):
                yield {"system": name, "metric": model.variant, "line": line + 1, "score": value}
    else:
        totals = terrorcat.rescaled(rewards.sum(axis=1))
        for name, value in zip(outputs.system_names, totals.tolist(), strict=True):
            yield {"system": name, "metric": model.variant, "score": value}
