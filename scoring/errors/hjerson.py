"""Hjerson's five classes (Popović, 2011), from the edit path and from the words that have no counterpart."""

from typing import Any, NamedTuple

import numpy as np

from scoring.arrays import Integers
from scoring.errors.sentences import Sentence
from scoring.kernels import Kernel

LABELS = ("correct", "inflection", "order", "missing", "extra", "lexical")
CORRECT, INFLECTION, ORDER, MISSING, EXTRA, LEXICAL = range(6)
MATCHED, SUBSTITUTED, SKIPPED = range(3)


class HjersonLabels(NamedTuple):
    reference: Integers
    hypothesis: Integers
    distance: int


def _consume(values: Any, others: Any, is_wanting: Any, is_free: Any, found: Any) -> None:
    """From left to right, each wanting token takes the earliest free one of the other side that equals it."""
    for at in range(len(values)):
        found[at] = False
        if is_wanting[at]:
            for other in range(len(others)):
                if is_free[other] and others[other] == values[at]:
                    is_free[other], found[at] = False, True
                    break


def _label_side(own: Any, other: Any, steps: Any, other_steps: Any, skipped: int, labels: Any) -> None:
    is_free, has_form = np.ones(other.shape[1], np.bool_), np.ones(own.shape[1], np.bool_)
    has_lemma, has_moved = has_form.copy(), has_form.copy()
    _consume(own[0], other[0], has_lemma, is_free, has_form)
    _consume(own[1], other[1], ~has_form, is_free, has_lemma)
    _consume(own[0], other[0], steps != MATCHED, other_steps != MATCHED, has_moved)
    for at in range(len(labels)):
        if has_lemma[at]:
            labels[at] = INFLECTION
        elif not has_form[at] and steps[at] != MATCHED:
            labels[at] = skipped if steps[at] == SKIPPED else LEXICAL
        elif has_moved[at]:
            labels[at] = ORDER


def _label(reference: Any, hypothesis: Any, out: Any) -> None:
    """`out` gets the reference's labels, the hypothesis's, and the edit distance."""
    rows, columns = reference.shape[1], hypothesis.shape[1]
    costs = np.empty((rows + 1, columns + 1), np.int32)
    costs[0] = np.arange(columns + 1)
    for row in range(1, rows + 1):
        costs[row, 0] = row
        for column in range(1, columns + 1):
            diagonal = costs[row - 1, column - 1] + (reference[0, row - 1] != hypothesis[0, column - 1])
            costs[row, column] = min(diagonal, costs[row - 1, column] + 1, costs[row, column - 1] + 1)
    out[-1] = costs[rows, columns]
    theirs, own = np.full(rows, SKIPPED), np.full(columns, SKIPPED)
    row, column = rows, columns
    while row and column:
        differs = int(reference[0, row - 1] != hypothesis[0, column - 1])
        if costs[row, column] == costs[row - 1, column - 1] + differs:
            row, column = row - 1, column - 1
            theirs[row] = own[column] = SUBSTITUTED if differs else MATCHED
        elif costs[row, column] == costs[row - 1, column] + 1:
            row -= 1
        else:
            column -= 1
    _label_side(reference, hypothesis, theirs, own, MISSING, out[:rows])
    _label_side(hypothesis, reference, own, theirs, EXTRA, out[rows:-1])


LABEL = Kernel(_label, _label_side, _consume)


def label(reference: Sentence, hypothesis: Sentence) -> HjersonLabels:
    out = np.zeros(len(reference) + len(hypothesis) + 1, np.int64)
    LABEL(4 * len(reference) * len(hypothesis), reference.codes, hypothesis.codes, out)
    return HjersonLabels(out[: len(reference)], out[len(reference) : -1], int(out[-1]))
