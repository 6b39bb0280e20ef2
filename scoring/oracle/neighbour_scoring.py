"""Finding a hypothesis's best neighbours without counting the n-grams of most of them.

Texts are arrays of numbers, in which 0 is any word that no reference has.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.metrics.bleu import ORDERS, closest_lengths
from scoring.metrics.bleu_plus_one import bleu_plus_one, matches_with_one_set
from scoring.metrics.tokenising import Encoded

FIRST_BATCH = 400
ROUNDING = 1e-9


class Replacements(NamedTuple):
    """A text, and options that each stand in for one of its stretches."""

    text: Integers
    # A start and an end for each stretch.
    stretches: Integers
    # For each option, its stretch. Then all their words in one row, and how many each has.
    places: Integers
    words: Integers
    sizes: Integers


def _spliced(pool: Integers, ranges: Integers) -> Encoded:
    """A text for each row of ranges, which are pairs of a start and an end in the pool."""
    starts, sizes = ranges[:, :, 0].ravel(), (ranges[:, :, 1] - ranges[:, :, 0]).ravel()
    ends = np.concatenate([[0], sizes.cumsum()])
    return Encoded(pool[np.repeat(starts - ends[:-1], sizes) + np.arange(ends[-1])], ends[:: ranges.shape[1]])


def _replacing(length: int, stretches: Integers, starts: Integers | int, ends: Integers | int) -> Integers:
    """The ranges of the pool's first `length` words, with each stretch replaced. The fourth is for moves."""
    ranges = np.zeros((len(stretches), 4, 2), np.int64)
    ranges[:, 0, 1], ranges[:, 2, 0] = stretches.T
    ranges[:, 1, 0], ranges[:, 1, 1], ranges[:, 2, 1] = starts, ends, length
    return ranges


class NeighbourScorer:
    def __init__(self, references: Sequence[Integers]) -> None:
        self.references, self.lengths = references, np.array([list(map(len, references))])
        self.is_bigram = np.zeros((max(map(max, references)) + 1,) * 2, bool)
        for each in references:
            self.is_bigram[each[:-1], each[1:]] = True

    def _bleu(self, matches: Integers, lengths: Integers) -> Floats:
        return bleu_plus_one(matches, lengths, closest_lengths(lengths, self.lengths))

    def scores(self, texts: Encoded) -> Floats:
        """Rounded, so that scores which are equal on paper are tied."""
        return self._bleu(matches_with_one_set(texts, self.references).T, texts.lengths).round(13)

    def _ceilings(self, given: Replacements, pool: Integers, starts: Integers, ends: Integers) -> Floats:
        """Scores that the options cannot pass. The pool has a 0 after the text, and one at its end.

        An option adds to the matches outside its stretch at most its words and bigrams that a reference has.
        It adds no more longer n-grams than bigrams, unless it joins up on both sides.
        """
        length, (first, last) = len(given.text), given.stretches[given.places].T
        blanked = _spliced(pool, _replacing(length, given.stretches, length, length + 1))
        matches = matches_with_one_set(blanked, self.references)[given.places].T.astype(np.int64)
        words, bigrams = (
            np.append(0, each.cumsum()) for each in (pool > 0, self.is_bigram[pool[:-1], pool[1:]])
        )
        left, right = (
            self.is_bigram[pool[first - 1], pool[starts]],
            self.is_bigram[pool[ends - 1], pool[last]],
        )
        matches[0] += words[ends] - words[starts]
        matches[1:] += bigrams[ends - 1] - bigrams[starts] + left + right
        matches[1:] += np.arange(ORDERS - 1)[:, None] * (left & right)
        ceilings = self._bleu(np.maximum(matches, 0), length - (last - first) + given.sizes)
        return np.where(given.sizes > 0, ceilings + ROUNDING, np.inf)

    def best_first(
        self, given: Replacements, moves: Integers, ranks: Integers, floor: float
    ) -> Iterator[tuple[int, float]]:
        """The index and score of each option or, after those, move that passes the floor.

        Ties go by rank, then by index. They are scored in the order of their ceilings, and only as needed.
        """
        pool = np.concatenate([given.text, [0], given.words, [0]])
        ends = len(given.text) + 1 + given.sizes.cumsum()
        starts = ends - given.sizes
        ranges = np.concatenate(
            [_replacing(len(given.text), given.stretches[given.places], starts, ends), moves]
        )
        ceilings = np.append(self._ceilings(given, pool, starts, ends), np.full(len(moves), np.inf))
        waiting = np.flatnonzero(ceilings > floor)
        waiting, size = waiting[np.argsort(-ceilings[waiting])], len(moves) + FIRST_BATCH
        scores = np.zeros(len(ceilings))
        while len(waiting):
            batch, waiting, size = waiting[:size], waiting[size:], 2 * size
            scores[batch] = self.scores(_spliced(pool, ranges[batch]))
            settled = np.flatnonzero(scores > (ceilings[waiting[0]] if len(waiting) else floor))
            for index in settled[np.lexsort((ranks[settled], -scores[settled]))].tolist():
                yield index, float(scores[index])
            scores[settled] = 0
