"""Hjerson's five classes (Popović, 2011), from the edit path and from the words that have no counterpart."""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Booleans, Integers
from scoring.errors.sentences import FORM_ROW, LEMMA_ROW, Sentence
from scoring.kernels import Kernel

LABELS = ("correct", "inflection", "order", "missing", "extra", "lexical")
CORRECT, INFLECTION, ORDER, MISSING, EXTRA, LEXICAL = range(6)
# What the edit path does with a word.
MATCHED, SUBSTITUTED, SKIPPED = range(3)


class HjersonLabels(NamedTuple):
    reference: Integers
    hypothesis: Integers
    distance: int


def _find_counterparts(
    words: Integers, others: Integers, is_wanting: Booleans, is_free: Booleans
) -> Booleans:
    """From left to right, each wanting word takes the earliest free one of the other side that equals it."""
    has_counterpart = np.zeros(len(words), np.bool_)
    for position in range(len(words)):
        if is_wanting[position]:
            for other in range(len(others)):
                if is_free[other] and others[other] == words[position]:
                    is_free[other] = False
                    has_counterpart[position] = True
                    break
    return has_counterpart


def _label_side(
    codes: Integers,
    other_codes: Integers,
    steps: Integers,
    other_steps: Integers,
    skipped_label: int,
    labels: Integers,
) -> None:
    forms = codes[FORM_ROW]
    other_forms = other_codes[FORM_ROW]
    is_free = np.ones(len(other_forms), np.bool_)
    has_form = _find_counterparts(forms, other_forms, np.ones(len(forms), np.bool_), is_free)
    has_only_lemma = _find_counterparts(codes[LEMMA_ROW], other_codes[LEMMA_ROW], ~has_form, is_free)
    has_moved = _find_counterparts(forms, other_forms, steps != MATCHED, other_steps != MATCHED)
    for position in range(len(labels)):
        if has_only_lemma[position]:
            labels[position] = INFLECTION
        elif not has_form[position] and steps[position] != MATCHED:
            labels[position] = skipped_label if steps[position] == SKIPPED else LEXICAL
        elif has_moved[position]:
            labels[position] = ORDER


def _edit_path(reference: Integers, hypothesis: Integers) -> tuple[Integers, Integers, int]:
    """The step of each form of the reference, the same for the hypothesis, and the edit distance."""
    rows = len(reference)
    columns = len(hypothesis)
    costs = np.empty((rows + 1, columns + 1), np.int32)
    costs[0] = np.arange(columns + 1)
    for row in range(1, rows + 1):
        costs[row, 0] = row
        for column in range(1, columns + 1):
            diagonal = costs[row - 1, column - 1] + (reference[row - 1] != hypothesis[column - 1])
            costs[row, column] = min(diagonal, costs[row - 1, column] + 1, costs[row, column - 1] + 1)
    reference_steps = np.full(rows, SKIPPED)
    hypothesis_steps = np.full(columns, SKIPPED)
    row, column = rows, columns
    while row and column:
        differs = int(reference[row - 1] != hypothesis[column - 1])
        if costs[row, column] == costs[row - 1, column - 1] + differs:
            row, column = row - 1, column - 1
            reference_steps[row] = hypothesis_steps[column] = SUBSTITUTED if differs else MATCHED
        elif costs[row, column] == costs[row - 1, column] + 1:
            row -= 1
        else:
            column -= 1
    return reference_steps, hypothesis_steps, costs[rows, columns]


def _label(reference: Integers, hypothesis: Integers, out: Integers) -> None:
    """From two sentences' codes, `out` gets the reference's labels, the hypothesis's, and the distance."""
    reference_steps, hypothesis_steps, distance = _edit_path(reference[FORM_ROW], hypothesis[FORM_ROW])
    size = len(reference_steps)
    _label_side(reference, hypothesis, reference_steps, hypothesis_steps, MISSING, out[:size])
    _label_side(hypothesis, reference, hypothesis_steps, reference_steps, EXTRA, out[size:-1])
    out[-1] = distance


LABEL = Kernel(_label, _edit_path, _label_side, _find_counterparts)


def label(reference: Sentence, hypothesis: Sentence) -> HjersonLabels:
    out = np.zeros(len(reference) + len(hypothesis) + 1, np.int64)
    LABEL(4 * len(reference) * len(hypothesis), reference.codes, hypothesis.codes, out)
    return HjersonLabels(out[: len(reference)], out[len(reference) : -1], int(out[-1]))
