"""Choosing an input for each segment."""

from collections.abc import Iterator

import numpy as np

from scoring.arrays import Floats
from scoring.inputs.corpus import Choice, Corpus
from scoring.metrics.bleu_plus_one import bleu_plus_one, smoothed_precision

ALL_BLANK = "Every input is blank."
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


def measure(corpus: Corpus, strategy: str, alpha: float) -> tuple[Floats, Floats]:
    """Its values and the gaps in length, by set and line."""
    if strategy == "min-l":
        lengths = np.array([[len(text.split()) for text in own] for own in corpus.tokenised], float)
        return lengths, lengths
    matches, lengths, theirs = corpus.counts
    gaps = np.abs(lengths - theirs)
    if strategy == "b1-sg":
        return smoothed_precision(matches, lengths) * np.maximum(0, sigmoid_penalty(gaps, alpha)), gaps
    return gaps if strategy == "dl" else bleu_plus_one(matches, lengths, theirs + (strategy == "b1-bp")), gaps


def choose_by_segment(corpus: Corpus, strategy: str, alpha: float) -> Iterator[Choice]:
    """Blank inputs are passed over, or they would always be the hardest. Ties go to the first."""
    values, gaps = (each.round(12).T.tolist() for each in measure(corpus, strategy, alpha))
    sign = -1 if strategy.startswith("b1") else 1
    for line, texts in enumerate(zip(*corpus.tokenised, strict=True)):
        present, own = [at for at, text in enumerate(texts) if text], values[line]
        scores = [each if at in present and each == each else None for at, each in enumerate(own)]
        if not present:
            yield Choice(line, None, "", ALL_BLANK, scores)
            continue
        best = min((sign * own[at], gaps[line][at] if strategy == "b1-sg" else 0, at) for at in present)[2]
        against = (
            ""
            if strategy == "min-l"
            else " against the anchor"
            if corpus.tokenised_anchor[line]
            else " against the other inputs"
        )
        reason = (
            f"The {WORDING[strategy]}{against}: {own[best]:.4g}."
            if present[1:]
            else "The only input that is not blank."
        )
        yield Choice(line, best, corpus.inputs[best][line], reason, scores)
