"""Choosing an input for each segment."""

import math
from collections.abc import Iterator

import numpy as np

from scoring.arrays import Floats
from scoring.inputs.corpus import ALL_BLANK, Choice, Corpus
from scoring.metrics.bleu_plus_one import bleu_plus_one, smoothed_precision

HIGHEST_WINS = ("b1", "b1-bp", "b1-sg")
WORDING = {
    "b1": "highest BLEU+1",
    "b1-bp": "highest B1-BP",
    "b1-sg": "highest B1-SG",
    "min-b1": "lowest BLEU+1",
    "dl": "smallest difference in length",
    "min-l": "fewest words",
}


def sigmoid_penalty(gap: Floats, alpha: float) -> Floats:
    return 3 - 4 / (1 + np.exp(-((gap / alpha) ** 2)))


def _measure(corpus: Corpus, strategy: str, alpha: float) -> tuple[Floats, Floats]:
    """The strategy's values, and what settles their ties (the lower wins), each by set and line."""
    no_tie_breaks = np.zeros((len(corpus.inputs), corpus.line_count))
    if strategy == "min-l":
        lengths = np.array([[len(text.split()) for text in lines] for lines in corpus.tokenised], float)
        return lengths, no_tie_breaks
    matches, lengths, reference_lengths = corpus.counts
    gaps = np.abs(lengths - reference_lengths)
    if strategy == "dl":
        return gaps, no_tie_breaks
    if strategy == "b1-sg":
        return smoothed_precision(matches, lengths) * np.maximum(0, sigmoid_penalty(gaps, alpha)), gaps
    if strategy == "b1-bp":
        reference_lengths = reference_lengths + 1
    return bleu_plus_one(matches, lengths, reference_lengths), no_tie_breaks


def _reason(strategy: str, value: float, *, has_anchor: bool) -> str:
    if strategy == "min-l":
        return f"The {WORDING[strategy]}: {value:.4g}."
    against = "the anchor" if has_anchor else "the other inputs"
    return f"The {WORDING[strategy]} against {against}: {value:.4g}."


def choose_by_segment(corpus: Corpus, strategy: str, alpha: float) -> Iterator[Choice]:
    """Blank inputs are passed over, or they would always be the hardest. Ties go to the first."""
    # By line and set. Rounded, so that values which are equal on paper are tied.
    values, tie_breaks = (table.round(12).T.tolist() for table in _measure(corpus, strategy, alpha))
    sign = -1 if strategy in HIGHEST_WINS else 1
    for line, texts in enumerate(zip(*corpus.tokenised, strict=True)):
        scores = [
            value if text and not math.isnan(value) else None
            for text, value in zip(texts, values[line], strict=True)
        ]
        present = [index for index, text in enumerate(texts) if text]
        if not present:
            yield Choice(line, None, "", ALL_BLANK, scores)
            continue
        _, _, best = min((sign * values[line][index], tie_breaks[line][index], index) for index in present)
        if len(present) == 1:
            reason = "The only input that is not blank."
        else:
            reason = _reason(strategy, values[line][best], has_anchor=bool(corpus.tokenised_anchor[line]))
        yield Choice(line, best, corpus.inputs[best][line], reason, scores)
