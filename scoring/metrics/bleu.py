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
from scoring.metrics.tokenising import TOKENIZERS, Encoded, by_word, tokenizer_for

ORDERS = 4


class _Shapes(dict[int, str]):
    def __missing__(self, point: int) -> str:
        character = chr(point)
        self[point] = (
            "0" if character in string.digits else character if character in string.punctuation else "a"
        )
        return self[point]


SHAPES = _Shapes()


def closest_lengths(own: Integers, theirs: Integers) -> Integers:
    """The shorter of two that are equally close.

    `theirs` has a row for each, or one for all, and -1 for none.
    """
    surplus = theirs - own[:, None]
    distance = np.where(theirs < 0, np.iinfo(np.int64).max, 2 * np.abs(surplus) + (surplus > 0))
    return own + surplus[np.arange(len(own)), distance.argmin(axis=1)]


class Bleu(Metric):
    name, label = "bleu", "BLEU"
    needs_words = True

    def __init__(self, target_language: str = "") -> None:
        super().__init__(target_language)
        self.cuts: dict[str, list[slice]] = {}
        self.tokenizer = tokenizer_for(self.language)

    def settings(self, *, is_sentence: bool) -> str:
        return f"case:mixed|eff:{'yes' if is_sentence else 'no'}|tok:{self.tokenizer.signature()}|smooth:exp"

    def encode(self, texts: Sequence[str]) -> Encoded:
        if self.language in TOKENIZERS:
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
        encoded, references = self.encode(batch.texts), batch.references
        numbers = np.zeros(len(references), np.int64)
        if references.shape[1] == 1:
            sets, numbers = None, references[:, 0]
        else:
            for column in references.T:
                numbers = distinct_pairs(numbers, column + 1)[2]
            sets = references[np.unique(numbers, return_index=True)[1]]
        hypotheses, chosen, places = distinct_pairs(batch.hypotheses, numbers)
        members = chosen[:, None] if sets is None else sets[chosen]
        closest = closest_lengths(
            encoded.lengths[hypotheses], np.where(members < 0, -1, encoded.lengths[members])
        )
        found = ngrams.matches(encoded, hypotheses, chosen, ORDERS, sets)
        return np.hstack(
            [closest[:, None].astype(np.int32), ngrams.totals(encoded, ORDERS)[hypotheses], found]
        )[places]

    def from_statistics(self, statistics: Statistics, *, is_sentence: bool) -> Floats:
        columns = np.ascontiguousarray(statistics.T, np.float64)
        reference_length, totals, matches = columns[0], columns[1 : 1 + ORDERS], columns[1 + ORDERS :]
        is_present = totals > 0
        with np.errstate(divide="ignore", invalid="ignore"):
            smoothed = 100 / (2.0 ** (matches == 0).cumsum(axis=0) * totals)
            logs = np.where(
                is_present, np.log(np.where(matches > 0, 100 * matches / totals, smoothed)), 0
            ).sum(axis=0)
            penalty = np.exp(np.minimum(0, 1 - reference_length / totals[0]))
            scores = penalty * np.exp(logs / (is_present.sum(axis=0) if is_sentence else ORDERS))
        return np.where((matches[0] > 0) & (is_sentence | is_present[-1]), scores, 0)


class TokenisedBleu(Bleu):
    """For text whose tokens already stand between spaces."""

    def settings(self, *, is_sentence: bool) -> str:
        return f"case:mixed|eff:{'yes' if is_sentence else 'no'}|tok:none|smooth:exp"

    def encode(self, texts: Sequence[str]) -> Encoded:
        return by_word(texts)
