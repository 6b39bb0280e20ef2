"""TER's greedy search for shifts, within Tercom's limits.

Edit distance is taken in a band around the diagonal. Its costs are kept both from the start and to the end,
so trying a shift recomputes only the rows between the words' old place and their new one.
A row holds the columns from `lows[row]` up to `highs[row]`.
"""

import math
from typing import Any

import numpy as np

from scoring.arrays import Integers
from scoring.kernels import Kernel
from scoring.metrics.tokenising import Encoded

BEAM = 25
LONGEST_SHIFT = 10
FARTHEST_SHIFT = 50
MOST_CANDIDATES = 1000
UNREACHABLE = 1 << 28


def _band(rows: int, columns: int) -> tuple[Any, Any]:
    slope = columns / rows
    beam = math.ceil(slope / 2 + BEAM) if slope / 2 > BEAM else BEAM
    lows, highs = np.zeros(rows + 1, np.int64), np.zeros(rows + 1, np.int64)
    for row in range(1, rows + 1):
        middle = math.floor(row * slope)
        lows[row], highs[row] = max(0, middle - beam), min(columns + 1, middle + beam)
    highs[rows] = columns + 1
    highs[0] = highs[1]
    return lows, highs


def _cost(costs: Any, low: int, high: int, column: int) -> int:
    return costs[column - low] if low <= column < high else UNREACHABLE


def _step(above: Any, below: Any, lows: Any, highs: Any, row: int, word: int, reference: Any) -> None:
    """Fills a row from the one before it."""
    low, above_low, above_high = lows[row], lows[row - 1], highs[row - 1]
    left, diagonal = UNREACHABLE, _cost(above, above_low, above_high, low - 1)
    for column in range(low, highs[row]):
        up = above[column - above_low] if column < above_high else UNREACHABLE
        left = min(min(left, up) + 1, diagonal + (column > 0 and reference[column - 1] != word))
        below[column - low], diagonal = left, up


def _fill_backwards(costs: Any, lows: Any, highs: Any, words: Any, reference: Any) -> None:
    last = len(words)
    for column in range(lows[last], highs[last]):
        costs[last, column - lows[last]] = len(reference) - column
    for row in range(last - 1, -1, -1):
        below, low, below_low, below_high = costs[row + 1], lows[row], lows[row + 1], highs[row + 1]
        right, diagonal = UNREACHABLE, _cost(below, below_low, below_high, highs[row])
        for column in range(highs[row] - 1, low - 1, -1):
            down = _cost(below, below_low, below_high, column)
            right = min(
                min(right, down) + 1, diagonal + (column < len(reference) and reference[column] != words[row])
            )
            costs[row, column - low], diagonal = right, down


def _align(
    costs: Any, lows: Any, highs: Any, words: Any, reference: Any, partners: Any, own_errors: Any, errors: Any
) -> None:
    """For each reference word the hypothesis word at or before it, and for both sides running counts of
    errors.
    """
    row, column = len(words), len(reference)
    while row > 0 or column > 0:
        here = _cost(costs[row], lows[row], highs[row], column)
        differs = row > 0 and column > 0 and words[row - 1] != reference[column - 1]
        if (
            row > 0
            and column > 0
            and _cost(costs[row - 1], lows[row - 1], highs[row - 1], column - 1) + differs == here
        ):
            partners[column - 1], own_errors[row], errors[column] = row - 1, differs, differs
            row, column = row - 1, column - 1
        elif row > 0 and (
            column == 0 or _cost(costs[row - 1], lows[row - 1], highs[row - 1], column) + 1 == here
        ):
            own_errors[row] = 1
            row -= 1
        else:
            partners[column - 1], errors[column] = row - 1, 1
            column -= 1
    for counts in (own_errors, errors):
        for at in range(1, len(counts)):
            counts[at] += counts[at - 1]


def _moved(start: int, length: int, place: int, at: int) -> int:
    """Where the word at `at` comes from when a run moves to `place`. Only for the words that move."""
    if place <= at < place + length:
        return start + at - place
    return at - length if place < start else at + length


def _edits(hypothesis: Any, reference: Any) -> int:
    size, reference_size = len(hypothesis), len(reference)
    if size == 0 or reference_size == 0:
        return size + reference_size
    words, (lows, highs) = hypothesis.copy(), _band(size, reference_size)
    width = (highs - lows).max()
    forward, backward, trial = (
        np.empty((size + 1, width), np.int64),
        np.empty((size + 1, width), np.int64),
        np.empty((2, width), np.int64),
    )
    forward[0] = np.arange(width)
    partners = np.empty(reference_size, np.int64)
    own_errors, errors = np.zeros(size + 1, np.int64), np.zeros(reference_size + 1, np.int64)
    shifts = candidates = changed_from = 0
    while True:
        for row in range(changed_from + 1, size + 1):
            _step(forward[row - 1], forward[row], lows, highs, row, words[row - 1], reference)
        distance = forward[size, reference_size - lows[size]]
        _align(forward, lows, highs, words, reference, partners, own_errors, errors)
        # Tercom prefers the largest gain, then the longest run, the earliest run and the earliest target.
        best, best_place, has_backward = (0, 0, 0, 0), 0, False
        for start in range(size):
            for origin in range(
                max(0, start - FARTHEST_SHIFT), min(reference_size, start + FARTHEST_SHIFT + 1)
            ):
                length, longest = 0, min(LONGEST_SHIFT, size - start, reference_size - origin)
                while length < longest and words[start + length] == reference[origin + length]:
                    length += 1
                    is_right = (
                        own_errors[start + length] == own_errors[start]
                        or errors[origin + length] == errors[origin]
                    )
                    if is_right or start <= partners[origin] < start + length:
                        continue
                    if not has_backward:
                        _fill_backwards(backward, lows, highs, words, reference)
                        has_backward = True
                    last_target = -1
                    for column in range(origin - 1, origin + length):
                        target = partners[column] + 1 if column >= 0 else 0
                        if target == last_target:
                            continue
                        last_target = target
                        candidates += 1
                        place = target - length if target > start + length else min(target, size - length)
                        first, last = min(start, place), max(start, place) + length
                        above = forward[first]
                        for at in range(first, last):
                            _step(
                                above,
                                trial[at & 1],
                                lows,
                                highs,
                                at + 1,
                                words[_moved(start, length, place, at)],
                                reference,
                            )
                            above = trial[at & 1]
                        shifted = UNREACHABLE
                        for offset in range(highs[last] - lows[last]):
                            shifted = min(shifted, above[offset] + backward[last, offset])
                        candidate = (distance - shifted, length, -start, -target)
                        if candidate[0] > 0 and candidate > best:
                            best, best_place = candidate, place
                    if candidates >= MOST_CANDIDATES:
                        return int(shifts + distance)
        if best[0] == 0:
            return int(shifts + distance)
        start, length, before = -best[2], best[1], words.copy()
        changed_from = min(start, best_place)
        for at in range(changed_from, max(start, best_place) + length):
            words[at] = before[_moved(start, length, best_place, at)]
        shifts += 1


def _all_edits(tokens: Any, starts: Any, hypotheses: Any, references: Any, out: Any) -> None:
    for pair in range(len(out)):
        own, theirs = hypotheses[pair], references[pair]
        out[pair] = _edits(tokens[starts[own] : starts[own + 1]], tokens[starts[theirs] : starts[theirs + 1]])


EDITS = Kernel(_all_edits, _edits, _moved, _align, _fill_backwards, _step, _cost, _band)


def count_edits(encoded: Encoded, hypotheses: Integers, references: Integers) -> Integers:
    out = np.empty(len(hypotheses), np.int64)
    sizes = encoded.lengths[hypotheses], encoded.lengths[references]
    # A rough guess: the candidates grow with the square of the length too.
    steps = (sizes[0] * sizes[1] * (4 + sizes[0] * sizes[1] / 40)).sum()
    EDITS(int(steps), *encoded, hypotheses, references, out)
    return out
