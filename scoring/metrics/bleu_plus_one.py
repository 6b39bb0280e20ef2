"""BLEU+1 as Moses has it: one is added to the matches and the n-grams of every order."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.metrics import ngrams
from scoring.metrics.base import Statistics
from scoring.metrics.bleu import ORDERS, Bleu, TokenisedBleu
from scoring.metrics.tokenising import Encoded


def smoothed_precision(matches: Any, length: Any) -> Any:
    """`matches` has an entry per order. An empty text gets 0."""
    product = 1.0 * (length > 0)
    for order in range(ORDERS):
        product = product * (matches[order] + 1) / (np.maximum(length - order, 0) + 1)
    return product ** (1 / ORDERS)


def bleu_plus_one(matches: Any, length: Any, reference_length: Any) -> Any:
    return smoothed_precision(matches, length) * np.exp(
        np.minimum(0.0, 1 - reference_length / np.maximum(length, 1))
    )


def matches_with_one_set(texts: Encoded, references: Sequence[Integers]) -> Any:
    """A row for each of many texts that all have the same references, and a column per order."""
    count, theirs = len(texts.starts) - 1, np.array(list(map(len, references)))
    together = Encoded(
        np.concatenate([texts.tokens, *references]),
        np.append(texts.starts, texts.starts[-1] + theirs.cumsum()),
    )
    return ngrams.matches(
        together, np.arange(count), np.zeros(count, np.int64), ORDERS, count + np.arange(len(theirs))[None]
    )


def parts_of(statistics: Statistics) -> tuple[Floats, Floats, Floats]:
    """The matches by order, the length and the reference's length, from rows of BLEU's statistics."""
    columns = np.asarray(statistics, np.float64).T
    return columns[1 + ORDERS :], columns[1], columns[0]


class BleuPlusOne(TokenisedBleu):
    """For sentences of tokenised text, from 0 to 1. Larger units get ordinary BLEU."""

    name, label = "bleu+1", "BLEU+1"

    def from_statistics(self, statistics: Statistics, *, is_sentence: bool) -> Floats:
        if not is_sentence:
            return Bleu.from_statistics(self, statistics, is_sentence=False)
        return bleu_plus_one(*parts_of(statistics))
