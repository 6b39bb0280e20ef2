"""chrF (Popović, 2015) and chrF++ (Popović, 2017).

A row of statistics is the hypothesis's n-grams by order, then the reference's, then the matches.
"""

import string
from collections.abc import Sequence

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.metrics import ngrams
from scoring.metrics.base import PairwiseMetric, Statistics
from scoring.metrics.tokenising import by_character, by_word

CHARACTER_ORDERS = 6
RECALL_WEIGHT = 2**2


def _split_off_punctuation(word: str) -> Sequence[str]:
    """Takes one mark off the end or, failing that, off the start."""
    if len(word) > 1:
        if word[-1] in string.punctuation:
            return word[:-1], word[-1]
        if word[0] in string.punctuation:
            return word[0], word[1:]
    return (word,)


class Chrf(PairwiseMetric):
    name = "chrf"
    label = "chrF"
    word_orders = 0

    def settings(self, *, is_sentence: bool) -> str:
        return f"case:mixed|eff:yes|nc:{CHARACTER_ORDERS}|nw:{self.word_orders}|space:no"

    def measure_pairs(self, texts: Sequence[str], hypotheses: Integers, references: Integers) -> Statistics:
        levels = [(by_character(texts), CHARACTER_ORDERS)]
        if self.word_orders:
            levels.append((by_word(texts, _split_off_punctuation), self.word_orders))
        totals = np.hstack([ngrams.totals(encoded, orders) for encoded, orders in levels])
        matches = [ngrams.matches(encoded, hypotheses, references, orders) for encoded, orders in levels]
        reference_totals = totals[references]
        # An order that the reference is too short for does not count against the hypothesis.
        hypothesis_totals = np.where(reference_totals > 0, totals[hypotheses], 0)
        return np.hstack([hypothesis_totals, reference_totals, *matches])

    def pool(self, statistics: Statistics, places: Integers) -> Statistics:
        """The best reference counts."""
        # The place -1, of a missing reference, finds the appended score.
        scores = np.append(self.from_statistics(statistics, is_sentence=True), -1)
        best_columns = scores[places].argmax(axis=1)
        return statistics[places[np.arange(len(places)), best_columns]]

    def from_statistics(self, statistics: Statistics, *, is_sentence: bool) -> Floats:
        hypothesis_totals, reference_totals, matches = np.split(np.ascontiguousarray(statistics.T), 3)
        precision, recall, orders = np.zeros((3, len(statistics)))
        for order in range(len(hypothesis_totals)):
            # Where either side lacks the order, there are no matches to divide.
            precision += matches[order] / np.maximum(hypothesis_totals[order], 1)
            recall += matches[order] / np.maximum(reference_totals[order], 1)
            orders += hypothesis_totals[order] > 0
        with np.errstate(divide="ignore", invalid="ignore"):
            precision = precision / orders
            recall = recall / orders
            scores = 100 * ((1 + RECALL_WEIGHT) * precision * recall / (RECALL_WEIGHT * precision + recall))
        return np.where(precision > 0, scores, 0)


class ChrfPlusPlus(Chrf):
    name = "chrf++"
    label = "chrF++"
    word_orders = 2
