"""Counting TER's edits: a greedy search for shifts within Tercom's limits, and the edit distance left.

A table of costs has a row per word of the hypothesis and a column per word of the reference, after a row and
a column for no words. Only a band around the diagonal is kept. Costs are kept both from the start and to the
end, so trying a shift recomputes only the rows between the words' old place and their new one.
"""

import math
from typing import NamedTuple

import numpy as np

from scoring.arrays import Integers
from scoring.kernels import Kernel
from scoring.metrics.tokenising import Encoded

BEAM = 25
LONGEST_SHIFT = 10
FARTHEST_SHIFT = 50
MOST_CANDIDATES = 1000
UNREACHABLE = 1 << 28


class CostTables(NamedTuple):
    # A row holds the columns from lows[row] up to highs[row].
    lows: Integers
    highs: Integers
    # The cheapest way from the start to each cell, and from each cell to the end.
    forward: Integers
    backward: Integers
    # Two rows, used in turn while a shift is tried.
    trial: Integers


class EditPath(NamedTuple):
    # For each word of the reference, the word of the hypothesis at or before it.
    partners: Integers
    # How many of the first so many words are wrong.
    hypothesis_errors: Integers
    reference_errors: Integers


class Shift(NamedTuple):
    """A run of words moves from `start`, so that it then begins at `place`."""

    start: int
    length: int
    place: int


def _cost_tables(rows: int, columns: int) -> CostTables:
    slope = columns / rows
    beam = math.ceil(slope / 2 + BEAM) if slope / 2 > BEAM else BEAM
    lows = np.zeros(rows + 1, np.int64)
    highs = np.zeros(rows + 1, np.int64)
    for row in range(1, rows + 1):
        middle = math.floor(row * slope)
        lows[row] = max(0, middle - beam)
        highs[row] = min(columns + 1, middle + beam)
    highs[rows] = columns + 1
    highs[0] = highs[1]
    width = (highs - lows).max()
    forward = np.empty((rows + 1, width), np.int64)
    forward[0] = np.arange(width)
    return CostTables(lows, highs, forward, np.empty_like(forward), np.empty((2, width), np.int64))


def _cost(costs: Integers, low: int, high: int, column: int) -> int:
    """A cell of one row."""
    return costs[column - low] if low <= column < high else UNREACHABLE


def _fill_row(
    above: Integers,
    costs: Integers,
    lows: Integers,
    highs: Integers,
    row: int,
    word: int,
    reference: Integers,
) -> None:
    low = lows[row]
    above_low = lows[row - 1]
    above_high = highs[row - 1]
    left = UNREACHABLE
    diagonal = _cost(above, above_low, above_high, low - 1)
    for column in range(low, highs[row]):
        up = above[column - above_low] if column < above_high else UNREACHABLE
        differs = column > 0 and reference[column - 1] != word
        left = min(min(left, up) + 1, diagonal + differs)
        costs[column - low] = left
        diagonal = up


def _fill_backward(tables: CostTables, words: Integers, reference: Integers) -> None:
    lows, highs, _, costs, _ = tables
    last = len(words)
    for column in range(lows[last], highs[last]):
        costs[last, column - lows[last]] = len(reference) - column
    for row in range(last - 1, -1, -1):
        low = lows[row]
        below = costs[row + 1]
        below_low = lows[row + 1]
        below_high = highs[row + 1]
        right = UNREACHABLE
        diagonal = _cost(below, below_low, below_high, highs[row])
        for column in range(highs[row] - 1, low - 1, -1):
            down = _cost(below, below_low, below_high, column)
            differs = column < len(reference) and reference[column] != words[row]
            right = min(min(right, down) + 1, diagonal + differs)
            costs[row, column - low] = right
            diagonal = down


def _trace_path(tables: CostTables, words: Integers, reference: Integers, path: EditPath) -> None:
    """Fills `path` from the forward costs."""
    lows, highs, costs, _, _ = tables
    partners, hypothesis_errors, reference_errors = path
    row = len(words)
    column = len(reference)
    while row > 0 or column > 0:
        here = _cost(costs[row], lows[row], highs[row], column)
        differs = is_paired = is_deleted = False
        if row > 0 and column > 0:
            differs = words[row - 1] != reference[column - 1]
            is_paired = _cost(costs[row - 1], lows[row - 1], highs[row - 1], column - 1) + differs == here
        if row > 0 and not is_paired:
            is_deleted = (
                column == 0 or _cost(costs[row - 1], lows[row - 1], highs[row - 1], column) + 1 == here
            )
        if is_paired:
            partners[column - 1] = row - 1
            hypothesis_errors[row] = reference_errors[column] = differs
            row, column = row - 1, column - 1
        elif is_deleted:
            hypothesis_errors[row] = 1
            row -= 1
        else:
            partners[column - 1] = row - 1
            reference_errors[column] = 1
            column -= 1
    for errors in (hypothesis_errors, reference_errors):
        for position in range(1, len(errors)):
            errors[position] += errors[position - 1]


def _changed_span(shift: Shift) -> tuple[int, int]:
    return min(shift.start, shift.place), max(shift.start, shift.place) + shift.length


def _old_position(shift: Shift, position: int) -> int:
    """Where the word comes from that the shift puts at `position`, which must be in the changed span."""
    if shift.place <= position < shift.place + shift.length:
        return shift.start + position - shift.place
    return position - shift.length if shift.place < shift.start else position + shift.length


def _distance_after(shift: Shift, tables: CostTables, words: Integers, reference: Integers) -> int:
    lows, highs, forward, backward, trial = tables
    first, end = _changed_span(shift)
    above = forward[first]
    for position in range(first, end):
        word = words[_old_position(shift, position)]
        _fill_row(above, trial[position & 1], lows, highs, position + 1, word, reference)
        above = trial[position & 1]
    distance = UNREACHABLE
    for offset in range(highs[end] - lows[end]):
        distance = min(distance, above[offset] + backward[end, offset])
    return distance


def _best_shift(
    tables: CostTables, path: EditPath, words: Integers, reference: Integers, distance: int, allowance: int
) -> tuple[Shift, int]:
    """The shift that lowers the distance most, and how many more candidates may be tried after it.

    A candidate takes a run that the reference has at `origin` to about there. The shift has no length if
    none helps, or if the allowance runs out.
    """
    partners, hypothesis_errors, reference_errors = path
    size = len(words)
    best = Shift(0, 0, 0)
    best_merit = (0, 0, 0, 0)
    has_backward = False
    for start in range(size):
        for origin in range(max(0, start - FARTHEST_SHIFT), min(len(reference), start + FARTHEST_SHIFT + 1)):
            longest = min(LONGEST_SHIFT, size - start, len(reference) - origin)
            length = 0
            while length < longest and words[start + length] == reference[origin + length]:
                length += 1
                is_right = (
                    hypothesis_errors[start + length] == hypothesis_errors[start]
                    or reference_errors[origin + length] == reference_errors[origin]
                )
                if is_right or start <= partners[origin] < start + length:
                    continue
                if not has_backward:
                    _fill_backward(tables, words, reference)
                    has_backward = True
                last_target = -1
                for column in range(origin - 1, origin + length):
                    target = partners[column] + 1 if column >= 0 else 0
                    if target == last_target:
                        continue
                    last_target = target
                    allowance -= 1
                    place = target - length if target > start + length else min(target, size - length)
                    shift = Shift(start, length, place)
                    gain = distance - _distance_after(shift, tables, words, reference)
                    # Tercom prefers the largest gain, then the longest run, the earliest run and target.
                    merit = (gain, length, -start, -target)
                    if gain > 0 and merit > best_merit:
                        best = shift
                        best_merit = merit
                if allowance <= 0:
                    return Shift(0, 0, 0), 0
    return best, allowance


def _edits(hypothesis: Integers, reference: Integers) -> int:
    size = len(hypothesis)
    if size == 0 or len(reference) == 0:
        return size + len(reference)
    words = hypothesis.copy()
    tables = _cost_tables(size, len(reference))
    lows, highs, forward, _, _ = tables
    path = EditPath(
        partners=np.empty(len(reference), np.int64),
        hypothesis_errors=np.zeros(size + 1, np.int64),
        reference_errors=np.zeros(len(reference) + 1, np.int64),
    )
    allowance = MOST_CANDIDATES
    shift_count = first_changed = 0
    while True:
        for row in range(first_changed + 1, size + 1):
            _fill_row(forward[row - 1], forward[row], lows, highs, row, words[row - 1], reference)
        distance = forward[size, len(reference) - lows[size]]
        _trace_path(tables, words, reference, path)
        shift, allowance = _best_shift(tables, path, words, reference, distance, allowance)
        if shift.length == 0:
            return int(shift_count + distance)
        before = words.copy()
        first_changed, end = _changed_span(shift)
        for position in range(first_changed, end):
            words[position] = before[_old_position(shift, position)]
        shift_count += 1


def _all_edits(
    tokens: Integers, starts: Integers, hypotheses: Integers, references: Integers, out: Integers
) -> None:
    for pair in range(len(out)):
        hypothesis = tokens[starts[hypotheses[pair]] : starts[hypotheses[pair] + 1]]
        reference = tokens[starts[references[pair]] : starts[references[pair] + 1]]
        out[pair] = _edits(hypothesis, reference)


EDITS = Kernel(
    _all_edits,
    _edits,
    _best_shift,
    _distance_after,
    _old_position,
    _changed_span,
    _trace_path,
    _fill_backward,
    _fill_row,
    _cost,
    _cost_tables,
)


def count_edits(encoded: Encoded, hypotheses: Integers, references: Integers) -> Integers:
    """For each pair of texts."""
    edits = np.empty(len(hypotheses), np.int64)
    cells = encoded.lengths[hypotheses] * encoded.lengths[references]
    # A rough guess: the candidates grow with the square of the length too.
    steps = (cells * (4 + cells / 40)).sum()
    EDITS(int(steps), encoded.tokens, encoded.starts, hypotheses, references, edits)
    return edits
