"""BLEU (Papineni and others, 2002), with exponential smoothing.

A row of statistics is the reference length, then the hypothesis's n-grams and their matches by order.
"""

import string
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.metrics import ngrams
from scoring.metrics.base import Batch, Metric, Statistics, distinct_pairs
from scoring.metrics.language_tags import Tokenising
from scoring.metrics.tokenising import Encoded, by_character, by_word, tokenizer_for

ORDERS = 4


class _Shapes(dict[int, str]):
    """A table for `str.translate` that turns “Dr.No-7” into “aa.aa-0”."""

    def __missing__(self, code_point: int) -> str:
        character = chr(code_point)
        if character in string.digits:
            shape = "0"
        elif character in string.punctuation:
            shape = character
        else:
            shape = "a"
        self[code_point] = shape
        return shape


SHAPES = _Shapes()


def closest_lengths(lengths: Integers, reference_lengths: Integers) -> Integers:
    """For each hypothesis, the reference length closest to its own: the shorter of two that are as close.

    `reference_lengths` has a row per hypothesis, or one row for all, with -1 for a missing reference.
    """
    surplus = reference_lengths - lengths[:, None]
    distance = np.where(reference_lengths < 0, np.iinfo(np.int64).max, 2 * np.abs(surplus) + (surplus > 0))
    return lengths + surplus[np.arange(len(lengths)), distance.argmin(axis=1)]


def _distinct_rows(references: Integers) -> tuple[Integers, Integers]:
    """Each set of references once, and for each given row its place among those."""
    places = np.zeros(len(references), np.int64)
    for column in references.T:
        _, _, places = distinct_pairs(places, column + 1)
    _, first_rows = np.unique(places, return_index=True)
    return references[first_rows], places


class Bleu(Metric):
    name = "bleu"
    label = "BLEU"
    needs_words = True

    def __init__(self, target_language: str = "") -> None:
        super().__init__(target_language)
        # Where the tokeniser cuts a word of each shape.
        self.cuts: dict[str, list[slice]] = {}
        self.tokenizer = tokenizer_for(self.tokenising)

    def settings(self, *, is_sentence: bool) -> str:
        return f"case:mixed|eff:{'yes' if is_sentence else 'no'}|tok:{self.tokenizer.signature()}|smooth:exp"

    def encode(self, texts: Sequence[str]) -> Encoded:
        if self.tokenising == Tokenising.CHARACTERS:
            return by_character(texts)
        if self.tokenising != Tokenising.SPACES:
            return by_word(self.tokenizer(text.rstrip()) for text in texts)
        # All that 13a does across white space is to join a word that is broken at the end of a line.
        joined = (
            text.rstrip().replace("<skipped>", "").replace("-\n", "")
            if "-\n" in text or "<skipped>" in text
            else text
            for text in texts
        )
        return by_word(joined, self._split)

    def _split(self, word: str) -> Sequence[str]:
        """13a treats all letters alike, so it needs to see each pattern of letters and marks only once."""
        if "&" in word or "<" in word:
            # A marker that has only now come together is text, which 13a would split in just this way.
            return list(self.tokenizer(word.replace("<skipped>", " < skipped > ")).split())
        shape = word.translate(SHAPES)
        if shape not in self.cuts:
            ends = list(accumulate(map(len, self.tokenizer(shape).split()), initial=0))
            self.cuts[shape] = list(map(slice, ends, ends[1:]))
        return [word[cut] for cut in self.cuts[shape]]

    def measure(self, batch: Batch) -> Statistics:
        encoded = self.encode(batch.texts)
        if batch.references.shape[1] == 1:
            # Each text is a set of its own.
            sets = np.arange(len(batch.texts))[:, None]
            set_numbers = batch.references[:, 0]
        else:
            sets, set_numbers = _distinct_rows(batch.references)
        hypotheses, set_numbers, places = distinct_pairs(batch.hypotheses, set_numbers)
        references = sets[set_numbers]
        reference_lengths = np.where(references < 0, -1, encoded.lengths[references])
        closest = closest_lengths(encoded.lengths[hypotheses], reference_lengths)
        totals = ngrams.totals(encoded, ORDERS)[hypotheses]
        matches = ngrams.matches(encoded, hypotheses, set_numbers, ORDERS, sets)
        return np.hstack([closest[:, None].astype(np.int32), totals, matches])[places]

    def from_statistics(self, statistics: Statistics, *, is_sentence: bool) -> Floats:
        columns = np.ascontiguousarray(statistics.T, np.float64)
        reference_length = columns[0]
        # A row per order, and a column per text.
        totals = columns[1 : 1 + ORDERS]
        matches = columns[1 + ORDERS :]
        has_order = totals > 0
        counted_orders = has_order.sum(axis=0) if is_sentence else ORDERS
        with np.errstate(divide="ignore", invalid="ignore"):
            smoothed = 100 / (2.0 ** (matches == 0).cumsum(axis=0) * totals)
            precisions = np.where(matches > 0, 100 * matches / totals, smoothed)
            log_sum = np.where(has_order, np.log(precisions), 0).sum(axis=0)
            brevity_penalty = np.exp(np.minimum(0, 1 - reference_length / totals[0]))
            scores = brevity_penalty * np.exp(log_sum / counted_orders)
        return np.where((matches[0] > 0) & (is_sentence | has_order[-1]), scores, 0)


class TokenisedBleu(Bleu):
    """For text whose tokens already stand between spaces."""

    def settings(self, *, is_sentence: bool) -> str:
        return f"case:mixed|eff:{'yes' if is_sentence else 'no'}|tok:none|smooth:exp"

    def encode(self, texts: Sequence[str]) -> Encoded:
        return by_word(texts)
