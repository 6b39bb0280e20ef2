"""Choosing one whole set of inputs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from scoring.inputs.corpus import Choice, Corpus
from scoring.metrics.base import References
from scoring.metrics.bleu import TokenisedBleu
from scoring.metrics.bleu_plus_one import counts_of


@dataclass(frozen=True)
class SetRanking:
    strategy: str
    # For each set: corpus BLEU, and its length over its references'.
    bleu: list[float]
    length: list[float]

    def at_end(self, by: str, end: str) -> list[int]:
        """The hardest or the easiest set, and any that tie with it."""
        ease = self.bleu if by == "bleu" else [-abs(ratio - 1) for ratio in self.length]
        rounded = [round(value, 10) for value in ease]
        extreme = max(rounded) if end == "easiest" else min(rounded)
        return [index for index, value in enumerate(rounded) if value == extreme]

    def is_all_tied(self, by: str) -> bool:
        return len(self.at_end(by, "hardest")) == len(self.bleu)

    def pick(self, by: str, end: str) -> int:
        """Ties go to the first."""
        return self.at_end(by, end)[0]


class SetFigures(NamedTuple):
    bleu: float
    length_ratio: float


def _figures(texts: Sequence[str], references: References) -> SetFigures:
    bleu = TokenisedBleu()
    statistics, is_scored = bleu.statistics(texts, references)
    if not is_scored.any():
        raise ValueError("There is nothing to measure a set against: those lines are all blank.")
    totals = statistics.sum(axis=0, keepdims=True)
    counts = counts_of(totals)
    return SetFigures(
        bleu=float(bleu.from_statistics(totals, is_sentence=False)[0]),
        length_ratio=float(counts.length[0] / counts.reference_length[0]),
    )


def _figures_of_tuned_systems(corpus: Corpus, *, with_own_set: bool) -> list[SetFigures]:
    """For each set, the mean over the outputs of the system that was tuned on it."""

    def plain(texts: Sequence[str]) -> list[str]:
        return [" ".join(corpus.split_reference(text)).lower() for text in texts]

    references = [plain(corpus.reference or ())]
    means = []
    for tuned_on, outputs in enumerate(corpus.outputs):
        runs = [
            _figures(plain(output), references)
            for run_on, output in enumerate(outputs)
            if with_own_set or run_on != tuned_on
        ]
        means.append(SetFigures(fmean(run.bleu for run in runs), fmean(run.length_ratio for run in runs)))
    return means


def lack(corpus: Corpus, strategy: str) -> str:
    """What the strategy needs and does not have, or empty."""
    count = len(corpus.inputs)
    if strategy in ("x-vs-all-but-x", "best-on-tuning-noself") and count < 2:
        return "two or more inputs"
    if strategy == "backtranslate" and not any(corpus.tokenised_anchor):
        return "an anchor: the reference, machine-translated into the inputs' language"
    is_square = [len(row) for row in corpus.outputs] == [count] * count
    if strategy.startswith("best-on-tuning") and not (is_square and corpus.reference):
        return f"the reference and {count * count} outputs: each input translated by a system tuned on each"
    return ""


def rank_sets(corpus: Corpus, strategy: str) -> SetRanking:
    if needed := lack(corpus, strategy):
        raise ValueError(f"{strategy} needs {needed}.")
    if strategy.startswith("best-on-tuning"):
        sets = _figures_of_tuned_systems(corpus, with_own_set=strategy == "best-on-tuning")
    elif strategy == "backtranslate":
        sets = [_figures(lines, [corpus.tokenised_anchor]) for lines in corpus.tokenised]
    else:
        sets = [_figures(lines, corpus.others_of(index)) for index, lines in enumerate(corpus.tokenised)]
    return SetRanking(
        strategy, [figures.bleu for figures in sets], [figures.length_ratio for figures in sets]
    )


def choose_sets(corpus: Corpus, indexes: Iterable[int], reason: str) -> list[Choice]:
    """Every line of those sets."""
    return [
        Choice(line, index, text, reason)
        for index in indexes
        for line, text in enumerate(corpus.inputs[index])
    ]


def choose_ranked_set(corpus: Corpus, ranking: SetRanking, by: str, end: str) -> list[Choice]:
    index = ranking.pick(by, end)
    if by == "bleu":
        reason = f"The {end} set by BLEU: {ranking.bleu[index]:.2f}."
    else:
        reason = f"The {end} set by length ratio: {ranking.length[index]:.3f}."
    if len(ranking.at_end(by, end)) > 1:
        reason += " It is the first of several that tie."
    return choose_sets(corpus, [index], reason)
