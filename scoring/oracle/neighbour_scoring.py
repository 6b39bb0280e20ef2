"""Finding a hypothesis's best neighbours without counting the n-grams of most of them.

Texts are arrays of numbers, in which 0 is any word that no reference has. A neighbour is spliced from
four ranges of one array, the pool, which holds the present text, a 0, every option's words and another 0.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.metrics.base import Statistics
from scoring.metrics.bleu import ORDERS, closest_lengths
from scoring.metrics.bleu_plus_one import bleu_plus_one, matches_with_one_set
from scoring.metrics.tokenising import Encoded, gather_runs

FIRST_BATCH = 400
ROUNDING = 1e-9


class Replacements(NamedTuple):
    """A text, and options that each stand in for one of its stretches."""

    text: Integers
    # A row per stretch: its start and its end.
    stretches: Integers
    # For each option, the row of its stretch, and how many words it has.
    option_stretches: Integers
    option_sizes: Integers
    # All the options' words, end to end.
    option_words: Integers


def _spliced(pool: Integers, ranges: Integers) -> Encoded:
    """`ranges` has, by text and piece, a start and an end in the pool."""
    starts = ranges[:, :, 0].ravel()
    ends = ranges[:, :, 1].ravel()
    pieces = gather_runs(pool, starts, ends - starts)
    return Encoded(pieces.tokens, pieces.starts[:: ranges.shape[1]])


def _replacing(length: int, stretches: Integers, starts: Integers | int, ends: Integers | int) -> Integers:
    """For each stretch, the ranges of the text before it, its replacement, and the text after it.

    The fourth range stays empty: only moves need it.
    """
    ranges = np.zeros((len(stretches), 4, 2), np.int64)
    ranges[:, 0, 1] = stretches[:, 0]
    ranges[:, 1, 0] = starts
    ranges[:, 1, 1] = ends
    ranges[:, 2, 0] = stretches[:, 1]
    ranges[:, 2, 1] = length
    return ranges


class NeighbourScorer:
    """BLEU+1 against the references of one sentence."""

    def __init__(self, references: Sequence[Integers]) -> None:
        self.references = references
        self.reference_lengths = np.array([[len(reference) for reference in references]])
        # By first and second word, whether some reference has the two in a row.
        word_count = max(map(max, references)) + 1
        self.is_bigram = np.zeros((word_count, word_count), bool)
        for reference in references:
            self.is_bigram[reference[:-1], reference[1:]] = True

    def _bleu(self, matches: Statistics, lengths: Integers) -> Floats:
        return bleu_plus_one(matches, lengths, closest_lengths(lengths, self.reference_lengths))

    def scores(self, texts: Encoded) -> Floats:
        """Rounded, so that scores which are equal on paper are tied."""
        return self._bleu(matches_with_one_set(texts, self.references).T, texts.lengths).round(13)

    def _ceilings(self, given: Replacements, pool: Integers, starts: Integers, ends: Integers) -> Floats:
        """Scores that the options, which stand in the pool from `starts` to `ends`, cannot pass.

        An option adds to the matches outside its stretch at most its words and bigrams that a reference has.
        It adds no more longer n-grams than bigrams, unless it joins up on both sides.
        """
        length = len(given.text)
        stretch_starts, stretch_ends = given.stretches[given.option_stretches].T
        # Each stretch is replaced by the 0 that follows the text.
        blanked = _spliced(pool, _replacing(length, given.stretches, length, length + 1))
        # By order and option.
        matches = matches_with_one_set(blanked, self.references)[given.option_stretches].T.astype(np.int64)
        # Running counts along the pool of what some reference has.
        known_words = np.append(0, (pool > 0).cumsum())
        known_bigrams = np.append(0, self.is_bigram[pool[:-1], pool[1:]].cumsum())
        joins_left = self.is_bigram[pool[stretch_starts - 1], pool[starts]]
        joins_right = self.is_bigram[pool[ends - 1], pool[stretch_ends]]
        matches[0] += known_words[ends] - known_words[starts]
        matches[1:] += known_bigrams[ends - 1] - known_bigrams[starts] + joins_left + joins_right
        matches[1:] += np.where(joins_left & joins_right, np.arange(ORDERS - 1)[:, None], 0)
        new_lengths = length - (stretch_ends - stretch_starts) + given.option_sizes
        ceilings = self._bleu(np.maximum(matches, 0), new_lengths)
        return np.where(given.option_sizes > 0, ceilings + ROUNDING, np.inf)

    def best_first(
        self, given: Replacements, move_ranges: Integers, ranks: Integers, floor: float
    ) -> Iterator[tuple[int, float]]:
        """The index and score of each neighbour that passes the floor. Moves are numbered after options.

        Ties go by rank, then by index. They are scored in the order of their ceilings, and only as needed.
        """
        pool = np.concatenate([given.text, [0], given.option_words, [0]])
        ends = len(given.text) + 1 + given.option_sizes.cumsum()
        starts = ends - given.option_sizes
        option_ranges = _replacing(len(given.text), given.stretches[given.option_stretches], starts, ends)
        ranges = np.concatenate([option_ranges, move_ranges])
        ceilings = np.append(self._ceilings(given, pool, starts, ends), np.full(len(move_ranges), np.inf))
        waiting = np.flatnonzero(ceilings > floor)
        waiting = waiting[np.argsort(-ceilings[waiting])]
        batch_size = len(move_ranges) + FIRST_BATCH
        scores = np.zeros(len(ceilings))
        while len(waiting):
            batch = waiting[:batch_size]
            waiting = waiting[batch_size:]
            batch_size *= 2
            scores[batch] = self.scores(_spliced(pool, ranges[batch]))
            best_still_possible = ceilings[waiting[0]] if len(waiting) else floor
            settled = np.flatnonzero(scores > best_still_possible)
            for index in settled[np.lexsort((ranks[settled], -scores[settled]))].tolist():
                yield index, float(scores[index])
            scores[settled] = 0
