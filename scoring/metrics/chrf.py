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


def _peel(word: str) -> Sequence[str]:
    """Takes one mark of punctuation off the end or, failing that, off the start."""
    cut = -1 if word[-1] in string.punctuation else 1 if word[0] in string.punctuation else 0
    return (word[:cut], word[cut:]) if cut and len(word) > 1 else (word,)


class Chrf(PairwiseMetric):
    name, label = "chrf", "chrF"
    word_orders = 0

    def settings(self, *, is_sentence: bool) -> str:
        return f"case:mixed|eff:yes|nc:{CHARACTER_ORDERS}|nw:{self.word_orders}|space:no"

    def measure_pairs(self, texts: Sequence[str], hypotheses: Integers, references: Integers) -> Statistics:
        levels = [(by_character(texts), CHARACTER_ORDERS)]
        if self.word_orders:
            levels.append((by_word(texts, _peel), self.word_orders))
        totals = np.hstack([ngrams.totals(*level) for level in levels])
        found = [ngrams.matches(encoded, hypotheses, references, orders) for encoded, orders in levels]
        theirs = totals[references]
        # An order that the reference is too short for does not count against the hypothesis.
        return np.hstack([totals[hypotheses] * (theirs > 0), theirs, *found])

    def pool(self, statistics: Statistics, places: Integers) -> Statistics:
        scores = np.append(self.from_statistics(statistics, is_sentence=True), -1)
        return statistics[places[np.arange(len(places)), scores[places].argmax(axis=1)]]

    def from_statistics(self, statistics: Statistics, *, is_sentence: bool) -> Floats:
        own, theirs, matches = np.split(np.ascontiguousarray(statistics.T), 3)
        precision, recall, orders = np.zeros((3, len(statistics)))
        for order in range(len(own)):
            # Where either side lacks the order, there are no matches to divide.
            precision += matches[order] / np.maximum(own[order], 1)
            recall += matches[order] / np.maximum(theirs[order], 1)
            orders += own[order] > 0
        with np.errstate(divide="ignore", invalid="ignore"):
            precision, recall = precision / orders, recall / orders
            scores = 100 * ((1 + RECALL_WEIGHT) * precision * recall / (RECALL_WEIGHT * precision + recall))
        return np.where(precision > 0, scores, 0)


class ChrfPlusPlus(Chrf):
    name, label = "chrf++", "chrF++"
    word_orders = 2
