"""BLEU+1 as Moses has it: one is added to the matches and the n-grams of every order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats, Integers
from scoring.metrics import ngrams
from scoring.metrics.base import Statistics
from scoring.metrics.bleu import ORDERS, Bleu, TokenisedBleu
from scoring.metrics.tokenising import Encoded


class BleuCounts(NamedTuple):
    """The lengths have an entry per text. `matches` has one more axis in front, for the order."""

    matches: Floats
    length: Floats
    reference_length: Floats


def counts_of(statistics: Statistics) -> BleuCounts:
    """From rows of BLEU's statistics."""
    columns = np.asarray(statistics, np.float64).T
    return BleuCounts(matches=columns[1 + ORDERS :], length=columns[1], reference_length=columns[0])


def smoothed_precision(matches: Statistics, length: Statistics) -> Floats:
    """`matches` has an entry per order. An empty text gets 0."""
    product = (length > 0).astype(float)
    for order in range(ORDERS):
        product = product * (matches[order] + 1) / (np.maximum(length - order, 0) + 1)
    return product ** (1 / ORDERS)


def bleu_plus_one(matches: Statistics, length: Statistics, reference_length: Statistics) -> Floats:
    brevity_penalty = np.exp(np.minimum(0.0, 1 - reference_length / np.maximum(length, 1)))
    return smoothed_precision(matches, length) * brevity_penalty


def matches_with_one_set(texts: Encoded, references: Sequence[Integers]) -> NDArray[np.int32]:
    """A row for each of many texts that all have the same references, and a column per order."""
    count = len(texts.starts) - 1
    reference_ends = texts.starts[-1] + np.cumsum([len(reference) for reference in references])
    together = Encoded(np.concatenate([texts.tokens, *references]), np.append(texts.starts, reference_ends))
    only_set = count + np.arange(len(references))
    return ngrams.matches(together, np.arange(count), np.zeros(count, np.int64), ORDERS, only_set[None])


class BleuPlusOne(TokenisedBleu):
    """For sentences of tokenised text, from 0 to 1. Larger units get ordinary BLEU."""

    name = "bleu+1"
    label = "BLEU+1"

    def from_statistics(self, statistics: Statistics, *, is_sentence: bool) -> Floats:
        if not is_sentence:
            return Bleu.from_statistics(self, statistics, is_sentence=False)
        return bleu_plus_one(*counts_of(statistics))
